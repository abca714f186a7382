/** The values that an exact integer may take. A bound of ±INFINITE is no bound. */
export interface Range {
  readonly lo: bigint;
  readonly hi: bigint;
  /** The bits that may be 1, in two's complement. */
  readonly bits: bigint;
}

export const INFINITE = 1n << 200n;
/** Far beyond any width in use, and far enough below INFINITE that no sum of finite bounds cancels an infinite one. */
const LARGEST = 1n << 160n;
const SMALLEST = -LARGEST;
const NO_LOWEST = -INFINITE;

/** The most bytes that a value may have without a check. */
export const WIDEST_BYTES = 8;

export const ANY: Range = { lo: -INFINITE, hi: INFINITE, bits: -1n };
export const EMPTY: Range = { lo: INFINITE, hi: -INFINITE, bits: 0n };

export const min = (a: bigint, b: bigint) => (a < b ? a : b);
export const max = (a: bigint, b: bigint) => (a > b ? a : b);
export const abs = (a: bigint) => (a < 0n ? -a : a);

const MASKS = Array.from({ length: 202 }, (_, bits) => (1n << BigInt(bits)) - 1n);
export const lowMask = (bits: number): bigint => MASKS[bits] ?? (1n << BigInt(bits)) - 1n;

/** As Python's `int.bit_length`, but of `~value` where that is negative. */
export function bitLength(value: bigint): number {
  const magnitude = value < 0n ? ~value : value;
  return magnitude <= 0xffffffffn ? 32 - Math.clz32(Number(magnitude)) : magnitude.toString(2).length;
}

export const trailingZeros = (value: bigint) => (value === 0n ? 200 : bitLength(value & -value) - 1);
export const isPowerOfTwo = (value: bigint) => value > 0n && (value & (value - 1n)) === 0n;

export function span(low: bigint, high: bigint, possible = -1n): Range {
  if (low > high) return EMPTY;
  let lo = low <= SMALLEST ? NO_LOWEST : low < LARGEST ? low : LARGEST - 1n;
  let hi = high >= LARGEST ? INFINITE : high > SMALLEST ? high : SMALLEST + 1n;
  if (lo === hi) return (lo & ~possible) === 0n ? { lo, hi, bits: lo } : EMPTY;
  let bits = possible;
  if (bits >= 0n) lo = max(lo, 0n);
  if (lo >= 0n && hi < INFINITE) bits &= lowMask(bitLength(hi));
  if (bits >= 0n && bits < LARGEST) hi = min(hi, bits);
  return lo > hi ? EMPTY : { lo, hi, bits };
}

export const exactly = (value: bigint): Range =>
  value < LARGEST && value > SMALLEST ? { lo: value, hi: value, bits: value } : span(value, value);
export const isEmpty = (range: Range) => range.lo > range.hi;
export const isBounded = (range: Range) => range.lo > NO_LOWEST && range.hi < INFINITE;
export const onlyValue = (range: Range) => (range.lo === range.hi ? range.lo : undefined);
export const same = (a: Range, b: Range) => a === b || (a.lo === b.lo && a.hi === b.hi && a.bits === b.bits);
export const liesIn = (inner: Range, outer: Range) => inner.lo >= outer.lo && inner.hi <= outer.hi;
export const covers = (outer: Range, inner: Range) =>
  inner === outer || outer === ANY || (liesIn(inner, outer) && (inner.bits | outer.bits) === outer.bits);
export const magnitude = (range: Range) => max(abs(range.lo), abs(range.hi));

export function union(a: Range, b: Range): Range {
  if (covers(a, b)) return a;
  if (covers(b, a)) return b;
  return span(min(a.lo, b.lo), max(a.hi, b.hi), a.bits | b.bits);
}

export function intersect(a: Range, b: Range): Range {
  if (covers(b, a)) return a;
  return span(max(a.lo, b.lo), min(a.hi, b.hi), a.bits & b.bits);
}

export const unsignedRange = (bytes: number) => span(0n, lowMask(8 * bytes));
export const signedRange = (bytes: number) => span(~lowMask(8 * bytes - 1), lowMask(8 * bytes - 1));
export const signedBytes = (range: Range) => (Math.max(bitLength(range.lo), bitLength(range.hi)) >> 3) + 1;

/** The fewest bytes that hold the range: unsigned unless it has negative values. */
export function bytesFor(range: Range): number {
  if (isEmpty(range)) return 0;
  return range.lo < 0n ? signedBytes(range) : (bitLength(range.hi) + 7) >> 3;
}

export function showRange(range: Range): string {
  if (isEmpty(range)) return "never";
  return `${range.lo === -INFINITE ? "" : range.lo}..${range.hi === INFINITE ? "" : range.hi}`;
}
