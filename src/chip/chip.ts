/** An inclusive range of addresses. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

export interface Register {
  readonly name: string;
  /** Every 9-bit address at which it is seen, its home first. */
  readonly addresses: readonly number[];
  /** Bit numbers by name, with every spelling. */
  readonly bits: Readonly<Record<string, number>>;
}

export interface Chip {
  /** As in "16f877a". */
  readonly name: string;
  readonly deviceId: number;
  readonly flashWords: number;
  readonly eepromBytes: number;
  /** Words that one self-write programs at once. */
  readonly writeBlock: number;
  /** General-purpose RAM that belongs to one bank, lowest bank first. */
  readonly banks: readonly Span[];
  /** RAM that is seen from every bank, at its bank 0 addresses. */
  readonly commonRam: Span;
  readonly registers: ReadonlyMap<string, Register>;
  /** The bit names of all registers. */
  readonly bits: ReadonlyMap<string, number>;
}

export interface Board {
  readonly name: string;
  readonly chip: Chip;
  readonly clockHz: number;
}
