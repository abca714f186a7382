import type { Board } from "../chip/chip.ts";
import { formatClock } from "../chip/clock.ts";

/** As in "PIC16F877A at 20 MHz". */
export function describeBoard({ chip, clockHz }: Pick<Board, "chip" | "clockHz">): string {
  return `PIC${chip.name.toUpperCase()} at ${formatClock(clockHz)}`;
}
