// The words that each float operation links, and its cycles on seeded operands from 0.001 to 1000.
import { everydayPairs } from "../test/floats/operands.js";
import { importBundled } from "../test/support/bundled.js";

const PAIRS = everydayPairs(1, 1000);
/** Moves the same operands and result, and does next to nothing. */
const EMPTY = "math._from_bits(m)";
const OPERATIONS = {
  float: [
    ...["a + b", "a - b", "a * b", "a / b", "math.sqrt(a)", "(a + b) * a / b", "float(n)", "round(a, 2)"],
    ...["math.sin(a)", "math.atan2(a, b)", "math.exp(-a)", "math.log(a)", "a ** 0.3"],
  ],
  int: ["a < b", "int(a)"],
  text: ["a", 'f"{a:.2f}"'],
};

export async function reportFloats(table) {
  const { onChip } = await importBundled("floats/chip.js");
  function measure(expression, gives, optimise) {
    const { size, run } = onChip([expression], { gives, optimise });
    const { results, cycles } = run(expression, PAIRS);
    if (results.some((result) => result.type)) throw new Error(`${expression} raised an exception`);
    return [size.words, cycles.reduce((sum, count) => sum + count) / cycles.length, Math.max(...cycles)];
  }
  const added = (expression, gives) =>
    ["size", "speed"].flatMap((level) => {
      const empty = measure(EMPTY, "float", level);
      return measure(expression, gives, level).map((figure, index) => Math.round(figure - empty[index]));
    });
  const rows = Object.entries(OPERATIONS).flatMap(([gives, expressions]) =>
    expressions.map((text) => [gives === "text" ? `print(${text})` : text, ...added(text, gives)]),
  );
  const heads = ["-O size: words", "mean cycles", "most", "-O speed: words", "mean cycles", "most"];
  table("Floats: what one operation adds to a program that has none", [["operation", ...heads], ...rows]);
}
