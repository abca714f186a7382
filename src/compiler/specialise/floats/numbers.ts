// Arithmetic, comparison and conversion of floats. The operands are integers or floats, never choices.
import type { Operand } from "../../ir/ir.ts";
import { abs } from "../../ir/range.ts";
import type { BinaryOperator } from "../../syntax/tree.ts";
import type { Context } from "../context.ts";
import { type Entry, int, knownInt } from "../entries.ts";

const OPERATIONS: Partial<Record<BinaryOperator, (a: number, b: number) => number>> = {
  Add: (a, b) => a + b,
  Sub: (a, b) => a - b,
  Mult: (a, b) => a * b,
  Div: (a, b) => a / b,
};

function known(cx: Context, entry: Entry): number {
  if (entry.kind === "float") return entry.value;
  const value = knownInt(entry);
  if (value !== undefined && abs(value) <= 1n << 53n) return Number(value);
  return cx.refuse("floats are not supported at run time", "use // and scaled integers, such as millivolts for volts");
}

/** Also for `/` of integers, and for an integer to a power that is known to be negative. */
export function floatBinary(cx: Context, operator: BinaryOperator, left: Entry, right: Entry): Entry {
  const [a, b] = [known(cx, left), known(cx, right)];
  const operation = OPERATIONS[operator] ?? cx.refuseType("this operator does not take floats");
  if (operator === "Div" && b === 0) cx.stop("ZeroDivisionError", "division by zero");
  return { kind: "float", value: operation(a, b) };
}

export function floatUnary(cx: Context, operator: "negate" | "absolute", entry: Entry): Entry {
  return { kind: "float", value: operator === "negate" ? -known(cx, entry) : Math.abs(known(cx, entry)) };
}

/** Gives 0 or 1. */
export function floatCompare(cx: Context, test: "lt" | "le" | "eq", left: Entry, right: Entry): Operand {
  const [a, b] = [known(cx, left), known(cx, right)];
  return BigInt(test === "lt" ? a < b : test === "le" ? a <= b : a === b);
}

/** Zero exactly when the float is. */
export const floatTruth = (cx: Context, entry: Entry): Operand => BigInt(known(cx, entry) !== 0);

/** As `float()`, of a number or of text. */
export const toFloat = (cx: Context, entry: Entry): Entry => ({ kind: "float", value: known(cx, entry) });

/** As `int()`. */
export function truncate(cx: Context, entry: Entry): Entry {
  const value = known(cx, entry);
  return Number.isFinite(value) ? int(BigInt(Math.trunc(value))) : cx.refuse("this float has no integer part");
}

/** As `round()`, of an integer or a float. `digits` is None if it was left out. */
export function roundNumber(cx: Context, entry: Entry, digits: Entry): Entry {
  if (digits.kind !== "none") cx.refuse("round() takes one argument here");
  if (entry.kind === "int") return int(entry.value);
  const value = known(cx, entry);
  return truncate(cx, {
    kind: "float",
    value: Math.abs(value % 1) === 0.5 ? 2 * Math.round(value / 2) : Math.round(value),
  });
}
