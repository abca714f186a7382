import { disassemble } from "../../assembler/disassemble.ts";
import { readHex } from "../../image/hex.ts";
import { readText } from "../../project/files.ts";
import { resolveSettings } from "../../project/settings.ts";
import { EXIT } from "../exit.ts";
import type { CommonFlags } from "../options.ts";
import { print, printJson } from "../streams.ts";

export default async function disasm(file: string, flags: CommonFlags): Promise<number> {
  const { chip } = resolveSettings(flags, file).board;
  const assembly = disassemble(readHex(readText(file, "hex").text, file), chip);
  await (flags.json ? printJson({ status: "ok", assembly }) : print(assembly));
  return EXIT.done;
}
