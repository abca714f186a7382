// Elementary functions of doubles, correctly rounded. JavaScript's are often a last digit away from the C library's,
// which CPython uses, and they change between releases of Node, which would change a program's tables.
import { abs, bitLength } from "../../ir/range.ts";
import { copySign, ratio, split } from "./doubles.ts";

/** Work is done in fixed point, with this many bits after the point. */
const POINT = 192n;
const ONE = 1n << POINT;
/** Beyond these, fixed point has too few bits, and JavaScript's own result stands. */
const [TINY, HUGE] = [2 ** -60, 2 ** 60];

const times = (a: bigint, b: bigint) => (a * b) / ONE;
const over = (a: bigint, b: bigint) => (a << POINT) / b;
const toDouble = (fixed: bigint) => ratio(fixed, ONE);
const isModest = (value: number) => Math.abs(value) > TINY && Math.abs(value) < HUGE;

function toFixed(value: number): bigint {
  const [mantissa, power] = split(value);
  return mantissa << (POINT + BigInt(power));
}

/** The sum of first * factor ** n / divisors, where `next` gives what divides the nth term from the one before. */
function taylor(first: bigint, factor: bigint, next: (n: bigint) => bigint): bigint {
  let total = 0n;
  for (let [term, n] = [first, 1n]; term !== 0n; term = times(term, factor) / next(n++)) total += term;
  return total;
}

/** The inverse hyperbolic tangent, or with a `turn` of -1 the inverse tangent, of a small argument. */
function inverseTangent(x: bigint, turn: 1n | -1n): bigint {
  const factor = turn * times(x, x);
  let total = 0n;
  for (let [power, n] = [x, 1n]; power !== 0n; power = times(power, factor), n += 2n) total += power / n;
  return total;
}

const LN2 = 2n * inverseTangent(ONE / 3n, 1n);
const PI = 4n * (inverseTangent(ONE / 2n, -1n) + inverseTangent(ONE / 3n, -1n));

export function integerRoot(square: bigint): bigint {
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  while (root * root > square) root = (root + square / root) >> 1n;
  return root;
}

const rootOf = (fixed: bigint) => integerRoot(fixed << POINT);

function sine(x: bigint): bigint {
  const angle = x % (2n * PI);
  return taylor(angle, -times(angle, angle), (n) => 2n * n * (2n * n + 1n));
}

const cosine = (x: bigint) => sine(x + PI / 2n);

function exponential(x: bigint): number {
  const power = taylor(ONE, x % LN2, (n) => n);
  return ratio(power, ONE, Number(x / LN2));
}

function logarithm(value: number): bigint {
  const [mantissa, power] = split(value);
  const length = bitLength(mantissa) - 1;
  const fraction = mantissa << (POINT - BigInt(length));
  return 2n * inverseTangent(over(fraction - ONE, fraction + ONE), 1n) + BigInt(power + length) * LN2;
}

/** Of a point that is not on the x axis. Each step halves the angle. */
function angleOf(y: bigint, x: bigint): number {
  let across = abs(x);
  for (let step = 0; step < 3; step++) across += rootOf(times(across, across) + times(y, y));
  const angle = 8n * inverseTangent(over(abs(y), across), -1n);
  return copySign(toDouble(x < 0n ? PI - angle : angle), Number(y));
}

const otherSide = (x: bigint) => rootOf(ONE - times(x, x));

/** JavaScript's function decides the special cases. */
function refined(rough: (x: number) => number, exact: (x: bigint) => number) {
  return (x: number) => (isModest(x) && rough(x) !== 0 && Number.isFinite(rough(x)) ? exact(toFixed(x)) : rough(x));
}

const logarithmIn = (unit: bigint) => (x: number) => (x > 0 && x < Infinity ? ratio(logarithm(x), unit) : Math.log(x));

export const sin = refined(Math.sin, (x) => toDouble(sine(x)));
export const cos = refined(Math.cos, (x) => toDouble(cosine(x)));
export const tan = refined(Math.tan, (x) => ratio(sine(x), cosine(x)));
export const asin = refined(Math.asin, (x) => angleOf(x, otherSide(x)));
export const acos = refined(Math.acos, (x) => (x === -ONE ? Math.PI : angleOf(otherSide(x), x)));
export const atan = refined(Math.atan, (x) => angleOf(x, ONE));
export const exp = refined(Math.exp, exponential);
export const log = logarithmIn(ONE);
export const log2 = logarithmIn(LN2);
export const log10 = logarithmIn(logarithm(10));

export const atan2 = (y: number, x: number) =>
  isModest(y) && isModest(x) ? angleOf(toFixed(y), toFixed(x)) : Math.atan2(y, x);

export function hypot(...sides: number[]): number {
  if (!sides.every((side) => side === 0 || isModest(side))) return Math.hypot(...sides);
  return toDouble(integerRoot(sides.reduce((total, side) => total + toFixed(side) ** 2n, 0n)));
}

const LARGEST_EXACT_POWER = 64;

export function pow(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  const rough = base ** exponent;
  if (rough === 0 || !Number.isFinite(rough) || !isModest(exponent)) return rough;
  if (Number.isInteger(exponent) && exponent > 0 && exponent <= LARGEST_EXACT_POWER) {
    // Only these can land on a tie.
    const [mantissa, power] = split(base);
    return ratio(mantissa ** BigInt(exponent), 1n, power * exponent);
  }
  return copySign(exponential(times(logarithm(Math.abs(base)), toFixed(exponent))), rough);
}
