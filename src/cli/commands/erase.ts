import { eraseChip } from "../../bench/board/chip-tasks.ts";
import { resolveSettings } from "../../project/settings.ts";
import { onBoard, type PortFlags, showOutcome, withPort } from "../connection-options.ts";

export default async function erase(flags: PortFlags & { readonly keepEeprom?: boolean }): Promise<number> {
  const settings = await withPort(resolveSettings(flags), flags);
  return onBoard(flags, async (options) => {
    const { target, board, warnings } = await eraseChip(settings, options, flags.keepEeprom === true);
    return showOutcome(
      { target, chip: board.chip.name, warnings },
      flags.keepEeprom ? "erased, but for the EEPROM" : "erased",
      flags,
    );
  });
}
