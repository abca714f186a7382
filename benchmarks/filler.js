// Programs of any size, for timing the compiler as a program grows.
import { Random } from "../test/fuzz/random.js";

const indented = (lines) => lines.map((line) => `    ${line}`);
const text = (lines) => `${lines.join("\n")}\n`;

/** Gives a function that writes four statements on 16-bit values, the list `history` and the variable `level`. */
function statementWriter(level) {
  const random = new Random(1);
  const operand = () => random.pick(["a", "b", "x", level, `history[${random.pick(["a", "b", "x"])} & 15]`]);
  const operator = () => random.pick(["+", "-", "^", "|", "&"]);
  const value = () => `((${operand()} ${operator()} ${random.between(1, 65535)}) ${operator()} ${operand()}) & 0xFFFF`;
  const statement = () =>
    random.pick([
      () => [`x = ${value()}`],
      () => [`history[${operand()} & 15] = ${value()}`],
      () => [`if ${operand()} > ${random.between(1, 65535)}:`, `    ${level} = ${value()}`, "else:", "    x >>= 1"],
      () => [`for _ in range(${random.between(3, 20)}):`, `    x = (x * 3 + ${operand()}) & 0xFFFF`],
    ])();
  return () => ["x = a ^ b", ...random.times(4, 4, statement).flat()];
}

const START = ["history = [0] * 16", "level = 0"];
const READ = "x = int(input()) & 0xFFFF";
const PRINT = "print(x, level, sum(history))";
const each = (count, write) => Array.from({ length: count }, (_, index) => write(index)).flat();

/** Each writes a program of `count` parts. */
export const FILLERS = {
  /** Each is called twice. */
  functions(count) {
    const statements = statementWriter("level");
    const define = (index) => [`def stage${index}(a, b):`, ...indented(["global level", ...statements(), "return x"])];
    const call = (index) => `x = stage${index}(stage${index}(x, level), x)`;
    return text([...START, ...each(count, define), READ, ...each(count, call), PRINT]);
  },
  /** Each has an object, whose method the main loop calls twice. */
  classes(count) {
    const statements = statementWriter("self.level");
    const define = (index) => [
      `class Stage${index}:`,
      ...indented(["def __init__(self):", "    self.level = 0", "def step(self, a, b):"]),
      ...indented(indented([...statements(), "return x"])),
      `stage${index} = Stage${index}()`,
    ];
    const call = (index) => `x = stage${index}.step(stage${index}.step(x, level), x)`;
    return text([...START, ...each(count, define), "while True:", ...indented([READ, ...each(count, call), PRINT])]);
  },
  /** All in the main loop. */
  "blocks in line"(count) {
    const statements = statementWriter("level");
    const block = () => ["a, b = x, (x + PORTB) & 0xFFFF", ...statements(), "PORTD = x & 255"];
    return text([...START, "while True:", ...indented([READ, ...each(count, block), PRINT])]);
  },
};
