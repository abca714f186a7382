// Hands a running program its values through registers, which is far cheaper than the UART.
import { createHash } from "node:crypto";
import { DEFAULT_BOARD } from "../../src/chip/boards.ts";
import { Machine } from "../../src/simulator/machine.ts";
import { FAULTS } from "../../src/wire/faults.ts";
import { readStopRecord } from "../../src/wire/marks.ts";

const MAX_CYCLES = 2e9;

/** Starts a program's source. `get()` gives the next byte of input, and a byte stored in `EEADR` is output. */
export const PRELUDE = `from picpy import *
def get():
    EEDATH = 0
    return EEDATA
`;

/**
 * Runs a program until it asks for more than `input`, or ends. A program that raises is reset and goes on with the
 * input that is left. Gives the output, in which each exception stands as its type, and the simulator's warnings.
 */
export function exchange({ image }, input) {
  const machine = new Machine(DEFAULT_BOARD, image, { seed: 1, warnUnwritten: false });
  const output = [];
  let taken = 0;
  machine.onWrite("EEADR", (byte) => output.push(byte));
  machine.onWrite("EEDATH", () => (taken < input.length ? machine.poke("EEDATA", input[taken++]) : machine.stop()));
  for (let takenAtReset = 0; ; takenAtReset = taken) {
    const reason = machine.run(MAX_CYCLES);
    if (reason === "limit") throw new Error(`the program is stuck after ${taken} bytes of input`);
    const ending = reason === "halted" && readStopRecord(machine.word(machine.pc + 1), machine.word(machine.pc + 2));
    if (ending?.kind !== "raise") break;
    output.push(Object.values(FAULTS).find(({ code }) => code === ending.fault).type);
    if (taken === takenAtReset) break;
    machine.reset();
  }
  return { output, cycles: machine.cycles, warnings: machine.warnings.map(({ kind }) => kind) };
}

/** Bytes that are the same on every run. */
export function seededBytes(seed, count) {
  return [...createHash("shake128", { outputLength: count }).update(String(seed)).digest()];
}
