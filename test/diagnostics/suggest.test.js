import { expect, test } from "vitest";
import { didYouMean } from "../../src/diagnostics/suggest.ts";

const NAMES = ["PORTA", "PORTB", "TRISB", "build", "flash", "C"];

test.each([
  ["portb", "PORTB"],
  ["PROTB", "PORTB"],
  ["biuld", "build"],
  ["flsh", "flash"],
  ["c", "C"],
])("%s suggests %s", (word, name) => expect(didYouMean(word, NAMES)).toBe(`did you mean '${name}'?`));

test.each(["x", "", "monitor", "flash"])("%j suggests nothing", (word) =>
  expect(didYouMean(word, NAMES)).toBeUndefined(),
);
