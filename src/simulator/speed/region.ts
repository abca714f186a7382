import type { Cpu } from "../core/cpu.ts";
import { BANK, PC_MASK, STATUS } from "../core/layout.ts";
import { BANK_SHIFT, keyAt } from "./context.ts";
import { flagsCode, type InstructionCode, instructionCode, statusCode } from "./instruction-code.ts";

/**
 * Runs from one of its labels until it leaves its instructions or could pass the deadline. Returns false if the
 * interpreter must run the next instruction.
 */
export type Region = (label: number) => boolean;

/** A long block would leave many instructions to the interpreter before each deadline. */
const LONGEST_BLOCK = 24;
/** Keeps the count of cycles a small integer. */
const LONGEST_RUN = 1 << 29;

/** Writes a set of instructions as one JavaScript function: a loop around a switch with a case for each label. */
export class RegionWriter {
  /** The number of the label at each key where the region can be entered. */
  readonly labels = new Map<number, number>();
  private readonly instructions = new Map<number, InstructionCode>();
  private readonly written = new Set<number>();

  constructor(
    private readonly cpu: Cpu,
    keys: readonly number[],
    firstLabel: number,
  ) {
    for (const key of keys.toSorted((a, b) => (a & PC_MASK) - (b & PC_MASK) || a - b)) {
      const instruction = instructionCode(cpu, key);
      if (instruction) this.instructions.set(key, instruction);
    }
    // Where the interpreter or a return hands back, the bank and page are not known.
    const resumed = new Set<number>();
    for (const key of keys) {
      const instruction = this.instructions.get(key);
      if (instruction && !instruction.unless && typeof instruction.next === "number") continue;
      resumed.add((key + 1) & PC_MASK);
      if (!instruction) resumed.add((key + 2) & PC_MASK);
    }
    // A first writing finds the other labels.
    for (const key of this.instructions.keys()) if (resumed.has(key & PC_MASK)) this.labels.set(key, 0);
    for (const key of this.instructions.keys()) {
      if (!this.written.has(key)) this.labels.set(key, 0);
      if (this.labels.has(key)) this.block(key);
    }
    for (let known = 0; known < this.labels.size; ) {
      known = this.labels.size;
      for (const key of this.labels.keys()) this.block(key);
    }
    const ordered = [...this.instructions.keys()].filter((key) => this.labels.has(key));
    this.labels = new Map(ordered.map((key, index) => [key, firstLabel + index]));
  }

  /** `entries` gives the label at each key, in whichever region. */
  compile(entries: Int32Array): Region {
    const { cpu } = this;
    const keys = [...this.labels.keys()];
    const cases = keys.map((key, index) => `case ${this.labels.get(key)}:\n${this.block(key, keys[index + 1])}`);
    const source = `"use strict";
      return (at) => {
        let w = cpu.w, top = cpu.stackTop, depth = cpu.stackDepth, f = cells[${STATUS}], r = 0, a = 0, key = 0;
        let c = 0, dc = 0, z = 0, onwards = false;
        ${flagsCode("f")}
        const allowed = Math.min(Math.ceil(clock.deadline - clock.cycles), ${LONGEST_RUN}) | 0;
        let left = allowed;
        run: for (;;) switch (at) {
          ${cases.join("\n")}
          default: onwards = true; break run;
        }
        cells[${STATUS}] = ${statusCode(`((key >> ${BANK_SHIFT}) & ${BANK})`)};
        cpu.pc = key & ${PC_MASK}; cpu.w = w; cpu.stackTop = top; cpu.stackDepth = depth;
        if (left !== allowed) cpu.previous = -1;
        clock.cycles += allowed - left;
        return onwards;
      };`;
    const { cells, traps, layout } = cpu.memory;
    const { clock, stack, profile } = cpu;
    const scope = { cpu, clock, cells, traps, home: layout.home, stack, profile, entries };
    return new Function(...Object.keys(scope), source)(...Object.values(scope));
  }

  /** The instructions from a label up to the next label or jump. `following` is the label that is written next. */
  private block(first: number, following?: number): string {
    const lines: string[] = [];
    let spent = 0;
    let key: number | string = first;
    do {
      const instruction: InstructionCode | undefined = this.instructions.get(key);
      if (!instruction) break;
      lines.push(this.statement(key, instruction, spent));
      spent += instruction.cycles;
      const from: number = key;
      key = instruction.next;
      if (instruction.skips) {
        lines.push(this.conditional(from, spent++));
        key = keyAt(from, from + 2);
      } else if (instruction.cycles > 1) break;
    } while (typeof key === "number" && !this.labels.has(key) && spent < LONGEST_BLOCK);
    const end = key === following ? `left = (left - ${spent}) | 0;` : this.jump(key, spent);
    return [`if (left <= ${spent}) { key = ${first}; break run; }`, ...lines, end].join("\n");
  }

  private statement(key: number, { unless, code, cycles }: InstructionCode, spent: number): string {
    this.written.add(key);
    const guard = unless ? `if (${unless}) { left = (left - ${spent}) | 0; key = ${key}; break run; } ` : "";
    return guard + code + this.charge(key, cycles);
  }

  /** The instruction after a skip. If it takes one cycle, both ways take the same time. */
  private conditional(skip: number, spent: number): string {
    const key = keyAt(skip, skip + 1);
    const instruction = this.instructions.get(key);
    let code: string;
    if (!instruction || instruction.skips) code = this.jump(key, spent);
    else {
      code = this.statement(key, instruction, spent);
      const joins = instruction.next === keyAt(key, key + 1) && instruction.cycles === 1;
      if (!joins) code += this.jump(instruction.next, spent + instruction.cycles);
    }
    return `if (r !== 0) { ${code} } else {${this.charge(skip, 1)} }`;
  }

  private jump(target: number | string, spent: number): string {
    const count = ` left = (left - ${spent}) | 0;`;
    if (typeof target === "string") return `${count} key = ${target}; at = entries[key]; continue;`;
    if (!this.instructions.has(target)) return `${count} key = ${target}; onwards = true; break run;`;
    if (!this.labels.has(target)) this.labels.set(target, 0);
    return `${count} at = ${this.labels.get(target)}; continue;`;
  }

  private charge(key: number, cycles: number): string {
    return this.cpu.profile ? ` profile[${key & (this.cpu.flash.length - 1)}] += ${cycles};` : "";
  }
}
