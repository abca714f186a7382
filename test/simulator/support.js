import { assemble } from "../../src/assembler/assemble.ts";
import { findChip } from "../../src/chip/chips.ts";
import { Machine } from "../../src/simulator/machine.ts";

export const boardOf = (chip = "16f877", clockHz = 20e6) => ({ name: "test", chip: findChip(chip), clockHz });

const PRELUDE = `
  radix dec
put macro register, value
  banksel register
  movlw value
  movwf register
  endm
await macro register, bit
  banksel register
  btfss register, bit
  goto $-1
  endm
keep macro register, cell
  banksel register
  movf register, w
  movwf cell
  endm
`;

/**
 * Assembles a program in which ` | ` may stand for a new line. `put REG, k`, `await REG, BIT` and `keep REG, cell`
 * select the bank themselves, which takes two cycles.
 */
export function build(source, chip = "16f877") {
  const text = `#include <p${chip}.inc>\n${PRELUDE}\n ${source.replaceAll(" | ", "\n ")}\n end\n`;
  return assemble({ path: "test.asm", text }, { chip: findChip(chip) });
}

export function machineFor(source, { chip, clockHz, ...options } = {}) {
  return new Machine(boardOf(chip, clockHz), build(source, chip).image, options);
}

/** Runs a program, followed by a `goto $`, until it gets there. */
export function ran(source, { before, ...options } = {}) {
  const machine = machineFor(`${source}\n goto $`, options);
  before?.(machine);
  const reason = machine.run(50e6);
  if (reason !== "halted") throw new Error(`the program did not end: ${reason} at ${machine.pc}`);
  return machine;
}

export const peekAll = (machine, first, count) => Array.from({ length: count }, (_, at) => machine.peek(first + at));
export const warningKinds = (machine) => machine.warnings.map(({ kind }) => kind);

/** A list that fills with `[cycle, value]` as a register is written. */
export function writesTo(machine, where) {
  const writes = [];
  machine.onWrite(where, (value) => writes.push([machine.cycles, value]));
  return writes;
}

/** A list that fills with `[cycle, level]` as a pin changes. */
export function edgesOf(machine, pin) {
  const edges = [];
  machine.pins.watch(pin, (level, cycle) => edges.push([cycle, level]));
  return edges;
}

export const gaps = (events) => events.slice(1).map(([cycle], index) => cycle - events[index][0]);
