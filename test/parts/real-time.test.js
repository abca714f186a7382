import { expect, onTestFinished, test, vi } from "vitest";
import { RealTime } from "../../src/bench/simulation/real-time.ts";
import { machineFor } from "../simulator/support.js";

const wall = vi.hoisted(() => ({ ms: 0 }));
vi.mock("node:timers/promises", () => ({
  setTimeout: async (ms) => {
    wall.ms += ms;
  },
}));

test("frames keep to the wall clock, make up for a short delay, and do not hurry after a long one", async () => {
  const spy = vi.spyOn(performance, "now").mockImplementation(() => wall.ms);
  onTestFinished(() => spy.mockRestore());
  const machine = machineFor("nop | goto 0");
  const lags = [];
  const realTime = new RealTime(machine, (_, seconds) => lags.push(Math.round(wall.ms - seconds * 1000)));
  for (const work of [5, 5, 60, 5, 5, 1025, 5, 5]) {
    await realTime.keepPace();
    machine.run(realTime.frameEnd);
    wall.ms += work;
  }
  expect(lags).toEqual([0, 0, 0, 35, 15, 0, 1000, 1000]);
});
