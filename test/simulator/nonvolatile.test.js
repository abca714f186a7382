import { describe, expect, test } from "vitest";
import { machineFor, peekAll, ran, warningKinds } from "./support.js";

const WRITE_CYCLES = 20000;
const UNLOCK = "movlw 0x55 | movwf EECON2 | movlw 0xaa | movwf EECON2 | bsf EECON1, WR";
const START_EEPROM = "put EEADR, 7 | put EEDATA, 42 | put EECON1, 1 << WREN";
const at = (address) => `put EEADR, ${address & 0xff} | put EEADRH, ${address >> 8}`;
const writeFlash = (address, word) =>
  `${at(address)} | put EEDATA, ${word & 0xff} | put EEDATH, ${word >> 8} | put EECON1, 0x84 | ${UNLOCK} | nop | nop`;
const writeBlock = (address) => [0, 1, 2, 3].map((offset) => writeFlash(address + offset, 0x3400 + offset)).join(" | ");
const wordsAt = (machine, address) => [0, 1, 2, 3].map((offset) => machine.word(address + offset));

describe("the EEPROM", () => {
  test("starts with the image's contents", () => {
    const machine = ran("org 0x2103 | de 9 | org 0 | put EEADR, 3 | put EECON1, 1 | keep EEDATA, 0x70");
    expect([machine.peek(0x70), machine.eeprom[4]]).toEqual([9, 0xff]);
  });

  test("takes 4 ms to write, while the program runs on", () => {
    const machine = machineFor(`${START_EEPROM} | ${UNLOCK} | btfsc EECON1, WR | goto $-1 | goto $`);
    machine.run(WRITE_CYCLES);
    expect(machine.eeprom[7]).toBe(0xff);
    expect(machine.run(WRITE_CYCLES + 25)).toBe("halted");
    expect([machine.eeprom[7], machine.peek("PIR2"), machine.image().get(0x2107)]).toEqual([42, 0x10, 42]);
  });

  test.each([
    ["an instruction inside the sequence", `${START_EEPROM} | ${UNLOCK.replace("bsf", "nop | bsf")}`],
    ["no WREN", `${START_EEPROM} | clrf EECON1 | ${UNLOCK}`],
  ])("is not written with %s", (_, program) => {
    const machine = ran(program);
    expect([machine.eeprom[7], machine.peek("EECON1") & 2, warningKinds(machine)]).toEqual([0xff, 0, ["self-write"]]);
  });

  test("notes a write that a reset cut short", () => {
    const machine = machineFor(`${START_EEPROM} | ${UNLOCK} | goto $`);
    machine.run(100);
    machine.reset();
    expect(machine.peek("EECON1") & 0x0f).toBe(0x08);
  });
});

describe("flash", () => {
  test("is read by a program, which passes over two words", () => {
    const machine = ran(`org 0x123 | dw 0x2abc | org 0 | ${at(0x123)} | put EECON1, 0x81
      goto $ | nop | keep EEDATA, 0x70 | keep EEDATH, 0x71`);
    expect([peekAll(machine, 0x70, 2), machine.cycles, warningKinds(machine)]).toEqual([
      [0xbc, 0x2a],
      22,
      ["self-write"],
    ]);
  });

  test("is written a word at a time on the 877, which stalls for each", () => {
    const machine = ran(`${writeFlash(0x401, 0x3407)} | call 0x401`);
    expect([machine.w, machine.cycles, machine.warnings]).toEqual([7, 27 + WRITE_CYCLES + 4, []]);
  });

  test("is written four words at a time on the 877A, which stalls once", () => {
    const machine = ran(writeBlock(0x400), { chip: "16f877a" });
    expect(wordsAt(machine, 0x400)).toEqual([0x3400, 0x3401, 0x3402, 0x3403]);
    expect([machine.cycles, machine.warnings]).toEqual([4 * 27 + WRITE_CYCLES, []]);
  });

  test("is left alone on the 877A until the last word of a block", () => {
    expect(ran(writeFlash(0x401, 1), { chip: "16f877a" }).word(0x401)).toBe(0x3fff);
  });

  test("loses the words of a block that were not loaded", () => {
    const machine = ran(`org 0x400 | dw 1, 2, 3, 4 | org 0 | ${writeFlash(0x403, 9)}`, { chip: "16f877a" });
    expect([wordsAt(machine, 0x400), warningKinds(machine)]).toEqual([[0x3fff, 0x3fff, 0x3fff, 9], ["self-write"]]);
  });

  test.each([
    ["16f877", "_WRT_ENABLE_OFF", 0x400, false],
    ["16f877", "_CP_HALF", 0x1000, false],
    ["16f877", "_CP_HALF", 0x0ffc, true],
    ["16f877a", "_WRT_1FOURTH", 0x7fc, false],
    ["16f877a", "_WRT_1FOURTH", 0x800, true],
  ])("on the %s with %s, at %i, is written: %s", (chip, setting, address, written) => {
    const machine = ran(`__config _WDT_OFF & ${setting} | ${writeBlock(address)}`, { chip });
    expect(machine.word(address)).toBe(written ? 0x3400 : 0x3fff);
  });
});
