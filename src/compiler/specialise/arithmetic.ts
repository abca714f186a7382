// Python's unary and binary operators.

import { isConstant, type Operand } from "../ir/ir.ts";
import type { Operator } from "../ir/operators.ts";
import { bitLength, isPowerOfTwo } from "../ir/range.ts";
import type { BinaryOperator, UnaryOperator } from "../syntax/tree.ts";
import type { Context } from "./context.ts";
import { bool, type Entry, type Int, int, isFloat, isGroup, isNumber, isText, knownInt, typeName } from "./entries.ts";
import { floatBinary, floatTruth, floatUnary } from "./floats/numbers.ts";
import { checkLength } from "./lists.ts";
import { allItems, asKnownInteger, lengthOf, sequenceLike } from "./sequences.ts";
import { concatenate, interpolate } from "./text.ts";

interface OperatorFacts {
  readonly symbol: string;
  readonly integer?: Operator;
}

const BINARY: Readonly<Record<BinaryOperator, OperatorFacts>> = {
  Add: { symbol: "+", integer: "add" },
  Sub: { symbol: "-", integer: "sub" },
  Mult: { symbol: "*", integer: "mul" },
  Div: { symbol: "/" },
  FloorDiv: { symbol: "//", integer: "div" },
  Mod: { symbol: "%", integer: "mod" },
  Pow: { symbol: "**", integer: "pow" },
  LShift: { symbol: "<<", integer: "shl" },
  RShift: { symbol: ">>", integer: "shr" },
  BitOr: { symbol: "|", integer: "or" },
  BitXor: { symbol: "^", integer: "xor" },
  BitAnd: { symbol: "&", integer: "and" },
  MatMult: { symbol: "@" },
};

/** A value that is zero exactly when the entry is false. */
export function truth(cx: Context, given: Entry): Operand {
  const result = cx.dispatch(given, (entry) => {
    if (entry.kind === "int") return int(entry.value);
    if (isFloat(entry)) return int(floatTruth(cx, entry));
    const hasLength =
      isText(entry) || entry.kind === "list" || entry.kind === "row" || isGroup(entry, "tuple", "range");
    return int(hasLength ? lengthOf(cx, entry) : BigInt(entry.kind !== "none"));
  });
  return (result as Int).value;
}

export function integerOperation(cx: Context, operator: Operator, a: Operand, b: Operand): Operand {
  if (operator === "div" || operator === "mod") {
    cx.failIf(cx.not(b), operator === "div" ? "divide" : "modulo");
    if (isConstant(b) && isPowerOfTwo(b)) {
      return operator === "div" ? cx.arithmetic("shr", a, BigInt(bitLength(b) - 1)) : cx.arithmetic("and", a, b - 1n);
    }
  }
  if (operator === "shl" || operator === "shr") cx.failIf(cx.less(b, 0n), "negativeShift");
  if (operator === "pow") {
    cx.failIf(cx.less(b, 0n), "negativePower");
    if (a === 2n) return cx.arithmetic("shl", 1n, b);
  }
  return cx.arithmetic(operator, a, b);
}

const isSequence = (entry: Entry) => entry.kind === "list" || entry.kind === "row" || isGroup(entry, "tuple");

function repeat(cx: Context, sequence: Entry, count: Entry): Entry {
  if (isText(sequence) && knownInt(count) === undefined) return concatenate(cx, [sequence], count);
  const items = isText(sequence) ? [sequence] : allItems(cx, sequence);
  const times = asKnownInteger(cx, count, `the length of a ${typeName(sequence)}`);
  const size = sequence.kind === "str" ? sequence.value.length : items.length;
  checkLength(cx, BigInt(size) * times);
  const repeated = Array.from({ length: size === 0 ? 0 : checkLength(cx, times) }, () => items).flat();
  return isText(sequence) ? concatenate(cx, repeated) : sequenceLike(cx, sequence, repeated);
}

function binaryOfOne(cx: Context, operator: BinaryOperator, a: Entry, b: Entry, inPlace: boolean): Entry {
  const facts = BINARY[operator];
  const isReciprocal = operator === "Pow" && (knownInt(b) ?? 0n) < 0n;
  if (a.kind === "int" && b.kind === "int" && facts.integer && !isReciprocal) {
    const value = integerOperation(cx, facts.integer, a.value, b.value);
    return operator.startsWith("Bit")
      ? { kind: "int", value, isBool: cx.arithmetic("and", a.isBool, b.isBool) }
      : int(value);
  }
  if (isNumber(a) && isNumber(b) && operator !== "MatMult") return floatBinary(cx, operator, a, b);
  if (inPlace && a.kind === "list" && a.object.type !== "bytes") {
    cx.refuse(
      `'${facts.symbol}=' would change the length of the ${typeName(a)}, which is fixed`,
      "make it at its full length, and keep a count of the items in use",
    );
  }
  if (operator === "Mod" && a.kind === "str") return interpolate(cx, a.value, b);
  if (operator === "Add" && isText(a) && isText(b)) return concatenate(cx, [a, b]);
  if (operator === "Add" && isSequence(a) && isSequence(b) && typeName(a).slice(0, 4) === typeName(b).slice(0, 4)) {
    return sequenceLike(cx, a, [...allItems(cx, a), ...allItems(cx, b)]);
  }
  if (operator === "Mult" && b.kind === "int" && (isText(a) || isSequence(a))) return repeat(cx, a, b);
  if (operator === "Mult" && a.kind === "int" && (isText(b) || isSequence(b))) return repeat(cx, b, a);
  return cx.refuseType(`'${facts.symbol}' cannot take a ${typeName(a)} and a ${typeName(b)}`);
}

export function binary(cx: Context, operator: BinaryOperator, left: Entry, right: Entry, inPlace = false): Entry {
  return cx.dispatch(left, (a) => cx.dispatch(right, (b) => binaryOfOne(cx, operator, a, b, inPlace)));
}

export function unary(cx: Context, operator: UnaryOperator, operand: Entry): Entry {
  if (operator === "Not") return bool(cx.not(truth(cx, operand)));
  return cx.dispatch(operand, (entry) => {
    if (isFloat(entry) && operator !== "Invert") return operator === "USub" ? floatUnary(cx, "negate", entry) : entry;
    if (entry.kind !== "int") return cx.refuseType(`this operator takes a number, not a ${typeName(entry)}`);
    if (operator === "UAdd") return int(entry.value);
    return int(operator === "USub" ? cx.arithmetic("sub", 0n, entry.value) : cx.arithmetic("xor", entry.value, -1n));
  });
}
