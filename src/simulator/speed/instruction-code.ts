import type { Instruction } from "../../chip/encoding.ts";
import { INSTRUCTIONS, type Mnemonic } from "../../chip/instructions.ts";
import { ERASED_WORD } from "../../image/image.ts";
import type { Cpu } from "../core/cpu.ts";
import { decoded, LEGACY_TARGETS } from "../core/decoded.ts";
import { BANK, C, FSR, IRP, PAGE, PC_MASK, PCL, PCLATH, PD, STACK_LEVELS, STATUS, TO, Z } from "../core/layout.ts";
import { ON_READ, ON_WRITE } from "../core/memory.ts";
import { BANK_BITS, BANK_SHIFT, keyAt, PAGE_BITS, PAGE_SHIFT } from "./context.ts";
import { OPERATIONS } from "./operations.ts";

/** One instruction as JavaScript. */
export interface InstructionCode {
  /** If this holds at run time, the interpreter must run the instruction in its place. */
  readonly unless?: string;
  readonly code: string;
  /** Without the one that a skip adds. */
  readonly cycles: number;
  /** Whether the next instruction is skipped if `r` is 0. */
  readonly skips?: boolean;
  /** The key of what runs next, or an expression for it. */
  readonly next: number | string;
}

const INTERPRETED: readonly Mnemonic[] = ["clrwdt", "retfie", "sleep"];

/** STATUS, whose flags are held in variables. Z is set when `z` is 0. */
export const statusCode = (bank: string | number) =>
  `(cells[${STATUS}] & ${IRP | TO | PD}) | ${bank} | c | ((dc >> 3) & 2) | (z === 0 ? ${Z} : 0)`;
export const flagsCode = (status: string) => `c = ${status} & ${C}; dc = ${status} << 3; z = ~${status} & ${Z};`;

/** Undefined for an instruction that only the interpreter can run, such as one that a peripheral must see. */
export function instructionCode(cpu: Cpu, key: number): InstructionCode | undefined {
  const word = cpu.wordAt(key & PC_MASK);
  const instruction = decoded(word);
  const { mnemonic, operand } = instruction;
  const { form, cycles } = INSTRUCTIONS[mnemonic];
  if (INTERPRETED.includes(mnemonic) || LEGACY_TARGETS.has(word) || word === ERASED_WORD) return undefined;
  if (form === "f" || form === "fd" || form === "fb") return fileCode(cpu, key, instruction);

  const next = keyAt(key, key + 1);
  const target = keyAt(key, ((key & PAGE_BITS) >> (PAGE_SHIFT - 8)) | operand);
  if (mnemonic === "goto") return target === key ? undefined : { code: "", cycles, next: target };
  if (mnemonic === "call") {
    const push = `stack[top] = ${next & PC_MASK}; top = (top + 1) & ${STACK_LEVELS - 1}; depth++;`;
    return { unless: `depth === ${STACK_LEVELS}`, code: push, cycles, next: target };
  }
  const code = mnemonic in OPERATIONS ? `f = ${operand}; ${resultCode(instruction)} w = r;` : "";
  if (mnemonic !== "return" && mnemonic !== "retlw") return { code, cycles, next };
  const pop = `top = (top - 1) & ${STACK_LEVELS - 1}; depth--;`;
  return { unless: "depth === 0", code: code + pop, cycles, next: `${keyAt(key, 0)} | stack[top]` };
}

function resultCode({ mnemonic, selector }: Instruction): string {
  return `${OPERATIONS[mnemonic]?.(1 << selector)}${INSTRUCTIONS[mnemonic].writesFlags.includes("Z") ? " z = r;" : ""}`;
}

function fileCode(cpu: Cpu, key: number, instruction: Instruction): InstructionCode | undefined {
  const { layout, traps, unwritten } = cpu.memory;
  const { mnemonic, operand, selector } = instruction;
  const { form, readsFile, writesFile, skips } = INSTRUCTIONS[mnemonic];
  const stores = writesFile || (form === "fd" && selector === 1);
  const next = keyAt(key, key + 1);
  const compute = (from: string) => `${readsFile ? `f = ${from}; ` : ""}${resultCode(instruction)}`;
  const complete = (from: string, store: string) => ({
    code: compute(from) + (stores ? store : form === "fd" ? " w = r;" : ""),
    cycles: 1,
    skips,
    next,
  });

  if (operand === 0) {
    const unless = `traps[a = home[((cells[${STATUS}] & ${IRP}) << 1) | cells[${FSR}]]] !== 0`;
    return { unless, ...complete("cells[a]", " cells[a] = r;") };
  }
  const address = layout.home[((key & BANK_BITS) >> (BANK_SHIFT - 2)) | operand];
  const hooked = traps[address] & ((readsFile ? ON_READ : 0) | (stores ? ON_WRITE : 0));
  if (hooked || unwritten[address] & (form === "fb" ? 1 << selector : 0xff)) return undefined;

  const cell = `cells[${address}]`;
  const writable = layout.writable[address];
  const store = ` ${cell} = ${writable === 0xff ? "r" : `(${cell} & ${0xff ^ writable}) | (r & ${writable})`};`;
  const bank = (key & BANK_BITS) >> BANK_SHIFT;
  const from = address === STATUS ? `(${statusCode(bank)})` : address === PCL ? `${next & 0xff}` : cell;
  if (address === STATUS && form === "fb" && 1 << selector <= Z) return flagCode(instruction, next);
  if (!stores || (address !== STATUS && address !== PCL && address !== PCLATH)) return complete(from, store);
  if (skips) return undefined;

  if (address === PCL) {
    return { code: compute(from), cycles: 2, next: `${keyAt(key, 0)} | (cells[${PCLATH}] << 8) | r` };
  }
  const setsFlags = address === STATUS && INSTRUCTIONS[mnemonic].writesFlags.length === 0 && form !== "fb";
  const code = compute(from) + store + (setsFlags ? flagsCode("r") : "");
  const [bits, shift] = address === STATUS ? [BANK, BANK_SHIFT] : [PAGE, PAGE_SHIFT];
  const elsewhere = next & ~(bits << shift);
  const chosen = ((1 << selector) & bits) << shift;
  if (mnemonic === "clrf") return { code, cycles: 1, next: elsewhere };
  if (form === "fb") return { code, cycles: 1, next: mnemonic === "bsf" ? next | chosen : next & ~chosen };
  return { code, cycles: 1, next: `${elsewhere} | ((r & ${bits}) << ${shift})` };
}

/** How to test, clear and set C, DC and Z. */
const FLAG_CODE = [
  { isSet: "c", isClear: "c ^ 1", bcf: "c = 0;", bsf: "c = 1;" },
  { isSet: "dc & 16", isClear: "~dc & 16", bcf: "dc = 0;", bsf: "dc = 16;" },
  { isSet: "z === 0 ? 1 : 0", isClear: "z", bcf: "z = 1;", bsf: "z = 0;" },
];

function flagCode({ mnemonic, selector }: Instruction, next: number): InstructionCode {
  const flag = FLAG_CODE[selector];
  if (mnemonic === "bcf" || mnemonic === "bsf") return { code: flag[mnemonic], cycles: 1, next };
  return { code: `r = ${mnemonic === "btfsc" ? flag.isSet : flag.isClear};`, cycles: 1, skips: true, next };
}
