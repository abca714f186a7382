// Under a bootloader the reset vector leads to the bootloader, so a program's own first words run from elsewhere.
import { PAGE_BIT, PAGE_WORDS, PCL, PCLATH } from "../chip/core.ts";
import { decode, encode, type Instruction } from "../chip/encoding.ts";
import { INSTRUCTIONS } from "../chip/instructions.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import { ERASED_WORD } from "../image/image.ts";
import { formatHex } from "../image/numerals.ts";
import { erasedWords, isErased, padded } from "./contents.ts";

/** The words before the interrupt vector. */
export const VECTOR_WORDS = 4;
export const STUB_WORDS = 8;

const LAST = VECTOR_WORDS - 1;
const PAGE_BITS = 0b11;

const isJump = (instruction?: Instruction) => instruction?.mnemonic === "goto" || instruction?.mnemonic === "call";
const skips = (instruction?: Instruction) => instruction !== undefined && INSTRUCTIONS[instruction.mnemonic].skips;
const uses = (register: number) => (instruction?: Instruction) =>
  instruction?.operand === register && INSTRUCTIONS[instruction.mnemonic].form.startsWith("f");

export function refuseToMove(cause: string): never {
  throw new PicpyError("hex", `this program cannot run under the bootloader: ${cause}`, {
    hint: "the bootloader moves words 0 to 3; start with a 'goto' to code at word 4 or later, and never jump below it",
  });
}

/** The page that PCLATH chooses after some words, where it chose `page` before them. */
export function pageAfter(words: readonly number[], page: number): number {
  let chosen = page;
  let literal = 0;
  for (const word of words) {
    const { mnemonic, operand, selector = 0 } = decode(word) ?? {};
    const bit = (1 << selector) >> PAGE_BIT;
    if (mnemonic === "movlw") literal = operand ?? 0;
    else if (operand !== PCLATH) continue;
    else if (mnemonic === "bsf") chosen |= bit;
    else if (mnemonic === "bcf") chosen &= ~bit;
    else if (mnemonic === "clrf") chosen = 0;
    else if (mnemonic === "movwf") chosen = literal >> PAGE_BIT;
  }
  return chosen & PAGE_BITS;
}

/** Where the word at an address jumps to, if it does: in its own page, unless the words just before choose another. */
export function targetOf(flash: readonly number[], address: number): number | undefined {
  const jump = decode(flash[address] ?? ERASED_WORD);
  if (!jump || !isJump(jump)) return undefined;
  const before = flash.slice(address < VECTOR_WORDS ? 0 : address - 2, address);
  return pageAfter(before, Math.floor(address / PAGE_WORDS)) * PAGE_WORDS + jump.operand;
}

/** The address of the `goto` that every way through the first words ends at. Without one they run on into word 4. */
export function leavingJump(flash: readonly number[]): number | undefined {
  const first = flash.slice(0, VECTOR_WORDS).map(decode);
  const index = first.findIndex((instruction, at) => instruction?.mnemonic === "goto" && !skips(first[at - 1]));
  return index < 0 ? undefined : index;
}

/** Whether a plain `goto` after these words of a program still goes to page 0. */
function keepsPage(words: readonly number[], flash: readonly number[]): boolean {
  const mayTurn = (instruction?: Instruction) => uses(PCLATH)(instruction) || instruction?.mnemonic === "call";
  return flash.length <= PAGE_WORDS || !words.map(decode).some(mayTurn);
}

/**
 * Refuses a program that needs its words below `moved` where they were. A jump to word 0 is allowed where it
 * means a restart, which then passes through the bootloader.
 */
export function checkMovable(flash: readonly number[], moved = VECTOR_WORDS): void {
  if (flash.slice(0, moved).map(decode).some(uses(PCL))) refuseToMove("its first four words use PCL");
  for (const address of flash.keys()) {
    const target = targetOf(flash, address);
    if (target === undefined || target >= moved) continue;
    const restarts = target === 0 && address >= VECTOR_WORDS && leavingJump(flash) !== undefined;
    if (!restarts) refuseToMove(`the word at ${formatHex(address)} jumps to word ${target}`);
  }
}

/** A leading jump to one of the next three words only skips over those between. */
function withoutLeadingJump(flash: readonly number[]): number[] {
  const leading = decode(flash[0]);
  const skipped = leading?.mnemonic === "goto" && leading.operand < VECTOR_WORDS ? leading.operand : 0;
  return [...flash].fill(encode("nop"), 0, skipped);
}

/** Goes on at word 4, or at word 5 after a skip. */
const WAY_ON = [encode("goto", VECTOR_WORDS), encode("goto", VECTOR_WORDS + 1)];

/**
 * Many programs start a routine just after their first `goto`, or in word 3. If it is entered below `moved`,
 * its words are copied to erased flash, and the jumps to them are sent there.
 */
export function withJumpsRedirected(flash: readonly number[], moved = VECTOR_WORDS): number[] {
  const first = Math.min((leavingJump(flash) ?? LAST) + 1, LAST);
  const jumpsIn = (words: readonly number[], end: number) =>
    [...words.keys()].filter((address) => {
      const target = targetOf(words, address) ?? end;
      return target >= first && target < end;
    });
  const length = 1 + VECTOR_WORDS - first + WAY_ON.length;
  const program = [...flash, ...erasedWords(2 * length)];
  const isFree = (at: number) =>
    at > VECTOR_WORDS + 1 && at + length < PAGE_WORDS && isErased(program.slice(at, at + length));
  const free = program.findIndex((_, at) => isFree(at));
  const isNeeded = jumpsIn(withoutLeadingJump(flash), moved).length > 0;
  const routine = flash.slice(first, VECTOR_WORDS);
  if (!isNeeded || free < 0 || !keepsPage(routine, flash) || routine.map(decode).some(uses(PCL))) return [...flash];

  for (const address of jumpsIn(flash, VECTOR_WORDS)) program[address] += free + 1 - first;
  // Code that runs through erased words passes over the copy.
  program.splice(free, length, encode("goto", free + length), ...program.slice(first, VECTOR_WORDS), ...WAY_ON);
  return program.slice(0, Math.max(flash.length, Math.ceil((free + length) / VECTOR_WORDS) * VECTOR_WORDS));
}

export interface Stub {
  readonly words: readonly number[];
  /** Whether it goes on through the address 4, which a call in word 3 must have left on the stack. */
  readonly usesStack: boolean;
}

/** Code for any address that does what a program's first four words do. One that picpy compiled is known to be movable. */
export function stubFor(flash: readonly number[], isTrusted: boolean): Stub {
  const program = withoutLeadingJump(flash);
  if (!isTrusted) checkMovable(program);

  const words = program.slice(0, VECTOR_WORDS);
  const last = decode(words[LAST]);
  const usesStack = !keepsPage(words, program) && leavingJump(words) === undefined;
  if (!usesStack) words.push(...WAY_ON);
  // The 4 on the stack is just what this call would push.
  else if (last?.mnemonic === "call" && !skips(decode(words[LAST - 1]))) words[LAST] = encode("goto", last.operand);
  else if (skips(last)) refuseToMove("its word 3 is a skip");
  else words.push(encode("return"));
  const stub = [encode("clrf", PCLATH), ...words];
  return { words: padded(stub, STUB_WORDS), usesStack };
}

/** The four words that a stub stands for. */
export function wordsOfStub(stub: readonly number[]): number[] {
  const words = stub.slice(1, 1 + VECTOR_WORDS);
  const last = decode(words[LAST]);
  if (stub[1 + VECTOR_WORDS] === ERASED_WORD && last?.mnemonic === "goto") words[LAST] = encode("call", last.operand);
  return words;
}
