import type { Chip } from "../../chip/chip.ts";
import { encode } from "../../chip/encoding.ts";
import { EEPROM_ADDRESS, type Image } from "../../image/image.ts";
import { assembleFirmware, firmwareSource } from "../firmware-source.ts";

/** Code that ends just below `start`, and fills the erased ones of some EEPROM cells before it goes on there. */
export function firstRun(eeprom: Image, slot: number, start: number, chip: Chip): { origin: number; words: number[] } {
  const cells = [...eeprom].sort(([a], [b]) => a - b);
  const lines = cells.flatMap(([address, byte], index) => [
    ...(cells[index - 1]?.[0] === address - 1 ? [] : [`movlw ${address - EEPROM_ADDRESS}`, "movwf EEADR"]),
    `movlw ${byte}`,
    "call default",
  ]);
  const macro = `defaults macro\n${[...lines, "endm"].map((line) => ` ${line}\n`).join("")}`;
  function at(origin: number): number[] {
    const constants = { ORIGIN: origin, SLOT: slot, GOTO_START: encode("goto", start) };
    const image = assembleFirmware(firmwareSource("tiny-first-run.asm", chip, constants, macro), chip);
    return [...image].sort(([a], [b]) => a - b).map(([, word]) => word);
  }
  const origin = start - at(0).length;
  return { origin, words: at(origin) };
}
