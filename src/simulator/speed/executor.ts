import type { Clock } from "../core/clock.ts";
import type { Cpu } from "../core/cpu.ts";
import { LoopSkipper } from "./loop-skipper.ts";
import { Translator } from "./translator.ts";

/** Cycles between looks for a loop to skip. The gap doubles each time a look finds none. */
const SHORTEST_GAP = 64;
const LONGEST_GAP = 1 << 18;
/** The instructions that a look may take. A long gap pays for a long look, which finds longer loops. */
const SHORTEST_LOOK = 24;
const LONGEST_LOOK = 512;
/** The cycles that must be skipped to earn a look one more instruction. */
const CYCLES_PER_STEP = 8;
/** Cycles that are interpreted before hot code is looked for, so that a short run pays nothing for it. */
const WARM_UP = 200_000;

/** Chooses how instructions are run. Every way gives the same result to the cycle. */
export class Executor {
  private readonly clock: Clock;
  private readonly skipper: LoopSkipper;
  private translator: Translator | undefined;
  private interpreted = 0;
  private gap = SHORTEST_GAP;
  private nextLook = SHORTEST_GAP;
  private stepsLeft = SHORTEST_LOOK;

  constructor(private readonly cpu: Cpu) {
    this.clock = cpu.clock;
    this.skipper = new LoopSkipper(cpu);
  }

  /** To be called when flash has changed, or which accesses are trapped. */
  invalidate(): void {
    this.translator = undefined;
    this.interpreted = 0;
    this.clock.breakOff();
  }

  /** Runs instructions, up to the clock's deadline at most. */
  run(): void {
    const { clock, cpu } = this;
    if (clock.cycles >= this.nextLook) {
      this.lookForLoops();
      return;
    }
    clock.deadline = Math.min(clock.deadline, this.nextLook);
    if (this.translator) {
      this.translator.run();
      return;
    }
    const start = clock.cycles;
    while (clock.cycles < clock.deadline) cpu.step();
    this.interpreted += clock.cycles - start;
    if (this.interpreted > WARM_UP) this.translator = new Translator(cpu);
  }

  private lookForLoops(): void {
    const { clock, skipper } = this;
    skipper.forget();
    while (clock.cycles < clock.deadline) {
      const earned = Math.min(Math.floor(skipper.step() / CYCLES_PER_STEP), LONGEST_LOOK);
      if (earned >= SHORTEST_LOOK) this.gap = SHORTEST_GAP;
      this.stepsLeft = Math.min(this.stepsLeft + earned - 1, LONGEST_LOOK);
      if (this.stepsLeft > 0) continue;
      this.nextLook = clock.cycles + this.gap;
      this.stepsLeft = Math.max(SHORTEST_LOOK, (LONGEST_LOOK * this.gap) / LONGEST_GAP);
      this.gap = Math.min(this.gap * 2, LONGEST_GAP);
      return;
    }
  }
}
