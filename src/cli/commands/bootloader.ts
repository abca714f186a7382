import { describeBoard } from "../../bench/describe.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { writeHex } from "../../image/hex.ts";
import { ERASED_WORD } from "../../image/image.ts";
import { bootloaderImage } from "../../programmer/picpy/firmware.ts";
import { RESERVED_WORDS } from "../../programmer/picpy/protocol.ts";
import { writeWhole } from "../../project/files.ts";
import { resolveSettings } from "../../project/settings.ts";
import { EXIT } from "../exit.ts";
import type { CommonFlags } from "../options.ts";
import { printJson, say } from "../streams.ts";

interface BootloaderFlags extends CommonFlags {
  readonly output: string;
  readonly config?: string;
}

function parseConfig(text: string): number {
  const word = /^(0x)?[0-9a-f]{1,4}$/i.test(text) ? Number.parseInt(text, 16) : Infinity;
  if (word <= ERASED_WORD) return word;
  throw new PicpyError("usage", `'${text}' is not a configuration word`, { hint: "give 14 bits in hex, as in 0x3F76" });
}

export default async function bootloader(flags: BootloaderFlags): Promise<number> {
  const { board } = resolveSettings(flags);
  const config = flags.config === undefined ? undefined : parseConfig(flags.config);
  // The rate in picpy.toml is that of the project's program, so only the flag counts here.
  writeWhole(flags.output, writeHex(bootloaderImage(board, { baud: flags.baud, config })));
  const { chip, clockHz } = board;
  const start = chip.flashWords - RESERVED_WORDS;
  if (flags.json) await printJson({ status: "ok", files: [flags.output], chip: chip.name, clock: clockHz, start });
  else if (!flags.quiet) say(`${flags.output}: the bootloader for a ${describeBoard(board)}; it leaves ${start} words`);
  return EXIT.done;
}
