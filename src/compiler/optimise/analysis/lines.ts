// Bounds on a value as straight lines in another, which keep what ranges lose when that other is used twice.
import { floorDivide } from "../../ir/operators.ts";
import { EMPTY, INFINITE, isEmpty, max, min, type Range, span } from "../../ir/range.ts";

/** From `(slope * x + lo) / scale` to `(slope * x + hi) / scale`. A value lies within the hull of its lines. */
export interface Line {
  readonly slope: bigint;
  readonly lo: bigint;
  readonly hi: bigint;
  readonly scale: bigint;
}

export const ITSELF: readonly Line[] = [{ slope: 1n, lo: 0n, hi: 0n, scale: 1n }];

/** The ranges given to these functions are bounded, and not empty. */
export const flat = ({ lo, hi }: Range): Line[] => [{ slope: 0n, lo, hi, scale: 1n }];

/** A product or a quotient is monotone in its other operand, so that operand's ends are enough. */
const ends = ({ lo, hi }: Range) => (lo === hi ? [lo] : [lo, hi]);

export function plus(left: readonly Line[], right: readonly Line[]): Line[] {
  return left.flatMap((a) =>
    right.map((b) => ({
      slope: a.slope * b.scale + b.slope * a.scale,
      lo: a.lo * b.scale + b.lo * a.scale,
      hi: a.hi * b.scale + b.hi * a.scale,
      scale: a.scale * b.scale,
    })),
  );
}

export function times(lines: readonly Line[], factors: Range): Line[] {
  return ends(factors).flatMap((by) =>
    lines.map(({ slope, lo, hi, scale }) => ({
      slope: slope * by,
      lo: min(lo * by, hi * by),
      hi: max(lo * by, hi * by),
      scale,
    })),
  );
}

/** Floor division by something positive, which drops a remainder of up to one less than that. */
export function over(lines: readonly Line[], divisors: Range): Line[] {
  return ends(divisors).flatMap((by) =>
    lines.map(({ slope, lo, hi, scale }) => ({ slope, lo: lo - (by - 1n) * scale, hi, scale: scale * by })),
  );
}

function highest(slope: bigint, offset: bigint, scale: bigint, x: Range): bigint {
  const end = slope > 0n ? x.hi : slope < 0n ? x.lo : 0n;
  return end === INFINITE || end === -INFINITE ? INFINITE : floorDivide(slope * end + offset, scale);
}

export function rangeAt(lines: readonly Line[], x: Range): Range {
  if (isEmpty(x)) return EMPTY;
  return span(
    -lines.map(({ slope, lo, scale }) => highest(-slope, -lo, scale, x)).reduce(max),
    lines.map(({ slope, hi, scale }) => highest(slope, hi, scale, x)).reduce(max),
  );
}

/** The nearest bounds that `x` cannot cross by being replaced with the value, if a line draws it in at all. */
export function restOf(lines: readonly Line[]): Pick<Range, "lo" | "hi"> | undefined {
  const gentle = lines.filter(({ slope, scale }) => slope >= 0n && slope < scale);
  if (gentle.length === 0) return undefined;
  const top = (offset: bigint, { slope, scale }: Line) => floorDivide(offset - scale, scale - slope) + 1n;
  return {
    lo: -gentle.map((line) => top(-line.lo, line)).reduce(max),
    hi: gentle.map((line) => top(line.hi, line)).reduce(max),
  };
}
