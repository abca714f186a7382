// How often a loop can run if each pass divides or multiplies one of its values, or clears one of its bits.
import { plainDefinition } from "../../ir/edit.ts";
import { type Block, isConstant, type Operand, type Value } from "../../ir/ir.ts";
import { lowMask, magnitude, max, min, type Range } from "../../ir/range.ts";

const FARTHEST_SHIFT = 64n;

/** The number of digits in that base. */
function digits(value: bigint, base: bigint): bigint {
  let count = 0n;
  for (let rest = value; rest > 0n; rest /= base) count++;
  return count;
}

/** Whether every bit of the value is one of the operand's. */
function includes(operand: Operand, value: Value, depth = 3): boolean {
  if (operand === value) return true;
  const item = isConstant(operand) ? undefined : operand.definition;
  return depth > 0 && item?.op === "or" && item.args.some((arg) => includes(arg, value, depth - 1));
}

/** The bits of a parameter of the header that the tests on the way to a block have found to be 0. */
function bitsFoundClear(param: Value, header: Block, end: Block): bigint {
  let clear = 0n;
  for (let block = end; block !== header && block.dominator; block = block.dominator) {
    const { exit } = block.dominator;
    if (exit.op !== "branch" || exit.test !== "eq" || isConstant(exit.args[0])) continue;
    const item = exit.args[0].definition;
    if (item?.op !== "and") continue;
    const [operand, mask] = item.args;
    const isZero = exit.yes === block ? exit.args[1] === 0n : exit.no === block && exit.args[1] === 1n && mask === 1n;
    if (isZero && isConstant(mask) && includes(operand, param)) clear |= mask;
  }
  return clear;
}

/** Whether the latch passes on `x & (x - 1)` for a positive `x`. */
export function clearsBit(latch: Block, header: Block, index: number): boolean {
  const param = header.params[index];
  const item = plainDefinition(latch.exit.args[index]);
  const at = item?.op === "and" ? item.args.indexOf(param) : -1;
  const less = item && at >= 0 && item.seen[at].lo > 0n ? plainDefinition(item.args[1 - at]) : undefined;
  return less?.op === "add" && less.args[0] === param && less.args[1] === -1n;
}

/** `exactly` is down by dropping zeros alone, which never leaves 0. */
interface Scaling {
  readonly way: "up" | "down" | "exactly";
  readonly factor: bigint;
  readonly mayEndAtZero?: boolean;
}

function scalingAt(latch: Block, header: Block, index: number): Scaling | undefined {
  const param = header.params[index];
  const next = latch.exit.args[index];
  const item = isConstant(next) ? undefined : next.definition;
  if (!item || item.results[0] !== next || item.args[0] !== param || item.seen.length < 2) return undefined;
  const { op } = item;
  const [before, amount] = item.seen;
  const factor = op === "shl" || op === "shr" ? 1n << min(max(amount.lo, 0n), FARTHEST_SHIFT) : amount.lo;
  if (factor < 2n) return undefined;
  if (op === "shl" || op === "mul") return before.lo > 0n ? { way: "up", factor } : undefined;
  if (op !== "shr" && op !== "div" && op !== "divmod") return undefined;
  const mayEndAtZero = latch.exit.seen[index].lo <= 0n;
  if (!mayEndAtZero || before.lo > 0n) return { way: "down", factor, mayEndAtZero };
  if (op !== "shr" || amount.hi > FARTHEST_SHIFT) return undefined;
  const dropped = lowMask(Number(amount.hi));
  return (dropped & ~bitsFoundClear(param, header, latch)) === 0n ? { way: "exactly", factor } : undefined;
}

/** The parameter's range is bounded, and `start` is what it has on entry. There is at least one latch. */
export function passesByScaling(header: Block, index: number, latches: readonly Block[], start: Range) {
  const scalings = latches.flatMap((latch) => scalingAt(latch, header, index) ?? []);
  if (scalings.length < latches.length || scalings.some(({ way }) => way !== scalings[0].way)) return undefined;
  const factor = scalings.map((each) => each.factor).reduce(min);
  const range = header.params[index].found;
  if (scalings[0].way === "exactly")
    return start.lo > 0n || start.hi < 0n ? max(digits(magnitude(range), factor), 1n) : undefined;
  return max(digits(range.hi, factor) + BigInt(scalings.some(({ mayEndAtZero }) => mayEndAtZero)), 1n);
}
