// Words 0 to 3 lead to the bootloader, so a program's own first words run from a stub.
import { decode, encode, type Instruction } from "../../chip/encoding.ts";
import { INSTRUCTIONS } from "../../chip/instructions.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { ERASED_WORD } from "../../image/image.ts";
import { formatHex } from "../../image/numerals.ts";
import { STUB_WORDS, VECTOR_WORDS } from "./protocol.ts";

const PCL = 0x02;
const PCLATH = 0x0a;
const PAGE_WORDS = 0x800;
const PAGE_BIT = 3;

const isJump = (instruction?: Instruction) => instruction?.mnemonic === "goto" || instruction?.mnemonic === "call";
const skips = (instruction?: Instruction) => instruction !== undefined && INSTRUCTIONS[instruction.mnemonic].skips;

function refuse(cause: string): never {
  throw new PicpyError("hex", `this program cannot run under the bootloader: ${cause}`, {
    hint: "the bootloader moves words 0 to 3; start with a 'goto' to code at word 4 or later, and never jump below it",
  });
}

/** The page that a jump goes to: its own, unless the words just before it choose another. */
function pageOfJump(flash: readonly number[], address: number): number {
  let page = address < VECTOR_WORDS ? 0 : Math.floor(address / PAGE_WORDS);
  let literal = 0;
  for (const word of flash.slice(Math.max(address - 2, 0), address)) {
    const { mnemonic, operand, selector = 0 } = decode(word) ?? {};
    const bit = (1 << selector) >> PAGE_BIT;
    if (mnemonic === "movlw") literal = operand ?? 0;
    else if (operand !== PCLATH) continue;
    else if (mnemonic === "bsf") page |= bit;
    else if (mnemonic === "bcf") page &= ~bit;
    else if (mnemonic === "clrf") page = 0;
    else if (mnemonic === "movwf") page = literal >> PAGE_BIT;
  }
  return page;
}

/** Whether the first words can run on into word 4, and so are more than a jump to the program. */
function runsOn(first: readonly (Instruction | undefined)[]): boolean {
  return !first.some((instruction, index) => instruction?.mnemonic === "goto" && !skips(first[index - 1]));
}

/** A jump to word 0 is allowed where it means a restart, which then passes through the bootloader. */
function checkMovable(flash: readonly number[]): void {
  const first = flash.slice(0, VECTOR_WORDS).map(decode);
  const hasFile = (instruction: Instruction) => INSTRUCTIONS[instruction.mnemonic].form.startsWith("f");
  if (first.some((instruction) => instruction && hasFile(instruction) && instruction.operand === PCL)) {
    refuse("its first four words use PCL");
  }
  flash.forEach((word, address) => {
    const jump = decode(word);
    if (!jump || !isJump(jump) || jump.operand >= VECTOR_WORDS || pageOfJump(flash, address) !== 0) return;
    const restarts = jump.operand === 0 && address >= VECTOR_WORDS && !runsOn(first);
    if (!restarts) refuse(`the word at ${formatHex(address)} jumps to word ${jump.operand}`);
  });
}

/** `flash` is the program from word 0. One that picpy compiled is known to be movable. */
export function stubFor(flash: readonly number[], isTrusted: boolean): number[] {
  const program = [...flash];
  // A leading jump to one of the next three words only skips over those between.
  const leading = decode(program[0]);
  if (leading?.mnemonic === "goto" && leading.operand < VECTOR_WORDS) program.fill(encode("nop"), 0, leading.operand);
  if (!isTrusted) checkMovable(program);

  const words = program.slice(0, VECTOR_WORDS);
  const last = decode(words[VECTOR_WORDS - 1]);
  if (last && last.mnemonic === "call" && !skips(decode(words[VECTOR_WORDS - 2]))) {
    // The bootloader has left 4 on the stack, which is just what this call would push.
    words[VECTOR_WORDS - 1] = encode("goto", last.operand);
  } else if (program.length <= PAGE_WORDS) {
    words.push(encode("goto", VECTOR_WORDS), encode("goto", VECTOR_WORDS + 1));
  } else {
    // PCLATH may now choose another page, so the way to word 4 is that address on the stack.
    if (skips(last) && runsOn(words.map(decode))) refuse("its word 3 is a skip");
    words.push(encode("return"));
  }
  const stub = [encode("clrf", PCLATH), ...words];
  return Array.from({ length: STUB_WORDS }, (_, index) => stub[index] ?? ERASED_WORD);
}
