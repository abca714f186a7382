import { INSTRUCTIONS } from "../../chip/instructions.ts";
import type { Cpu } from "../core/cpu.ts";
import { decoded } from "../core/decoded.ts";
import { ADDRESSES, INDF, STACK_LEVELS, STATUS } from "../core/layout.ts";

/** One instruction that has run. `cell` is its operand, or above ADDRESSES the stack level that it pushed to. */
interface Step {
  pc: number;
  cycles: number;
  cell: number;
  before: number;
  clearsWatchdog: boolean;
}

/** The state in which the program last came to a jump or a counting instruction. */
interface Visit {
  readonly pc: number;
  readonly step: number;
  readonly cycles: number;
  readonly registers: number;
}

const MOST_STEPS = 512;
const NO_COUNTER = -1;

/**
 * Runs instructions while it keeps a record of them. When a pass through a loop has left the chip as it found it,
 * or has only counted one byte that it used for nothing else, every later pass must do the same until that counter
 * ends or an alarm rings. Those passes are not run. Nests go from the inside out, since a whole inner loop leaves
 * its counter as it found it.
 */
export class LoopSkipper {
  /** Reused from one record to the next; the first `length` count. */
  private readonly steps: Step[] = [];
  private length = 0;
  private visits: Visit[] = [];
  private readonly seenIn = new Float64Array(ADDRESSES + STACK_LEVELS);
  private comparisons = 0;

  constructor(private readonly cpu: Cpu) {}

  /** To be called when anything but `step` may have changed the chip. */
  forget(): void {
    this.length = 0;
    if (this.visits.length > 0) this.visits = [];
  }

  /** Runs one instruction, or skips passes of a loop and returns the cycles that they would have taken. */
  step(): number {
    const { cpu } = this;
    const { pc } = cpu;
    const word = cpu.wordAt(pc);
    const { mnemonic, selector } = decoded(word);
    const { form } = INSTRUCTIONS[mnemonic];
    let cell = form === "fd" || form === "fb" || form === "f" ? cpu.operandOf(word) : INDF;
    if (mnemonic === "call") cell = ADDRESSES + cpu.stackTop;
    if (cell === STATUS) cell = INDF;

    const counts = (mnemonic === "decfsz" || mnemonic === "incfsz") && selector === 1;
    if (counts || mnemonic === "goto") {
      const skipped = this.visit(counts ? cell : NO_COUNTER, mnemonic === "incfsz" ? 1 : -1);
      if (skipped > 0) return skipped;
    }

    this.steps[this.length] ??= { pc, cycles: 0, cell, before: 0, clearsWatchdog: false };
    const step = this.steps[this.length++];
    step.pc = pc;
    step.cell = cell;
    step.before = this.contentsOf(cell);
    step.clearsWatchdog = mnemonic === "clrwdt";
    const start = cpu.clock.cycles;
    cpu.memory.disturbed = false;
    cpu.step();
    step.cycles = cpu.clock.cycles - start;
    if (cpu.memory.disturbed || this.length === MOST_STEPS) this.forget();
    return 0;
  }

  private visit(counter: number, direction: number): number {
    const { cpu, visits } = this;
    const registers = cpu.w | (cpu.memory.cells[STATUS] << 8) | (cpu.stackTop << 16) | (cpu.stackDepth << 20);
    let index = visits.length - 1;
    while (index >= 0 && visits[index].pc !== cpu.pc) index--;
    if (index >= 0 && visits[index].registers === registers) {
      const skipped = this.skip(visits[index], counter, direction);
      if (skipped > 0) {
        visits.length = index;
        return skipped;
      }
    }
    visits.push({ pc: cpu.pc, step: this.length, cycles: cpu.clock.cycles, registers });
    return 0;
  }

  private skip(last: Visit, counter: number, direction: number): number {
    const { cpu, steps } = this;
    const { cells, layout } = cpu.memory;
    const period = cpu.clock.cycles - last.cycles;
    let passes = Math.floor((cpu.clock.deadline - cpu.clock.cycles) / period);
    if (counter !== NO_COUNTER) {
      // A counter at 0 has just ended its loop, so the pass on record is not the one that comes next.
      if (!layout.isRam[counter] || cells[counter] === 0 || steps[last.step].cell !== counter) return 0;
      passes = Math.min(passes, direction > 0 ? 0xff - cells[counter] : cells[counter] - 1);
    }
    if (passes < 1 || !this.changedOnly(counter, last.step)) return 0;
    // A last pass is really run, so that the watchdog is cleared at the right time.
    if (this.clearsWatchdog(last.step) && --passes === 0) return 0;

    if (counter !== NO_COUNTER) cells[counter] += passes * direction;
    for (let index = last.step; index < this.length; index++) {
      cpu.spend(steps[index].cycles * passes, steps[index].pc);
      steps[index].cycles *= passes + 1;
    }
    return period * passes;
  }

  /** Whether the steps from `first` left every cell as it was, but for a counter that only the first one used. */
  private changedOnly(counter: number, first: number): boolean {
    this.comparisons++;
    for (let index = counter === NO_COUNTER ? first : first + 1; index < this.length; index++) {
      const { cell, before } = this.steps[index];
      if (this.seenIn[cell] === this.comparisons) continue;
      if (cell === counter || this.contentsOf(cell) !== before) return false;
      this.seenIn[cell] = this.comparisons;
    }
    return true;
  }

  private clearsWatchdog(first: number): boolean {
    for (let index = first; index < this.length; index++) if (this.steps[index].clearsWatchdog) return true;
    return false;
  }

  private contentsOf(cell: number): number {
    return cell < ADDRESSES ? this.cpu.memory.cells[cell] : this.cpu.stack[cell - ADDRESSES];
  }
}
