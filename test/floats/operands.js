// Singles as their bits: the ones at which arithmetic has its special cases, and seeded ones.
import { Random } from "../fuzz/random.js";

const single = new Float32Array(1);
const word = new Uint32Array(single.buffer);

export function bitsOf(value) {
  single[0] = value;
  return word[0];
}

export function floatOf(bits) {
  word[0] = bits;
  return single[0];
}

const SIZES = [
  ...[0, 1, 2, 3, 0x400000, 0x7fffff, 0x800000, 0x800001, 0xffffff, 0x33000000, 0x33800000, 0x33800001, 0x3effffff],
  ...[0x3f7fffff, 0x3f800001, 0x3fffffff, 0x4affffff, 0x4b7fffff, 0x4effffff, 0x7effffff, 0x7f7fffff, 0x7f800001],
  ...[0.1, 0.5, 1, 1.5, 2, 2.5, 3, 9, 10, 89, Math.PI, 2 ** 23, 2 ** 24, 2 ** 31, 2 ** 127, Infinity, NaN].map(bitsOf),
];
export const EDGES = SIZES.flatMap((bits) => [bits, (bits | 0x80000000) >>> 0]);
export const EDGE_PAIRS = EDGES.flatMap((a) => EDGES.map((b) => [a, b]));

/** Uniform bits seldom tie, cancel or carry, so most have long runs of equal bits and exponents that lie close. */
export function seededPairs(seed, count) {
  const random = new Random(seed);
  function mantissa() {
    const [bits, low] = [random.below(1 << 23), (1 << random.below(24)) - 1];
    return [bits, bits, bits & ~low, bits | low, bits & low, (bits | ~low) & 0x7fffff][random.below(6)];
  }
  const withExponent = (exponent) => ((random.below(2) << 31) | ((exponent & 255) << 23) | mantissa()) >>> 0;
  return Array.from({ length: count }, () => {
    const exponent = random.chance(0.7) ? random.below(256) : random.between(110, 155);
    const centre = [random.below(256), exponent, exponent, 127, 127 - exponent, 127 + exponent][random.below(6)];
    return [withExponent(exponent), withExponent(centre + random.between(-26, 26) / (random.chance(0.5) ? 1 : 13))];
  });
}

/** Pairs of the sizes that measurements have: from 0.001 to 1000. */
export function everydayPairs(seed, count) {
  const random = new Random(seed);
  const one = () => bitsOf(10 ** (random.below(6e6) / 1e6 - 3));
  return Array.from({ length: count }, () => [one(), one()]);
}
