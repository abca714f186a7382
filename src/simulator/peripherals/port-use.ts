// Which pins a read of a port is after, going by the instructions that follow it. Only warnings depend on this.
import type { Instruction } from "../../chip/encoding.ts";
import { decoded } from "../core/decoded.ts";
import { swapNibbles } from "../core/operand-use.ts";

const LOOK_AHEAD = 12;
const ENDS_RUN = /^(btfs|decfsz|incfsz|goto|call|ret)/;
const KEEPS_PLACES = /^(movf|comf|andwf|iorwf|xorwf)$/;

/** For each way to move bits, where a mask over its result lies in its operand. */
const SOURCE_OF: Partial<Record<string, (mask: number) => number>> = {
  movf: (mask) => mask,
  comf: (mask) => mask,
  swapf: swapNibbles,
  rrf: (mask) => (mask << 1) & 0xff,
  rlf: (mask) => mask >> 1,
};

function straightRun(wordAt: (offset: number) => number): Instruction[] {
  const run: Instruction[] = [];
  do run.push(decoded(wordAt(run.length)));
  while (run.length < LOOK_AHEAD && !ENDS_RUN.test(run[run.length - 1].mnemonic));
  return run;
}

/** As `PORTB ^= 1` and `PORTB = PORTB & 0xF0 | x` do, which only put an input's level into its own latch. */
function writesBack([read, ...rest]: readonly Instruction[]): boolean {
  if (!KEEPS_PLACES.test(read.mnemonic)) return false;
  if (read.selector === 1) return read.mnemonic !== "movf";
  const holders = new Set<number | "w">(["w"]);
  for (const { mnemonic, operand, selector } of rest) {
    if (mnemonic === "movlw") holders.delete("w");
    if (mnemonic !== "movwf" && !KEEPS_PLACES.test(mnemonic)) continue;
    const holds = (mnemonic !== "movwf" && holders.has(operand)) || (mnemonic.endsWith("wf") && holders.has("w"));
    const target = mnemonic === "movwf" || selector === 1 ? operand : "w";
    if (target === read.operand) return holds;
    if (holds) holders.add(target);
    else holders.delete(target);
  }
  return false;
}

/** Follows the value through moves and shifts, until some of its bits are picked out. */
function bitsPicked(run: readonly Instruction[]): number | undefined {
  let holder: number | "w" = run[0].operand;
  let sourceOf = (mask: number) => mask;
  let carried: number | undefined;
  let literal: number | undefined;
  for (const { mnemonic, operand, selector } of run) {
    const [before, move] = [sourceOf, SOURCE_OF[mnemonic]];
    if (mnemonic === "andwf" && operand === holder && literal !== undefined) return sourceOf(literal);
    literal = mnemonic === "movlw" && holder !== "w" ? operand : undefined;
    if (move && operand === holder) {
      carried = mnemonic === "rlf" ? before(0x80) : mnemonic === "rrf" ? before(1) : undefined;
      sourceOf = (mask) => before(move(mask));
      if (selector === 0) holder = "w";
    } else if (mnemonic === "movwf" && holder === "w") holder = operand;
    else if (mnemonic === "andlw" && holder === "w") return sourceOf(operand);
    else if (mnemonic === "rlf") return carried;
    else if (mnemonic !== "clrf" && literal === undefined) return undefined;
  }
  return undefined;
}

/** `wordAt(0)` is the instruction that reads. All pins, where it cannot be told. */
export function pinsWanted(wordAt: (offset: number) => number): number {
  const run = straightRun(wordAt);
  return writesBack(run) ? 0 : (bitsPicked(run) ?? 0xff);
}
