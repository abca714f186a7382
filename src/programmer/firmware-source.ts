import runtime from "bundled:firmware-runtime";
import { assemble } from "../assembler/assemble.ts";
import type { Chip } from "../chip/chip.ts";
import type { Image } from "../image/image.ts";
import { formatHex } from "../image/numerals.ts";

/** A file of firmware-runtime/ as a whole source, which gpasm also takes. */
export function firmwareSource(
  file: string,
  chip: Chip,
  constants: Readonly<Record<string, number>>,
  macros = "",
): string {
  return [
    `        list    p=${chip.name}, r=dec`,
    `        #include <p${chip.name}.inc>`,
    ...Object.entries(constants).map(([name, value]) => `${name} equ ${formatHex(value)}`),
    macros + runtime[file],
  ].join("\n");
}

export function assembleFirmware(text: string, chip: Chip): Image {
  return assemble({ path: "firmware.asm", text }, { chip }).image;
}
