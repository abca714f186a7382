// The fuzzer is only worth its verdicts, so it is tried on compilers that are known to be wrong.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { startCPython } from "../support/cpython.js";
import { describeWith } from "../support/judges.js";
import { render } from "./code.js";
import { Fuzzer } from "./fuzz.js";
import { generate } from "./generate.js";
import { compare, isFair } from "./judge.js";
import { shrink } from "./shrink.js";

const inputOf = ({ input }) => `${input.join("\n")}\n`;

test("a seed always gives the same program, and another seed another", () => {
  const [first, again, other] = [5, 5, 18].map((seed) => render(generate(seed).statements));
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

describe("an OverflowError", () => {
  const expected = { status: "ok", error: null, output: "1\n2\n", wide: [[4, 2]] };
  const overflow = (line, output) => ({ status: "exception", error: { type: "OverflowError", line }, output });

  test("is allowed where and when CPython computed a wide value", () => {
    expect(compare(overflow(4, "1\n"), expected).outcome).toBe("overflow");
  });

  test.each([
    ["on another line", overflow(3, "1\n"), {}],
    ["at another time", overflow(4, ""), {}],
    ["after wrong output", overflow(4, "7\n"), {}],
    ["when every value is proved", overflow(4, "1\n"), { allProved: true }],
  ])("fails %s", (_, actual, options) => {
    expect(compare(actual, expected, options).outcome).toBe("failed");
  });
});

describeWith("python3")("with CPython", () => {
  const cpython = startCPython();
  afterAll(cpython.close);

  test("declared types wrap at every kind of store", async () => {
    const text = `from picpy import *
total: u8 = 250
cells: list[i8] = [0] * 2
def f(a: u8, b) -> tuple[i8, int]:
    global total
    total += b
    cells[0] = a
    a[0] = 1
    return a, a
for total in (506,): pass
print(f(456, 10), total, cells[0], u16(-1))`;
    expect((await cpython.run({ text })).output).toBe("(-55, 201) 4 -56 65535\n");
  });

  test("only results that may overflow are recorded as wide", async () => {
    const lines = ["a = 70000", "b = a * a & 255", "c: u16 = -(a * a)", "print(a * a >> 8 & 1)", "a *= a"];
    const { wide } = await cpython.run({ text: lines.join("\n") });
    expect(wide).toEqual([
      [4, 0],
      [5, 2],
    ]);
  });

  test("generated programs are fair, and most run to their end", async () => {
    const results = [];
    for (let seed = 0; seed < 130; seed++) {
      const program = generate(seed);
      results.push(await cpython.run({ text: render(program.statements), input: inputOf(program) }));
    }
    expect(results.filter((result) => !isFair(result))).toEqual([]);
    expect(results.filter(({ status }) => status === "ok").length).toBeGreaterThan(110);
  });

  test("a compiler that takes ^ for | is caught", async () => {
    const oracle = join(import.meta.dirname, "../support/python/oracle.py");
    const miscompile = (text, { input }) => {
      const request = JSON.stringify({ path: "main.py", text: text.replaceAll(" ^ ", " | "), input });
      return JSON.parse(execFileSync("python3", [oracle], { input: request }));
    };
    const fuzzer = new Fuzzer(cpython, miscompile);
    let seed = 0;
    while (seed < 13 && (await fuzzer.check(seed)).outcome === "same") seed++;
    expect((await fuzzer.check(seed)).kind).toBe("wrong output");
  });

  test("a failure shrinks to a few lines", async () => {
    const differs = async (program) => {
      const [text, input] = [render(program.statements), inputOf(program)];
      const expected = await cpython.run({ text, input });
      const wrong = isFair(expected) && (await cpython.run({ text: text.replaceAll(" ^ ", " | "), input }));
      return wrong && wrong.output !== expected.output;
    };
    let seed = 0;
    while (!(await differs(generate(seed)))) seed++;
    const small = await shrink(generate(seed), differs);
    expect(await differs(small)).toBe(true);
    expect(render(small.statements).split("\n").length).toBeLessThan(15);
  });
});
