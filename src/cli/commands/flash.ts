import { type FlashOptions, flash as flashBoard } from "../../bench/flash.ts";
import { programFile, resolveSettings } from "../../project/settings.ts";
import { consoleFor, showResult } from "../console.ts";
import { aimAt } from "../failure.ts";
import type { CommonFlags } from "../options.ts";
import { say } from "../streams.ts";

export default async function flash(given: string | undefined, flags: CommonFlags & FlashOptions): Promise<number> {
  const file = programFile(given);
  const settings = resolveSettings(flags, file);
  aimAt(settings.port);
  const hasPerson = process.stdin.isTTY && process.stderr.isTTY;
  const result = await flashBoard(file, settings, {
    ...flags,
    ...consoleFor(flags),
    onProgress: flags.quiet ? undefined : say,
    askForReset: hasPerson
      ? () => say(`${settings.port}: press the board's reset button (Ctrl-C gives up)`)
      : undefined,
  });
  return showResult(result, flags);
}
