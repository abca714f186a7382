import { type Branch, isConstant, type Operand, type Value } from "../../ir/ir.ts";
import { EMPTY, exactly, INFINITE, intersect, isEmpty, type Range, span } from "../../ir/range.ts";

function without(range: Range, other: Range): Range {
  if (other.lo !== other.hi) return range;
  return span(
    range.lo === other.lo ? range.lo + 1n : range.lo,
    range.hi === other.hi ? range.hi - 1n : range.hi,
    range.bits,
  );
}

/** What the branches that lead to the current block say of values. */
export class Conditions {
  private readonly narrowed: [Value, Range][] = [];
  /** For each value, those that it exceeds by at least `gap`. `ordered` has the values in the order of learning. */
  private readonly orders = new Map<Operand, { low: Value; gap: bigint }[]>();
  private readonly ordered: Value[] = [];
  private readonly constants = new Map<bigint, Range>();

  rangeOf(operand: Operand): Range {
    if (!isConstant(operand)) return operand.visible;
    const range = this.constants.get(operand) ?? exactly(operand);
    this.constants.set(operand, range);
    return range;
  }

  /** Gives a function that forgets what is assumed from now on. */
  scope(): () => void {
    const [narrowed, ordered] = [this.narrowed.length, this.ordered.length];
    return () => {
      while (this.narrowed.length > narrowed) {
        const [value, range] = this.narrowed.pop() as [Value, Range];
        value.visible = range;
      }
      while (this.ordered.length > ordered) this.orders.get(this.ordered.pop() as Value)?.pop();
    };
  }

  /** Assumes that the test came out so. Gives false if it cannot have. */
  assume({ test, args }: Branch, holds: boolean): boolean {
    const [a, b] = [this.rangeOf(args[0]), this.rangeOf(args[1])];
    if (isEmpty(a) || isEmpty(b)) return false;
    let ranges: Range[];
    if (test === "eq") ranges = holds ? [intersect(a, b), intersect(b, a)] : [without(a, b), without(b, a)];
    else if (holds) ranges = [intersect(a, span(-INFINITE, b.hi - 1n)), intersect(b, span(a.lo + 1n, INFINITE))];
    else ranges = [intersect(a, span(b.lo, INFINITE)), intersect(b, span(-INFINITE, a.hi))];
    if (ranges.some(isEmpty)) return false;
    args.forEach((arg, index) => {
      if (isConstant(arg)) return;
      this.narrowed.push([arg, arg.visible]);
      arg.visible = ranges[index];
    });
    const [x, y] = args;
    if (test !== "lt" || isConstant(x) || isConstant(y)) return true;
    const difference = this.difference(x, y);
    const [high, low] = holds ? [y, x] : [x, y];
    if (!this.orders.has(high)) this.orders.set(high, []);
    this.orders.get(high)?.push({ low, gap: BigInt(holds) });
    this.ordered.push(high);
    return holds ? difference.lo < 0n : difference.hi >= 0n;
  }

  /** What comparisons of the two say of `a - b`. */
  difference(a: Operand, b: Operand): Range {
    let [lo, hi] = a === b ? [0n, 0n] : [-INFINITE, INFINITE];
    for (const { low, gap } of this.orders.get(a) ?? []) if (low === b && gap > lo) lo = gap;
    for (const { low, gap } of this.orders.get(b) ?? []) if (low === a && -gap < hi) hi = -gap;
    return lo > hi ? EMPTY : { lo, hi, bits: -1n };
  }
}
