import { BOARD_NAMES, findBoard } from "../../chip/boards.ts";
import { CHIP_NAMES } from "../../chip/chips.ts";
import { formatClock } from "../../chip/clock.ts";
import { EXIT } from "../exit.ts";
import type { CommonFlags } from "../options.ts";
import { print, printJson, table } from "../streams.ts";

export default async function boards(flags: CommonFlags): Promise<number> {
  const all = BOARD_NAMES.map(findBoard).map(({ name, chip, clockHz, description = "" }) => {
    return { name, chip: chip.name, clock: clockHz, description };
  });
  const rows = all.map(({ name, chip, clock, description }) => [name, chip, formatClock(clock), description]);
  if (flags.json) await printJson({ status: "ok", boards: all, chips: CHIP_NAMES });
  else await print(`${table([["board", "chip", "clock", ""], ...rows])}\n\nchips: ${CHIP_NAMES.join(", ")}\n`);
  return EXIT.done;
}
