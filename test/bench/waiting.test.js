// Programs that come to rest without ending, and peripherals that outlast a program.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../../src/index.ts";
import { picpy, scratch } from "../support/picpy.js";

const fileOf = (text, name = "main.py") => join(scratch({ [name]: text }), name);

/** 1000 cycles a period. */
const PWM = "PR2 = 249\nCCPR1L = 100\nCCP1CON = 12\nT2CON = 5\nTRISC[2] = 0\n";
const WAITS = ["while True: pass", "from picpy import sleep; sleep()"];

test.each(WAITS)("`%s` is stopped at once if there is no limit", async (wait) => {
  const { exitCode, stdout, stderr } = await picpy(["run", fileOf(`print(1)\nwhile not TXSTA[TRMT]: pass\n${wait}`)]);
  expect({ exitCode, stdout }).toEqual({ exitCode: 4, stdout: "1\n" });
  expect(stderr).toMatch(/main.py:3: error: .*nothing can wake or interrupt it/);
});

test.each(WAITS)("`%s` lasts until the limit", async (wait) => {
  const result = await run(fileOf(`PORTB = 1\n${wait}`), { maxCycles: 3e6 });
  expect(result).toMatchObject({ status: "limit", error: { line: 2 } });
  expect(result.cycles).toBeGreaterThanOrEqual(3e6);
});

test("a sleep lasts for a pin that changes much later", async () => {
  const file = fileOf("from picpy import *\nINTCON[INTE] = 1\nsleep()\nprint('awake')");
  const pins = [0, 1].map((value) => ({ pin: "RB0", value, at: 5 * value }));
  expect(await run(file, { pins })).toMatchObject({ status: "ok", output: "awake\n" });
});

test("assembly ends at a sleep that nothing can wake", async () => {
  expect(await run(fileOf(" sleep\n goto 0\n end", "main.asm"))).toMatchObject({ status: "ok" });
});

test.each([
  ["while True: pass", "limit"],
  ["", "ok"],
  ["print(1)", "ok"],
])("PWM is recorded up to the limit after `%s`", async (last, status) => {
  const file = fileOf(PWM + last);
  const result = await run(file, { timeout: 0.0101, vcd: `${file}.vcd` });
  expect(result.status).toBe(status);
  expect(result.cycles < 5000).toBe(status === "ok");
  const dump = readFileSync(`${file}.vcd`, "utf8");
  const [, code] = /wire 1 (\S+) RC2 /.exec(dump);
  expect(dump.split("\n").filter((line) => line === `1${code}`)).toHaveLength(50);
});
