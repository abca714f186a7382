import type { Board } from "../chip/chip.ts";
import { bootloaderImage } from "../programmer/picpy/firmware.ts";
import { Machine } from "../simulator/machine.ts";

/** A simulated board that holds the picpy bootloader and nothing else. */
export function boardWithBootloader(board: Board): Machine {
  return new Machine(board, bootloaderImage(board), { warnUnwritten: false });
}
