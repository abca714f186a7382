import { EEPROM_ADDRESS } from "../../image/image.ts";

/** Words at consecutive addresses, numbered as in an image. */
export interface Run {
  readonly address: number;
  readonly words: readonly number[];
}

export function cut({ address, words }: Run, span: number): Run[] {
  return Array.from({ length: Math.ceil(words.length / span) }, (_, index) => ({
    address: address + index * span,
    words: words.slice(index * span, (index + 1) * span),
  }));
}

/** Pieces of flash that follow each other as one run. */
export function joined(pieces: readonly Run[]): Run[] {
  const runs: { address: number; words: number[] }[] = [];
  for (const { address, words } of pieces) {
    const last = runs.at(-1);
    if (last && last.address + last.words.length === address && address < EEPROM_ADDRESS) last.words.push(...words);
    else runs.push({ address, words: [...words] });
  }
  return runs;
}
