import { type FlashOptions, flash as flashBoard } from "../../bench/board/flash.ts";
import { programFile, resolveSettings } from "../../project/settings.ts";
import { onBoard, type PortFlags, withPort } from "../connection-options.ts";
import { consoleFor, showResult } from "../console.ts";

export default async function flash(given: string | undefined, flags: PortFlags & FlashOptions): Promise<number> {
  const file = programFile(given);
  const settings = await withPort(resolveSettings(flags, file), flags);
  return onBoard(flags, async (options) => {
    return showResult(await flashBoard(file, settings, { ...flags, ...consoleFor(flags), ...options }), flags);
  });
}
