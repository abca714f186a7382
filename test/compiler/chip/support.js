import { expect, test } from "vitest";
import { DEFAULT_BOARD } from "../../../src/chip/boards.ts";
import { Machine } from "../../../src/simulator/machine.ts";
import { compileProgram, runCompiled } from "../../support/firmware.js";
import { gpasm } from "../../support/gpasm.js";
import { testWith } from "../../support/judges.js";

const IMPORT = "from picpy import *";

/** The source has `from picpy import *` as its line 1, unless it is in a dialect. */
const compiled = (source, options) =>
  compileProgram(options?.dialect ? source : `${IMPORT}\n${source.replace(/^\n/, "")}`, options);

/** Declares a test of a compiled program, and another that gpasm makes the same image of its assembly. */
export function programTest(title, source, check, options) {
  let program;
  const once = () => (program ??= { ...compiled(source, options), board: options?.board ?? DEFAULT_BOARD });
  test(title, () => check(once()));
  testWith("gpasm")(`${title}: gpasm agrees`, () => expect(gpasm(once().emit.asm()).image).toEqual(once().image));
}

/** A check that the program ends, having printed this. */
export const prints = (output, input) => (program) => {
  const { machine, ...result } = runCompiled(program, { input, board: program.board, maxCycles: 5e6 });
  expect({ ...result, warnings: machine.warnings }).toMatchObject({ status: "ok", output, warnings: [] });
};

/** Rows of a source, whose last line is at fault, and a pattern for the message. */
export function refusals(rows, options) {
  test.each(rows)("refuses %j", (source, message) => {
    const line = source.split("\n").length + (options?.dialect ? 0 : 1);
    const refusal = {
      code: "source",
      message: expect.stringMatching(message),
      place: expect.objectContaining({ line }),
    };
    expect(() => compiled(source, options)).toThrow(expect.objectContaining(refusal));
  });
}

/** A machine at power-on, with these values in its registers for the program to read. */
export function machineWith({ board, image }, registers = {}) {
  const machine = new Machine(board, image, { seed: 1, warnUnwritten: false });
  for (const [name, value] of Object.entries(registers)) machine.poke(name, value);
  return machine;
}

/** A list that fills with what is written to a register. */
export function valuesOf(machine, register) {
  const values = [];
  machine.onWrite(register, (value) => values.push(value));
  return values;
}

export const count = (length, item = (index) => index) => Array.from({ length }, (_, index) => item(index));

/** A function of `words` instructions that no pass can shrink. */
export const padding = (name, words) => `def ${name}():\n    asm(" fill (nop), ${words}")\n`;
