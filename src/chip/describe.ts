import type { Board, Chip } from "./chip.ts";
import { formatClock } from "./clock.ts";

export const describeChip = ({ name }: Chip) => `PIC${name.toUpperCase()}`;

/** As in "PIC16F877A at 20 MHz". */
export function describeBoard({ chip, clockHz }: Pick<Board, "chip" | "clockHz">): string {
  return `${describeChip(chip)} at ${formatClock(clockHz)}`;
}
