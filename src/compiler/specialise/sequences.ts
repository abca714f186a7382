// Lengths, items and slices of everything that can be indexed or looped over.
import type { Fault } from "../../wire/faults.ts";
import { isConstant, type Operand } from "../ir/ir.ts";
import { max, min } from "../ir/range.ts";
import type { Context } from "./context.ts";
import {
  type Entry,
  type Group,
  group,
  type Int,
  int,
  isGroup,
  isKnown,
  isText,
  knownInt,
  str,
  typeName,
} from "./entries.ts";
import { checkLength, createList, knownItems, loadFromRam, storeInList } from "./lists.ts";
import { loadItem, lookUp } from "./tables.ts";

export function asInteger(cx: Context, given: Entry, role: string): Operand {
  const entry = cx.dispatch(given, (option) =>
    option.kind === "int" ? int(option.value) : cx.refuseType(`${role} must be an integer, not a ${typeName(option)}`),
  );
  return (entry as Int).value;
}

export function asKnownInteger(cx: Context, entry: Entry, role: string): bigint {
  const value = asInteger(cx, entry, role);
  return isConstant(value)
    ? value
    : cx.refuse(`${role} must be known at compile time`, "use a constant, such as the largest that is needed");
}

/** As `cx.choose`, for numbers. */
export function chooseNumber(cx: Context, test: Operand, ifSet: () => Operand, ifZero: () => Operand): Operand {
  return (
    cx.choose(
      test,
      () => int(ifSet()),
      () => int(ifZero()),
    ) as Int
  ).value;
}

export const numbersOf = ({ items }: Group): Operand[] => items.map((item) => (item.kind === "int" ? item.value : 0n));

export function refuseBuiltText(cx: Context, entry: Entry, action: string): void {
  if (entry.kind === "line") cx.refuse("the result of input() can only go straight into int()", "write int(input())");
  if (isGroup(entry, "rope"))
    cx.refuse(
      `text that is built at run time can be printed, but not ${action}`,
      "work with the numbers that it is made from",
    );
}

function rangeLength(cx: Context, [start, stop, step]: Operand[]): Operand {
  const count = (from: Operand, to: Operand, stride: Operand) => () => {
    const steps = () =>
      stride === 1n
        ? cx.exact("sub", to, from)
        : cx.exact("add", cx.exact("div", cx.exact("sub", cx.exact("sub", to, from), 1n), stride), 1n);
    return chooseNumber(cx, cx.less(from, to), steps, () => 0n);
  };
  return chooseNumber(cx, cx.less(0n, step), count(start, stop, step), () =>
    count(stop, start, cx.exact("sub", 0n, step))(),
  );
}

function lengthOfOne(cx: Context, entry: Entry): Operand {
  refuseBuiltText(cx, entry, "measured or taken apart");
  if (entry.kind === "str") return BigInt([...entry.value].length);
  if (entry.kind === "char") return 1n;
  if (entry.kind === "text") return loadItem(cx, cx.pool.memory, entry.offset);
  if (entry.kind === "list") return BigInt(entry.object.length);
  if (entry.kind === "row") return entry.length;
  if (entry.kind === "eeprom") return BigInt(cx.chip.eepromBytes);
  if (isGroup(entry, "tuple")) return BigInt(entry.items.length);
  if (isGroup(entry, "range")) return rangeLength(cx, numbersOf(entry));
  if (isGroup(entry, "enumerate", "reversed")) return lengthOf(cx, entry.items[0]);
  if (!isGroup(entry, "zip")) return cx.refuseType(`a ${typeName(entry)} is not a sequence`);
  const lengths = entry.items.map((item) => lengthOf(cx, item));
  return lengths.reduce(
    (a, b) =>
      chooseNumber(
        cx,
        cx.less(b, a),
        () => b,
        () => a,
      ),
    lengths[0] ?? 0n,
  );
}

/** How many items a loop over it would see. */
export function lengthOf(cx: Context, entry: Entry): Operand {
  return (cx.dispatch(entry, (option) => int(lengthOfOne(cx, option))) as Int).value;
}

function pick(cx: Context, items: readonly Entry[], index: Operand): Entry {
  // Only a choice of sequences can ask an empty or short one for more, on a path that is never taken.
  if (items.length === 0 || (isConstant(index) && index >= items.length)) return cx.stop("IndexError");
  if (isConstant(index)) return items[Number(index)];
  if (items.every(isKnown)) return lookUp(cx, items, index);
  return cx.select(
    items.length,
    (at) => cx.equal(index, BigInt(at)),
    (at) => items[at],
  );
}

function characterAt(cx: Context, text: string, index: Operand): Entry {
  const characters = [...text];
  if (isConstant(index)) return pick(cx, characters.map(str), index);
  const code = pick(
    cx,
    characters.map((character) => int(BigInt(character.codePointAt(0) ?? 0))),
    index,
  );
  return { kind: "char", code: (code as Int).value };
}

/** The index is known to be in range, and not negative. */
export function itemAt(cx: Context, sequence: Entry, index: Operand): Entry {
  return cx.dispatch(sequence, (entry) => {
    if (entry.kind === "str") return characterAt(cx, entry.value, index);
    if (entry.kind === "text") {
      const position = cx.exact("add", cx.exact("add", entry.offset, index), 1n);
      return { kind: "char", code: cx.arithmetic("atMost", loadItem(cx, cx.pool.memory, position), 127n) };
    }
    if (entry.kind === "row") return int(loadItem(cx, entry.memory, cx.exact("add", entry.offset, index)));
    if (entry.kind === "eeprom") return cx.callRuntime("eeprom.read_cell", [int(index)]);
    if (entry.kind === "list") {
      const list = entry.object;
      if (list.ram) return loadFromRam(cx, list, list.ram, index);
      if (!isConstant(index)) cx.open();
      list.isFrozen ||= !isConstant(index);
      return pick(cx, knownItems(cx, list), index);
    }
    if (entry.kind !== "group") return entry;
    const [first, second] = entry.items;
    switch (entry.type) {
      case "range": {
        const [start, , step] = numbersOf(entry);
        return int(cx.exact("add", start, cx.exact("mul", index, step)));
      }
      case "enumerate":
        return group("tuple", [
          int(cx.arithmetic("add", asInteger(cx, second, "start"), index)),
          itemAt(cx, first, index),
        ]);
      case "reversed":
        return itemAt(cx, first, cx.exact("sub", cx.exact("sub", lengthOf(cx, first), 1n), index));
      case "zip":
        return group(
          "tuple",
          entry.items.map((item) => itemAt(cx, item, index)),
        );
      default:
        return pick(cx, entry.items, index);
    }
  });
}

/** Every item, read now. */
export function allItems(cx: Context, sequence: Entry): readonly Entry[] {
  if (isGroup(sequence, "tuple")) return sequence.items;
  if (sequence.kind === "str") return [...sequence.value].map(str);
  const length = lengthOf(cx, sequence);
  if (!isConstant(length))
    cx.refuse(`the length of this ${typeName(sequence)} must be known at compile time`, "loop over it instead");
  return Array.from({ length: checkLength(cx, length) }, (_, index) => itemAt(cx, sequence, BigInt(index)));
}

/** A sequence of the same type as the model, with these items. */
export function sequenceLike(cx: Context, model: Entry, items: readonly Entry[]): Entry {
  const type = typeName(model);
  if (type === "list" || type === "bytes" || type === "bytearray") return createList(cx, type, items);
  if (type === "tuple") return group("tuple", items);
  if (model.kind === "str") return str(items.map((item) => (item.kind === "str" ? item.value : "")).join(""));
  return cx.refuse(`this ${type} cannot be sliced`, "index it in a loop");
}

/** The positions that a slice of known bounds takes. */
function slicePositions(cx: Context, sequence: Entry, slice: Group): bigint[] {
  const [lower, upper, stride] = slice.items.map((item) =>
    item.kind === "none" ? undefined : asKnownInteger(cx, item, "the bound of a slice"),
  );
  const length = asKnownInteger(cx, int(lengthOf(cx, sequence)), "the length of what is sliced");
  const step = stride ?? 1n;
  if (step === 0n) cx.stop("ValueError", "slice step cannot be zero");
  const [lowest, highest] = step > 0n ? [0n, length] : [-1n, length - 1n];
  const clamp = (bound: bigint) => min(max(bound < 0n ? bound + length : bound, lowest), highest);
  const start = lower === undefined ? (step > 0n ? lowest : highest) : clamp(lower);
  const stop = upper === undefined ? (step > 0n ? highest : lowest) : clamp(upper);
  return allItems(cx, group("range", [start, stop, step].map(int))).map((item) => knownInt(item) ?? 0n);
}

const INDEX_FAULTS: Readonly<Record<string, Fault>> = {
  list: "listIndex",
  tuple: "tupleIndex",
  str: "stringIndex",
  bytes: "bytesIndex",
  bytearray: "bytearrayIndex",
  range: "rangeIndex",
};

function checkedIndex(cx: Context, sequence: Entry, given: Entry, fault: Fault): Operand {
  const index = asInteger(cx, given, "an index");
  const length = lengthOf(cx, sequence);
  const fromEnd = () => {
    cx.failIf(cx.less(index, cx.exact("sub", 0n, length)), fault);
    return cx.exact("add", index, length);
  };
  const fromStart = () => {
    cx.failIf(cx.not(cx.less(index, length)), fault);
    return index;
  };
  return chooseNumber(cx, cx.less(index, 0n), fromEnd, fromStart);
}

export function getItem(cx: Context, sequence: Entry, index: Entry): Entry {
  const fault = INDEX_FAULTS[typeName(sequence)] ?? cx.refuseType(`a ${typeName(sequence)} cannot be indexed`);
  if (!isGroup(index, "slice")) return itemAt(cx, sequence, checkedIndex(cx, sequence, index, fault));
  const items = slicePositions(cx, sequence, index).map((position) => itemAt(cx, sequence, position));
  return sequenceLike(cx, sequence, items);
}

export function setItem(cx: Context, sequence: Entry, index: Entry, value: Entry): void {
  const type = typeName(sequence);
  if (type !== "list" && type !== "bytearray") {
    cx.refuseType(
      `a ${type} cannot have its items changed`,
      isText(sequence) || type === "bytes" ? "use a bytearray" : "use a list",
    );
  }
  // CPython looks at a bytearray's new item before its index.
  const checked = (item: Entry) => {
    if (type === "bytearray") cx.failOutside(asInteger(cx, item, "an item of a bytearray"), 0n, 256n, "byteRange");
    return item;
  };
  const store = (item: Entry, position: Operand) => {
    if (sequence.kind === "list") storeInList(cx, sequence.object, position, item);
    else
      cx.callRuntime(
        "eeprom.write_cell",
        [position, cx.arithmetic("and", asInteger(cx, item, "a byte"), 255n)].map(int),
      );
  };
  if (!isGroup(index, "slice")) {
    store(checked(value), checkedIndex(cx, sequence, index, type === "list" ? "listStore" : "bytearrayIndex"));
    return;
  }
  const positions = slicePositions(cx, sequence, index);
  const items = allItems(cx, value).map(checked);
  if (items.length !== positions.length)
    cx.refuse(`this would change the length of the ${type}, which is fixed`, "assign as many items as the slice has");
  for (const [i, position] of positions.entries()) store(items[i], position);
}
