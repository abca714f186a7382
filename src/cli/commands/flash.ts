import { type FlashOptions, flash as flashBoard } from "../../bench/flash.ts";
import { resolveSettings } from "../../project/settings.ts";
import { consoleFor, showResult } from "../console.ts";
import { aimAt } from "../failure.ts";
import type { CommonFlags } from "../options.ts";
import { say } from "../streams.ts";

export default async function flash(file: string, flags: CommonFlags & FlashOptions): Promise<number> {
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
