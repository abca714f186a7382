import { expect } from "vitest";
import { CHIP_NAMES, findChip } from "../../src/chip/chips.ts";
import { installedHeader } from "../support/gpasm.js";
import { describeWith, testWith } from "../support/judges.js";

const equates = (text) => [...text.matchAll(/^(\w+)\s+EQU\s+H'(\w+)'/gm)].map(([, name, n]) => [name, parseInt(n, 16)]);

describeWith("gpasm").each(CHIP_NAMES)("the %s against gputils' header", (name) => {
  const chip = findChip(name);
  const test = testWith("gpasm");
  const header = installedHeader(name);

  test("has the same register and bit names", () => {
    const theirs = equates(header).filter(([symbol]) => !/^(_|[WF]$)/.test(symbol));
    expect(Object.fromEntries(chip.headerNames)).toEqual(Object.fromEntries(theirs));
  });

  test("has each bit in the same register, and implemented", () => {
    const sections = header.split(/^;(?:-----|=====)/m).filter((section) => /^ \w+ Bits/.test(section));
    const theirs = new Map(sections.map((section) => [section.split(" ")[1], Object.fromEntries(equates(section))]));
    for (const register of chip.registers.values()) {
      const ours = Object.entries(register.bits).filter(([bit]) => chip.headerNames.has(bit));
      expect(Object.fromEntries(ours), register.name).toEqual(theirs.get(register.name) ?? {});
      const named = ours.reduce((mask, [, bit]) => mask | (1 << bit), 0);
      if (named) expect(register.implemented, register.name).toBe(named);
    }
  });

  test("has the same configuration options", () => {
    const ours = chip.config.flatMap(({ mask, options }) =>
      options.flatMap(({ bits, symbols }) => symbols.map((symbol) => [symbol, (0x3fff & ~mask) | bits])),
    );
    const theirs = equates(header).filter(([symbol]) => /^_(?!CONFIG|DEVID|IDLOC)/.test(symbol));
    expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
  });

  test("has a register or RAM at every address that the header does not call bad", () => {
    const bad = [...header.matchAll(/__BADRAM\s+H'(\w+)'(?:-H'(\w+)')?/g)].map(([, first, last = first]) => ({
      first: parseInt(first, 16),
      last: parseInt(last, 16),
    }));
    const within = (spans, address) => spans.some(({ first, last }) => address >= first && address <= last);
    for (let address = 0; address < 0x200; address++) {
      const exists =
        chip.registerAt.has(address) || within(chip.banks, address) || within([chip.commonRam], address & 0x7f);
      expect(exists, address.toString(16)).toBe(!within(bad, address));
    }
  });
});
