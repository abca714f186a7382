import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resetBoard } from "../../src/port/reset.ts";
import { scratch } from "../support/picpy.js";

/** A pseudo-terminal has no modem lines, so they are watched on a port of the test's own. */
async function lineChanges(method) {
  const changes = [];
  let time = 0;
  const port = {
    now: () => time,
    async read(ms) {
      time += ms;
      return new Uint8Array();
    },
    setLines: async (lines) => changes.push({ time, ...lines }) > 0,
  };
  await resetBoard(port, method);
  return changes;
}

test.each([
  [undefined, { dtr: true, rts: true }],
  ["rts", { dtr: false, rts: true }],
  ["DTR", { dtr: true, rts: false }],
])("--reset %s pulses for 100 ms", async (method, lines) => {
  expect(await lineChanges(method)).toEqual([
    { time: 0, ...lines },
    { time: 100, dtr: false, rts: false },
  ]);
});

test("none and a command leave the lines alone, and a command that fails is an error", async () => {
  const trace = join(scratch(), "ran");
  expect([await lineChanges("none"), await lineChanges(`echo > "${trace}"`)]).toEqual([[], []]);
  expect(existsSync(trace)).toBe(true);
  await expect(lineChanges("exit 7")).rejects.toMatchObject({
    code: "port",
    message: expect.stringContaining("status 7"),
  });
});
