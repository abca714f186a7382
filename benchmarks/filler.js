import { Random } from "../test/fuzz/random.js";

/** A program of `count` different functions, each called twice, for timing the compiler as a program grows. */
export function filler(count) {
  const random = new Random(1);
  const operand = () => random.pick(["a", "b", "x", "level", `history[${random.pick(["a", "b", "x"])} & 15]`]);
  const operator = () => random.pick(["+", "-", "^", "|", "&"]);
  const value = () => `((${operand()} ${operator()} ${random.between(1, 65535)}) ${operator()} ${operand()}) & 0xFFFF`;
  const statement = () =>
    random.pick([
      () => `x = ${value()}`,
      () => `history[${operand()} & 15] = ${value()}`,
      () => `if ${operand()} > ${random.between(1, 65535)}:\n        level = ${value()}\n    else:\n        x >>= 1`,
      () => `for _ in range(${random.between(3, 20)}):\n        x = (x * 3 + ${operand()}) & 0xFFFF`,
    ])();
  const lines = ["history = [0] * 16", "level = 0"];
  const names = Array.from({ length: count }, (_, index) => `stage${index}`);
  for (const name of names) {
    const body = ["global level", "x = a ^ b", ...random.times(4, 4, statement), "return x"];
    lines.push(`def ${name}(a, b):`, ...body.map((line) => `    ${line}`));
  }
  lines.push("x = int(input()) & 0xFFFF");
  for (const name of names) lines.push(`x = ${name}(${name}(x, level), x)`);
  return `${[...lines, "print(x, level, sum(history))"].join("\n")}\n`;
}
