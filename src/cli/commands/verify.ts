import { verifyChip } from "../../bench/board/chip-tasks.ts";
import { programFile, resolveSettings } from "../../project/settings.ts";
import { onBoard, type PortFlags, showOutcome, withPort } from "../connection-options.ts";

export default async function verify(given: string | undefined, flags: PortFlags): Promise<number> {
  const file = programFile(given);
  const settings = await withPort(resolveSettings(flags, file), flags);
  return onBoard(flags, async (options) => {
    const { target, board, warnings } = await verifyChip(file, settings, { ...flags, ...options });
    return showOutcome({ target, chip: board.chip.name, warnings }, `verified; the chip holds ${file}`, flags);
  });
}
