import { isConstant, type Operand } from "../../ir/ir.ts";
import type { ComparisonOperator } from "../../syntax/tree.ts";
import { floatCompare } from "../floats/numbers.ts";
import { rowOf } from "../objects/pools.ts";
import { allItems, chooseNumber, itemAt, lengthOf, numbersOf } from "../sequences/sequences.ts";
import type { Context } from "../state/context.ts";
import {
  bool,
  classOf,
  type Entry,
  group,
  int,
  isFloat,
  isGroup,
  isLoose,
  isNumber,
  isText,
  knownInt,
  optionsOf,
} from "../state/entries.ts";
import { shapeKey, standsForMany } from "../state/shapes.ts";
import { isPoolable } from "../state/text-pool.ts";
import { aType, typeName } from "../state/type-names.ts";
import { answerOf, truth } from "./arithmetic.ts";

/** A search through more items than this is a loop. */
const LONGEST_UNROLLED_SEARCH = 6;

/** Sequences compare only within a family. */
function family(entry: Entry): string | undefined {
  const type = typeName(entry);
  return classOf(entry)
    ? undefined
    : type === "bytearray" || type === "memoryview"
      ? "bytes"
      : ["str", "tuple", "list", "bytes"].includes(type)
        ? type
        : undefined;
}

/** Whether any test is not zero, trying them in order. */
export function anyOf(cx: Context, count: number, test: (index: number) => Operand): Operand {
  return truth(
    cx,
    cx.select(count + 1, test, (index) => bool(index < count)),
  );
}

function codeOf(entry: Entry): Operand | undefined {
  if (entry.kind === "char") return entry.code;
  return entry.kind === "str" && [...entry.value].length === 1 ? BigInt(entry.value.codePointAt(0) ?? 0) : undefined;
}

function compareNumbers(cx: Context, test: "lt" | "eq", a: Entry, b: Entry): Operand {
  if (a.kind === "int" && b.kind === "int") return cx.arithmetic(test, a.value, b.value);
  return floatCompare(cx, test, a, b);
}

function equalText(cx: Context, a: Entry, b: Entry): Operand {
  if (a.kind === "str" && b.kind === "str") return BigInt(a.value === b.value);
  const isStretch = (entry: Entry) => entry.kind === "view" || entry.kind === "row";
  if (a.kind === "char" || b.kind === "char") {
    const [character, other] = a.kind === "char" ? [a, b] : [b, a];
    const same = () => cx.equal(codeOf(character) ?? 0n, codeOf(itemAt(cx, other, 0n)) ?? 0n);
    return chooseNumber(cx, cx.equal(lengthOf(cx, other), 1n), same, () => 0n);
  }
  if (isStretch(a) || isStretch(b))
    return truth(cx, cx.callRuntime("builtins.same_text", isStretch(a) ? [a, b] : [b, a]));
  // The pool holds each string once.
  const offset = (entry: Entry) =>
    entry.kind === "text"
      ? entry.offset
      : entry.kind === "str" && isPoolable(entry.value)
        ? cx.pool.offsetOf(entry.value)
        : -1n;
  return cx.equal(offset(a), offset(b));
}

function equalOfOne(cx: Context, a: Entry, b: Entry): Operand {
  if (isNumber(a) && isNumber(b)) return compareNumbers(cx, "eq", a, b);
  if (classOf(a) || classOf(b)) return truth(cx, compareObjects(cx, "Eq", a, b));
  if (isText(a) && isText(b)) return equalText(cx, cx.solid(a), cx.solid(b));
  if (isGroup(a, "tuple") && isGroup(b, "tuple")) {
    if (a.items.length !== b.items.length) return 0n;
    return cx.not(anyOf(cx, a.items.length, (index) => cx.not(equal(cx, a.items[index], b.items[index]))));
  }
  if (family(a) !== family(b)) return 0n;
  if (family(a)) return truth(cx, cx.callRuntime("builtins.same_items", [a, b]));
  if (isGroup(a, "range") && isGroup(b, "range")) return truth(cx, cx.callRuntime("builtins.same_items", [a, b]));
  if (isGroup(a, "bound") && isGroup(b, "bound")) return equal(cx, group("tuple", a.items), group("tuple", b.items));
  return identicalOfOne(cx, a, b);
}

function lessOfOne(cx: Context, a: Entry, b: Entry): Operand {
  if (isNumber(a) && isNumber(b)) return compareNumbers(cx, "lt", a, b);
  const [x, y] = [codeOf(a), codeOf(b)];
  if (x !== undefined && y !== undefined) return cx.less(x, y);
  if (!family(a) || family(a) !== family(b)) cx.refuseType(`${aType(a)} and ${aType(b)} cannot be put in order`);
  if (isGroup(a, "tuple") && isGroup(b, "tuple")) {
    const count = Math.min(a.items.length, b.items.length);
    const differs = (index: number) => cx.not(equal(cx, a.items[index], b.items[index]));
    const decide = (index: number) =>
      index < count ? compare(cx, "Lt", a.items[index], b.items[index]) : bool(a.items.length < b.items.length);
    return truth(cx, cx.select(count + 1, differs, decide));
  }
  return truth(cx, cx.callRuntime("builtins.items_before", [cx.solid(a), cx.solid(b)]));
}

function identicalOfOne(cx: Context, a: Entry, b: Entry): Operand {
  if (a.kind === "int" && b.kind === "int" && (a.isBool === 1n || b.isBool === 1n)) {
    return cx.arithmetic("and", cx.equal(a.value, b.value), cx.equal(a.isBool, b.isBool));
  }
  const isValue = (entry: Entry) =>
    isNumber(entry) ||
    (family(entry) ? typeName(entry) !== "list" && typeName(entry) !== "bytearray" : entry.kind === "group");
  const isSame = shapeKey(a) === shapeKey(b);
  const [row, other] = [rowOf(a), rowOf(b)];
  if (row !== undefined || other !== undefined)
    return row !== undefined && other !== undefined && classOf(a) === classOf(b) ? cx.equal(row, other) : 0n;
  const isOne = a === b && !standsForMany.has(a);
  if (isGroup(a, "record") && isGroup(b, "record") && a.of === b.of && !isOne) {
    cx.lessons.needIdentity(a.of);
    cx.refuse(`whether one ${typeName(a)} 'is' another is not kept track of`, "compare their fields");
  }
  if (isGroup(a, "record") || isGroup(b, "record")) return BigInt(a === b);
  if (a.kind === "list" && b.kind === "list" && isSame) return 1n;
  if (isValue(a) && isValue(b) && typeName(a) === typeName(b) && a !== b)
    cx.refuse(`whether one ${typeName(a)} 'is' another is up to the implementation`, "use ==");
  if (a.kind === "function" && b.kind === "function" && a.code === b.code && isSame && !isOne && cx.remade.get(a.code))
    cx.refuse("functions that one definition makes several times cannot be told apart", "use objects of a class");
  return BigInt(a === b || (isSame && !isValue(a)));
}

const METHODS: Partial<Record<ComparisonOperator, readonly [string, string]>> = {
  Eq: ["__eq__", "__eq__"],
  NotEq: ["__ne__", "__ne__"],
  Lt: ["__lt__", "__gt__"],
  Gt: ["__gt__", "__lt__"],
  LtE: ["__le__", "__ge__"],
  GtE: ["__ge__", "__le__"],
};

/** One of the two is an object of a class, whose special methods decide. */
function compareObjects(cx: Context, operator: ComparisonOperator, a: Entry, b: Entry): Entry {
  const [own, mirrored] = METHODS[operator] ?? ["", ""];
  const [mine, theirs] = [classOf(a), classOf(b)];
  const ask = (object: Entry, name: string, other: Entry) => () => {
    if (operator !== "NotEq" || cx.hasSpecial(object, name)) return answerOf(cx, object, name, other);
    const isEqual = answerOf(cx, object, "__eq__", other);
    return isEqual && bool(cx.not(truth(cx, isEqual)));
  };
  const asks = [ask(a, own, b), ask(b, mirrored, a)];
  // A subclass has the first word.
  const [first, second] = mine && theirs !== mine && theirs?.classes.includes(mine) ? asks.toReversed() : asks;
  const answer = first() ?? second();
  if (answer) return answer;
  if (operator === "NotEq") return bool(cx.not(identicalOfOne(cx, a, b)));
  return operator === "Eq"
    ? bool(identicalOfOne(cx, a, b))
    : cx.refuseType(`${aType(a)} and ${aType(b)} cannot be put in order`);
}

function onOptions(act: (cx: Context, a: Entry, b: Entry) => Operand) {
  return (cx: Context, left: Entry, right: Entry): Operand =>
    truth(
      cx,
      cx.dispatch(left, (a) => cx.dispatch(right, (b) => int(act(cx, a, b)))),
    );
}

function inRange(cx: Context, value: Operand, [start, stop, step]: Operand[]): Operand {
  const [below, above] =
    isConstant(step) && step < 0n
      ? [cx.less(start, value), cx.not(cx.less(stop, value))]
      : [cx.less(value, start), cx.not(cx.less(value, stop))];
  const tests = [
    () => below,
    () => above,
    () => (step === 1n ? 0n : cx.exact("mod", cx.exact("sub", value, start), step)),
  ];
  return cx.not(anyOf(cx, tests.length, (index) => tests[index]()));
}

function containedOfOne(cx: Context, item: Entry, container: Entry): Operand {
  if (item.kind === "str" && container.kind === "str") return BigInt(container.value.includes(item.value));
  if (isLoose(item) || isLoose(container)) return containedOfOne(cx, cx.solid(item), cx.solid(container));
  const own = cx.callSpecial(container, "__contains__", item);
  if (own) return cx.not(cx.not(truth(cx, own)));
  if (isText(container) && !isText(item)) cx.refuseType(`a string can hold only strings, not ${aType(item)}`);
  if (isText(container) && codeOf(item) === undefined)
    return truth(cx, cx.callRuntime("builtins.has_text", [container, item]));
  if (family(container) === "bytes") {
    if (family(item) === "bytes") return truth(cx, cx.callRuntime("builtins.has_text", [container, item]));
    const index = cx.callSpecial(item, "__index__");
    if (index) return containedOfOne(cx, index, container);
    if (item.kind !== "int") return cx.refuseType(`${typeName(container)} cannot be searched for ${aType(item)}`);
    cx.failOutside(item.value, 0n, 256n, "byteRange");
  }
  if (isGroup(container, "range") && item.kind === "int" && knownInt(container.items[2]) !== undefined) {
    return inRange(cx, item.value, numbersOf(container));
  }
  const isRecord = isGroup(container, "tuple") && !container.isKnown;
  const length = container.kind === "str" || isGroup(container, "tuple") ? lengthOf(cx, container) : undefined;
  if (isRecord || (length !== undefined && isConstant(length) && length <= LONGEST_UNROLLED_SEARCH)) {
    const items = allItems(cx, container);
    return anyOf(cx, items.length, (index) => equal(cx, item, items[index]));
  }
  return truth(cx, cx.callRuntime("builtins.has_item", [container, item]));
}

const equal = onOptions(equalOfOne);
const TESTS = {
  equal,
  less: onOptions(lessOfOne),
  atMost: onOptions((cx, a, b) =>
    isNumber(a) && isNumber(b) && (isFloat(a) || isFloat(b))
      ? floatCompare(cx, "le", a, b)
      : cx.not(lessOfOne(cx, b, a)),
  ),
  identical: onOptions(identicalOfOne),
  contained: onOptions(containedOfOne),
};

const COMPARISONS: Readonly<Record<ComparisonOperator, { test: keyof typeof TESTS; swap?: true; negate?: true }>> = {
  Eq: { test: "equal" },
  NotEq: { test: "equal", negate: true },
  Lt: { test: "less" },
  Gt: { test: "less", swap: true },
  LtE: { test: "atMost" },
  GtE: { test: "atMost", swap: true },
  Is: { test: "identical" },
  IsNot: { test: "identical", negate: true },
  In: { test: "contained" },
  NotIn: { test: "contained", negate: true },
};

export function compare(cx: Context, operator: ComparisonOperator, left: Entry, right: Entry): Entry {
  if (METHODS[operator] && [left, right].some((side) => optionsOf(side).some(classOf))) {
    return cx.dispatch(left, (a) =>
      cx.dispatch(right, (b) =>
        classOf(a) || classOf(b) ? compareObjects(cx, operator, a, b) : compare(cx, operator, a, b),
      ),
    );
  }
  const { test, swap, negate } = COMPARISONS[operator];
  const result = swap ? TESTS[test](cx, right, left) : TESTS[test](cx, left, right);
  return bool(negate ? cx.not(result) : result);
}
