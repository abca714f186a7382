import { expect, test } from "vitest";
import { memoryBounds } from "../../src/compiler/optimise/passes.ts";
import { irOfText } from "./ir-support.js";

const START = `
items = [0] * 255
n = 0
`;
const append = (depth) =>
  ["assert n < 255", "items[n] = PORTA", "n += 1"].map((line) => `${"    ".repeat(depth)}${line}\n`).join("");

test.for([
  ["straight code", append(0).repeat(3), 3],
  ["a counted loop", `for i in range(10):\n${append(1)}`, 10],
  ["some passes of a loop", `for i in range(10):\n    if PORTB:\n${append(2)}`, 10],
  ["a loop that tests the length", `while n < 12:\n${append(1)}`, 12],
  ["a loop with no bound", `while PORTB:\n${append(1)}`, 255],
])("the bound of a list that grows in %s", ([, source, bound]) => {
  const bounds = [...memoryBounds(irOfText(START + source))];
  expect(bounds.map(([{ name }, length]) => [name, length])).toEqual([["items", bound]]);
});
