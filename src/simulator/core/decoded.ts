import { decode, type Instruction, WORD_MASK } from "../../chip/encoding.ts";

const NOP: Instruction = { mnemonic: "nop", operand: 0, selector: 0 };
const instructions: (Instruction | undefined)[] = new Array(WORD_MASK + 1);

/** Decodes each word once. One that is no instruction does nothing. */
export function decoded(word: number): Instruction {
  instructions[word] ??= decode(word) ?? NOP;
  return instructions[word];
}

/** The register that a word loads from W, if it is the `option` or `tris` that this core inherited. */
export const LEGACY_TARGETS: ReadonlyMap<number, number> = new Map([
  [0x62, 0x81],
  [0x65, 0x85],
  [0x66, 0x86],
  [0x67, 0x87],
]);
