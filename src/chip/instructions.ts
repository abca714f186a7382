export type Flag = "C" | "DC" | "Z";

/**
 * How operands are encoded: a file register with a destination (`fd`), alone (`f`) or with a bit (`fb`),
 * an 8-bit literal (`k`), an 11-bit address (`a`), or nothing.
 */
export type Form = "fd" | "f" | "fb" | "k" | "a" | "none";

export interface InstructionFacts {
  readonly form: Form;
  readonly opcode: number;
  /** The bits that identify the instruction; the rest are operands or ignored. */
  readonly mask: number;
  /** A taken skip, or a write to PCL, adds one. */
  readonly cycles: number;
  readonly readsW: boolean;
  /** Whether W is written whatever the destination bit says. */
  readonly writesW: boolean;
  readonly readsFile: boolean;
  /** Whether the file register is written whatever the destination bit says. */
  readonly writesFile: boolean;
  readonly readsCarry: boolean;
  readonly writesFlags: readonly Flag[];
  readonly skips: boolean;
}

/** `effects` lists: r/w reads/writes W, F/S fetches/stores the file register, c reads carry, ? may skip. */
function row(form: Form, opcode: number, mask: number, effects: string, writesFlags: Flag[] = [], cycles = 1) {
  const facts: InstructionFacts = {
    form,
    opcode,
    mask,
    cycles,
    readsW: effects.includes("r"),
    writesW: effects.includes("w"),
    readsFile: effects.includes("F"),
    writesFile: effects.includes("S"),
    readsCarry: effects.includes("c"),
    writesFlags,
    skips: effects.includes("?"),
  };
  return facts;
}

/** The 35 mid-range instructions. */
export const INSTRUCTIONS = {
  addwf: row("fd", 0x0700, 0x3f00, "rF", ["C", "DC", "Z"]),
  andwf: row("fd", 0x0500, 0x3f00, "rF", ["Z"]),
  clrf: row("f", 0x0180, 0x3f80, "S", ["Z"]),
  clrw: row("none", 0x0103, 0x3f80, "w", ["Z"]),
  comf: row("fd", 0x0900, 0x3f00, "F", ["Z"]),
  decf: row("fd", 0x0300, 0x3f00, "F", ["Z"]),
  decfsz: row("fd", 0x0b00, 0x3f00, "F?"),
  incf: row("fd", 0x0a00, 0x3f00, "F", ["Z"]),
  incfsz: row("fd", 0x0f00, 0x3f00, "F?"),
  iorwf: row("fd", 0x0400, 0x3f00, "rF", ["Z"]),
  movf: row("fd", 0x0800, 0x3f00, "F", ["Z"]),
  movwf: row("f", 0x0080, 0x3f80, "rS"),
  nop: row("none", 0x0000, 0x3f9f, ""),
  rlf: row("fd", 0x0d00, 0x3f00, "Fc", ["C"]),
  rrf: row("fd", 0x0c00, 0x3f00, "Fc", ["C"]),
  subwf: row("fd", 0x0200, 0x3f00, "rF", ["C", "DC", "Z"]),
  swapf: row("fd", 0x0e00, 0x3f00, "F"),
  xorwf: row("fd", 0x0600, 0x3f00, "rF", ["Z"]),
  bcf: row("fb", 0x1000, 0x3c00, "FS"),
  bsf: row("fb", 0x1400, 0x3c00, "FS"),
  btfsc: row("fb", 0x1800, 0x3c00, "F?"),
  btfss: row("fb", 0x1c00, 0x3c00, "F?"),
  addlw: row("k", 0x3e00, 0x3e00, "rw", ["C", "DC", "Z"]),
  andlw: row("k", 0x3900, 0x3f00, "rw", ["Z"]),
  call: row("a", 0x2000, 0x3800, "", [], 2),
  clrwdt: row("none", 0x0064, 0x3fff, ""),
  goto: row("a", 0x2800, 0x3800, "", [], 2),
  iorlw: row("k", 0x3800, 0x3f00, "rw", ["Z"]),
  movlw: row("k", 0x3000, 0x3c00, "w"),
  retfie: row("none", 0x0009, 0x3fff, "", [], 2),
  retlw: row("k", 0x3400, 0x3c00, "w", [], 2),
  return: row("none", 0x0008, 0x3fff, "", [], 2),
  sleep: row("none", 0x0063, 0x3fff, ""),
  sublw: row("k", 0x3c00, 0x3e00, "rw", ["C", "DC", "Z"]),
  xorlw: row("k", 0x3a00, 0x3f00, "rw", ["Z"]),
} as const;

export type Mnemonic = keyof typeof INSTRUCTIONS;
