// The five operations that IEEE 754 rounds correctly, judged by Math.fround.
import { onChip } from "./chip.js";
import { bitsOf, floatOf } from "./operands.js";

export const BASIC = {
  "a + b": (a, b) => a + b,
  "a - b": (a, b) => a - b,
  "a * b": (a, b) => a * b,
  "a / b": (a, b) => (b === 0 ? "ZeroDivisionError" : a / b),
  "math.sqrt(a)": (a) => (a < 0 ? "ValueError" : Math.sqrt(a)),
};

/** The operands on which the chip differs. */
export function misrounded(expression, given, options) {
  // An exception ends the run, so few square roots are taken of what is negative.
  const isRoot = expression.includes("sqrt");
  const pairs = given.map(([a, b], index) => [isRoot && index % 64 ? a & 0x7fffffff : a, b]);
  const { results } = onChip([expression], options).run(expression, pairs);
  return pairs.filter(([a, b], index) => {
    const [wanted, got] = [BASIC[expression](floatOf(a), floatOf(b)), results[index]];
    if (typeof wanted === "string") return got.type !== wanted;
    if (typeof got !== "number") return true;
    return Number.isNaN(wanted) ? !Number.isNaN(floatOf(got)) : got !== bitsOf(Math.fround(wanted));
  });
}
