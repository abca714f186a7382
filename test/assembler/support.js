import { assemble } from "../../src/assembler/assemble.ts";
import { findChip } from "../../src/chip/chips.ts";

export const chip = findChip("16f877");

/** Assembles text as main.asm, beside the given files. */
export function assembleText(text, files = {}, options = {}) {
  const readInclude = (name) => (Object.hasOwn(files, name) ? { path: name, text: files[name] } : undefined);
  return assemble({ path: "main.asm", text }, { chip, readInclude, ...options });
}

export const wordsOf = (text, files) => [...assembleText(text, files).image.values()];

/** An image as lines that a failing test can show side by side. */
export const dump = (image) =>
  [...image].sort(([a], [b]) => a - b).map(([address, word]) => `${address.toString(16)}: ${word.toString(16)}`);

/** The error that a call throws. */
export function errorOf(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("it was not refused");
}
