// Python's arithmetic on doubles, where JavaScript's differs or has none.

import { floorDivide } from "../../ir/operators.ts";
import { abs, bitLength } from "../../ir/range.ts";

const MANTISSA_BITS = 53;
const LEAST_EXPONENT = -1074;
/** No double has a digit further from the point. */
const FARTHEST_PLACE = 1100n;

export const isNegative = (value: number) => value < 0 || Object.is(value, -0);
export const copySign = (value: number, from: number) => (isNegative(from) ? -Math.abs(value) : Math.abs(value));

/** A finite double as an integer and the power of two that multiplies it. */
export function split(value: number): [bigint, number] {
  const bits = new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0];
  const biased = Math.max(Number(bits >> 52n), 1);
  const mantissa = bits - (BigInt(biased - 1) << 52n);
  return [value < 0 ? -mantissa : mantissa, biased - 1 + LEAST_EXPONENT];
}

/** The integer nearest to a quotient, with ties to even. The divisor is positive. */
export function nearestQuotient(dividend: bigint, divisor: bigint): bigint {
  const low = floorDivide(dividend, divisor);
  const twiceRest = 2n * (dividend - low * divisor);
  return twiceRest > divisor || (twiceRest === divisor && low & 1n) ? low + 1n : low;
}

const shiftedQuotient = (dividend: bigint, divisor: bigint, shift: number) =>
  nearestQuotient(dividend << BigInt(Math.max(shift, 0)), divisor << BigInt(Math.max(-shift, 0)));

/** The double nearest to dividend / divisor * 2 ** power. */
export function ratio(dividend: bigint, divisor: bigint, power = 0): number {
  const [top, bottom] = [abs(dividend), abs(divisor)];
  const gap = bitLength(top) - bitLength(bottom);
  const isBelow = top << BigInt(Math.max(-gap, 0)) < bottom << BigInt(Math.max(gap, 0));
  const unit = Math.max(gap + power + Number(!isBelow) - MANTISSA_BITS, LEAST_EXPONENT);
  const units = Number(shiftedQuotient(top, bottom, power - unit));
  // In two steps, since the power alone may be out of range.
  const value = units && units * 2 ** (unit >> 1) * 2 ** (unit - (unit >> 1));
  return dividend < 0n !== divisor < 0n ? -value : value;
}

/** The integer nearest to a finite value * 10 ** places. */
export function scaledByTen(value: number, places: number): bigint {
  const [mantissa, power] = split(value);
  const tens = 10n ** BigInt(Math.abs(places));
  return places < 0 ? shiftedQuotient(mantissa, tens, power) : shiftedQuotient(mantissa * tens, 1n, power);
}

export function roundToPlaces(value: number, places: bigint): number {
  if (!Number.isFinite(value) || places > FARTHEST_PLACE) return value;
  return copySign(places < -FARTHEST_PLACE ? 0 : Number(`${scaledByTen(value, Number(places))}e${-places}`), value);
}

export function modulo(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return copySign(0, b);
  return rest < 0 !== b < 0 ? rest + b : rest;
}

export function floorQuotient(a: number, b: number): number {
  const rest = a % b;
  // Whole but for the errors of rounding.
  const quotient = (a - rest) / b - Number(rest !== 0 && rest < 0 !== b < 0);
  if (quotient === 0) return copySign(0, a / b);
  return Math.floor(quotient) + Number(quotient - Math.floor(quotient) > 0.5);
}

const DIGITS = String.raw`\d+(?:_\d+)*`;
const DECIMAL = new RegExp(`^[-+]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[-+]?${DIGITS})?$`);

/** As `float()` of a string, or undefined where that raises. */
export function parseDouble(given: string): number | undefined {
  const text = given.trim().toLowerCase();
  if (/^[-+]?nan$/.test(text)) return Number.NaN;
  if (/^[-+]?inf(inity)?$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return DECIMAL.test(text) ? Number(text.replaceAll("_", "")) : undefined;
}
