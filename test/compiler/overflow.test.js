// Overflows that a program catches. Here a read of CCPR2H stands for `overflowed`, of the arithmetic before it.
import { describe, expect, test, vi } from "vitest";
import { routinesOf } from "../../src/compiler/ir/graph.ts";
import { interpret } from "../../src/compiler/ir/interpret.ts";
import { instruction } from "../../src/compiler/ir/ir.ts";
import { OPERATORS } from "../../src/compiler/ir/operators.ts";
import { optimise } from "../../src/compiler/optimise/passes.ts";
import { compileProgram, runCompiled } from "../support/firmware.js";
import { irOfText } from "./ir-support.js";

vi.mock("../../src/compiler/specialise/specialise.ts", async (original) => {
  const real = await original();
  function specialise(...args) {
    const program = real.specialise(...args);
    for (const block of routinesOf(program).flatMap(({ blocks }) => blocks)) {
      block.instructions = block.instructions.map((item, at, all) => {
        if (item.register?.name !== "CCPR2H") return item;
        const { results } = all.slice(0, at).findLast(({ op }) => OPERATORS[op]?.grows);
        return instruction({ op: "overflowed" }, [results[0]], item.results, item.origin);
      });
    }
    return program;
  }
  return { ...real, specialise };
});

const EDGES = [0n, 1n, -1n, 2n, 31n, -46341n, 46341n, 2n ** 31n - 1n, -(2n ** 31n)];
const COUNTS = [0n, 1n, 2n, 19n, 30n, 31n, 32n, 300n];
const shown = (number) => (BigInt.asIntN(32, number) === number ? `${number}\n` : "caught\n");

const trying = (expression, count) => `
def attempt(a, b):
    result = ${expression}
    if CCPR2H:
        print("caught")
    else:
        print(result)
for _ in range(${count}):
    attempt(int(input()), int(input()))
attempt(int(input()), int(input()))
`;

describe("a caught overflow", () => {
  test.for([
    ["a + b", (a, b) => a + b, EDGES],
    ["a - b", (a, b) => a - b, EDGES],
    ["a + 1", (a) => a + 1n, [0n]],
    ["-a", (a) => -a, [0n]],
    ["a * b", (a, b) => a * b, EDGES],
    ["a * 4", (a) => a * 4n, [0n]],
    ["a * 1", (a) => a, [0n]],
    ["a // b", OPERATORS.div.apply, EDGES.slice(1)],
    ["a << b", (a, b) => a << b, COUNTS],
    ["a ** b", (a, b) => a ** b, COUNTS],
  ])("of %s goes to its handler, after every pass and on the chip", ([expression, model, rights]) => {
    const pairs = EDGES.flatMap((a) => rights.map((b) => [a, b]));
    const [text, lines] = [trying(expression, pairs.length - 1), pairs.flat().map(String)];
    const output = pairs.map(([a, b]) => shown(model(a, b))).join("");
    let isLimited = false;
    function watch(pass, program) {
      isLimited ||= pass === "widths";
      if (isLimited) expect(Buffer.from(interpret(program, { lines }).sent).toString(), pass).toBe(output);
    }
    optimise(irOfText(text), { checks: true, worth: 0.05, watch });
    expect(runCompiled(compileProgram(text), { input: lines.join("\n") })).toMatchObject({ status: "ok", output });
  });

  test.for(["size", "speed"])("in a loop leaves the variable as it was, at -O %s", (level) => {
    const text = `
total = int(input())
misses = 0
for i in range(6):
    larger = total * 100
    if CCPR2H:
        misses += 1
    else:
        total = larger
print(total, misses)
`;
    expect(runCompiled(compileProgram(text, { optimise: level }), { input: "7" }).output).toBe("700000000 2\n");
  });

  test.for([
    ["the result is bounded", "total = 0\nfor i in range(9):\n    next = total + PORTA", "total", {}],
    ["only low bits are used", "total = 0\nwhile PORTC:\n    next = total + PORTA", "total & 255", {}],
    ["there are no checks", "total = 0\nwhile PORTC:\n    next = total + PORTA", "total", { checks: false }],
  ])("costs nothing if %s", ([, start, printed, options]) => {
    const size = (middle) => compileProgram(`${start}\n${middle}    total = next\nprint(${printed})\n`, options).size;
    expect(size('    if CCPR2H:\n        print("caught")\n        continue\n')).toEqual(size(""));
  });
});
