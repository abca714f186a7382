import { expect, test } from "vitest";
import { build } from "./support.js";

export const clean = (fields) => ({ status: "ok", warnings: [], ...fields });

export function expectNear(values, wanted, tolerance) {
  const all = [values].flat();
  expect(all.length).toBeGreaterThan(0);
  expect(all.filter((value) => !(Math.abs(value - wanted) <= tolerance))).toEqual([]);
}

/** Rows of a source, whose last line is at fault, and a pattern for the message and its hint. */
export function refusals(rows) {
  test.each(rows)("refuses %j", (source, pattern) => {
    let refusal;
    try {
      build(source);
    } catch (error) {
      refusal = error;
    }
    expect(`${refusal?.message}; ${refusal?.hint}`).toMatch(pattern);
    expect(refusal.place).toMatchObject({ file: "main.py", line: source.split("\n").length + 1 });
  });
}
