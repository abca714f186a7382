import type { Mnemonic } from "../../chip/instructions.ts";

/**
 * JavaScript that computes the byte `r`, and the carries, from `w`, the operand `f` and the mask of the chosen bit.
 * `c` is 0 or 1, and DC is bit 4 of `dc`. Where the result goes and whether it sets Z is in the instruction table.
 */
type Operation = (bit: number) => string;

const sum = (other: string, carryIn: number) => () =>
  `r = f + ${other} + ${carryIn}; c = r >> 8; dc = f ^ ${other} ^ r; r &= 255;`;
const plain = (expression: string) => () => `r = ${expression};`;

const ADD = sum("w", 0);
const SUBTRACT = sum("(w ^ 255)", 1);
const DECREMENT = plain("(f - 1) & 255");
const INCREMENT = plain("(f + 1) & 255");

export const OPERATIONS: Readonly<Partial<Record<Mnemonic, Operation>>> = {
  addwf: ADD,
  addlw: ADD,
  subwf: SUBTRACT,
  sublw: SUBTRACT,
  andwf: plain("f & w"),
  andlw: plain("f & w"),
  iorwf: plain("f | w"),
  iorlw: plain("f | w"),
  xorwf: plain("f ^ w"),
  xorlw: plain("f ^ w"),
  clrf: plain("0"),
  clrw: plain("0"),
  comf: plain("f ^ 255"),
  decf: DECREMENT,
  decfsz: DECREMENT,
  incf: INCREMENT,
  incfsz: INCREMENT,
  movf: plain("f"),
  movlw: plain("f"),
  retlw: plain("f"),
  movwf: plain("w"),
  swapf: plain("((f << 4) | (f >> 4)) & 255"),
  rlf: () => "r = ((f << 1) | c) & 255; c = f >> 7;",
  rrf: () => "r = (f >> 1) | (c << 7); c = f & 1;",
  bcf: (bit) => `r = f & ${0xff ^ bit};`,
  bsf: (bit) => `r = f | ${bit};`,
  // A bit test is an operation whose result is thrown away. Every skip is taken when `r` is 0.
  btfsc: (bit) => `r = f & ${bit};`,
  btfss: (bit) => `r = ~f & ${bit};`,
};
