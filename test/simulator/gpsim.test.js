import { expect, test } from "vitest";
import { encode } from "../../src/chip/encoding.ts";
import { layoutOf } from "../../src/simulator/core/layout.ts";
import { Machine } from "../../src/simulator/machine.ts";
import { describeWith } from "../support/judges.js";
import { dumpIn, gpsim, SHOW_STATE, statesIn } from "./gpsim.js";
import { MAIN, randomProgram } from "./random-program.js";
import { boardOf } from "./support.js";

const PROGRAMS = Number(process.env.PICPY_SIMULATOR_PROGRAMS ?? 12);
const STEPS = 1000;
const CHIPS = ["16f877", "16f877a", "16f876a"];

describeWith("gpsim")("gpsim agrees after every instruction of", () => {
  test.each(Array.from({ length: PROGRAMS }, (_, seed) => seed))("random program %i", (seed) => {
    const board = boardOf(CHIPS[seed % CHIPS.length]);
    const { ram } = layoutOf(board.chip);
    const image = randomProgram(seed, { pieces: 120 });
    image.set(0, encode("movlw", 0)).set(1, encode("movwf", 3)).set(2, encode("goto", MAIN)).set(0x2007, 0x3f72);
    const machine = new Machine(board, image, { seed });
    machine.poke("STATUS", 0);
    machine.poke("FSR", 0);
    const junk = ram.map((address) => `reg(${address}) = ${machine.peek(address)}`);
    const steps = Array.from({ length: STEPS }, () => ["step", ...SHOW_STATE]).flat();
    const output = gpsim(image, board.chip.name, [...junk, ...steps, "dump"]);

    const states = statesIn(output);
    expect(states).toHaveLength(STEPS);
    for (const state of states) {
      const from = machine.pc;
      machine.run(machine.cycles + 1);
      const ours = { cycles: machine.cycles, pc: machine.pc, w: machine.w, status: machine.peek("STATUS") };
      expect(ours, `after ${machine.word(from).toString(16)} at ${from}`).toEqual(state);
    }
    const dump = dumpIn(output);
    expect(ram.map((address) => machine.peek(address))).toEqual(ram.map((address) => dump[address]));
  });
});
