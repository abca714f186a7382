import { setTimeout as pause } from "node:timers/promises";
import type { PartState } from "../../chip/parts.ts";
import type { Machine } from "../../simulator/machine.ts";

export type FrameListener = (parts: Readonly<Record<string, PartState>>, seconds: number) => void;

const FRAME_SECONDS = 0.025;
/** A longer delay, as when the process was suspended, is not made up for by hurrying. */
const MOST_LAG_MS = 250;

/** Holds a machine to the wall clock, and shows its parts at each frame. */
export class RealTime {
  /** The cycle up to which the machine may run before `keepPace`. */
  frameEnd = 0;
  private startedAt = performance.now();

  constructor(
    private readonly machine: Machine,
    private readonly onFrame: FrameListener,
  ) {}

  async keepPace(): Promise<void> {
    const { machine } = this;
    if (machine.cycles < this.frameEnd) return;
    this.frameEnd = machine.cycles + machine.cyclesIn(FRAME_SECONDS);
    const aheadMs = this.startedAt + machine.seconds * 1000 - performance.now();
    if (aheadMs > 0) await pause(aheadMs);
    else if (aheadMs < -MOST_LAG_MS) this.startedAt -= aheadMs;
    this.onFrame(machine.parts.readAll(), machine.seconds);
  }
}
