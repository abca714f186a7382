import { isConstant, type Operand } from "../ir/ir.ts";
import type { ComparisonOperator } from "../syntax/tree.ts";
import { truth } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { bool, type Entry, int, isFloat, isGroup, isNumber, isText, knownInt, typeName } from "./entries.ts";
import { floatCompare } from "./floats/numbers.ts";
import { allItems, chooseNumber, itemAt, lengthOf, numbersOf, refuseBuiltText } from "./sequences.ts";
import { shapeKey } from "./shapes.ts";
import { isPoolable } from "./text-pool.ts";

/** A search through more items than this is a loop. */
const LONGEST_UNROLLED_SEARCH = 6;

/** Sequences compare only within a family. */
function family(entry: Entry): string | undefined {
  const type = typeName(entry);
  return type === "bytearray" ? "bytes" : ["str", "tuple", "list", "bytes"].includes(type) ? type : undefined;
}

/** Whether any test is not zero, trying them in order. */
function anyOf(cx: Context, count: number, test: (index: number) => Operand): Operand {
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
  if (a.kind === "char" || b.kind === "char") {
    const [character, other] = a.kind === "char" ? [a, b] : [b, a];
    const same = () => cx.equal(codeOf(character) ?? 0n, codeOf(itemAt(cx, other, 0n)) ?? 0n);
    return chooseNumber(cx, cx.equal(lengthOf(cx, other), 1n), same, () => 0n);
  }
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
  for (const entry of [a, b]) refuseBuiltText(cx, entry, "compared");
  if (isText(a) && isText(b)) return equalText(cx, a, b);
  if (isGroup(a, "tuple") && isGroup(b, "tuple")) {
    if (a.items.length !== b.items.length) return 0n;
    return cx.not(anyOf(cx, a.items.length, (index) => cx.not(equal(cx, a.items[index], b.items[index]))));
  }
  if (family(a) !== family(b)) return 0n;
  if (family(a)) return truth(cx, cx.callRuntime("builtins.same_items", [a, b]));
  if (a.kind === "group" && b.kind === "group")
    cx.refuse(`a ${typeName(a)} cannot be compared`, "compare numbers instead");
  return BigInt(shapeKey(a) === shapeKey(b));
}

function lessOfOne(cx: Context, a: Entry, b: Entry): Operand {
  if (isNumber(a) && isNumber(b)) return compareNumbers(cx, "lt", a, b);
  const [x, y] = [codeOf(a), codeOf(b)];
  if (x !== undefined && y !== undefined) return cx.less(x, y);
  if (!family(a) || family(a) !== family(b))
    cx.refuseType(`a ${typeName(a)} and a ${typeName(b)} cannot be put in order`);
  return truth(cx, cx.callRuntime("builtins.items_before", [a, b]));
}

function identicalOfOne(cx: Context, a: Entry, b: Entry): Operand {
  if (a.kind === "int" && b.kind === "int" && (a.isBool === 1n || b.isBool === 1n)) {
    return cx.arithmetic("and", cx.equal(a.value, b.value), cx.equal(a.isBool, b.isBool));
  }
  const isValue = (entry: Entry) =>
    isNumber(entry) ||
    (family(entry) ? typeName(entry) !== "list" && typeName(entry) !== "bytearray" : entry.kind === "group");
  if (isValue(a) && isValue(b))
    cx.refuse(`whether one ${typeName(a)} 'is' another is up to the implementation`, "use ==");
  return BigInt(shapeKey(a) === shapeKey(b));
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
  if (isText(container) && !isText(item)) cx.refuseType(`a string can hold only strings, not a ${typeName(item)}`);
  if (isText(container) && codeOf(item) === undefined)
    return truth(cx, cx.callRuntime("builtins.has_text", [container, item]));
  if (family(container) === "bytes") {
    if (item.kind !== "int")
      cx.refuse(`searching ${typeName(container)} for a ${typeName(item)} is not supported`, "search for one byte");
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
  const { test, swap, negate } = COMPARISONS[operator];
  const result = swap ? TESTS[test](cx, right, left) : TESTS[test](cx, left, right);
  return bool(negate ? cx.not(result) : result);
}
