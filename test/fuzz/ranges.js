// Bounds on what an expression can give. They only keep overflows rare: CPython says what is right.

export const span = (low, high) => ({ low: BigInt(low), high: BigInt(high) });
export const unsigned = (bits) => span(0, (1n << BigInt(bits)) - 1n);
export const signed = (bits) => span(-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n);
export const rangeOfType = (type) => (type[0] === "u" ? unsigned : signed)(Number(type.slice(1)));
export const within = (inner, outer) => inner.low >= outer.low && inner.high <= outer.high;
export function hull(...values) {
  values.sort((a, b) => Number(a - b));
  return span(values[0], values.at(-1));
}
export const union = (...ranges) => hull(...ranges.flatMap(({ low, high }) => [low, high]));
export const magnitude = ({ low, high }) => hull(-low, high, 0n).high;
export const bitLength = (value) => (value === 0n ? 0 : value.toString(2).length);

const corners = (apply) => (a, b) =>
  hull(apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high));

function bitwise(a, b) {
  const bits = bitLength(hull(a.high, b.high, ~a.low, ~b.low, 0n).high);
  return a.low < 0n || b.low < 0n ? signed(bits + 1) : unsigned(bits);
}

const count = ({ low, high }) => span(low < 0n ? 0n : low, high < 0n ? 0n : high);

export const RANGE_OF = {
  "+": corners((a, b) => a + b),
  "-": corners((a, b) => a - b),
  "*": corners((a, b) => a * b),
  "&": (a, b) => (b.low >= 0n ? span(0, b.high) : a.low >= 0n ? span(0, a.high) : bitwise(a, b)),
  "|": bitwise,
  "^": bitwise,
  "<<": (a, b) => corners((x, n) => x << n)(a, count(b)),
  ">>": (a, b) => corners((x, n) => x >> n)(a, count(b)),
  "//": (a, b) => (b.low >= 0n ? hull(a.low, a.high, 0n) : span(-magnitude(a), magnitude(a))),
  "%": (_, b) => hull(b.low < 0n ? b.low + 1n : 0n, b.high > 0n ? b.high - 1n : 0n),
  "**": (a, b) => {
    const most = hull(magnitude(a), 1n).high ** count(b).high;
    return span(a.low < 0n ? -most : 0n, most);
  },
};
