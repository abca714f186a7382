import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DEFAULT_BOARD } from "../../src/chip/boards.ts";
import { Sources } from "../../src/compiler/specialise/sources.ts";
import { specialise } from "../../src/compiler/specialise/specialise.ts";

export const onDisk = (path) => (existsSync(path) ? { path, text: readFileSync(path, "utf8") } : undefined);

/** A source file's IR, before any pass. */
export function irOf(entry) {
  const findSource = (path) => onDisk(join(dirname(entry.path), path));
  const sources = new Sources(DEFAULT_BOARD.chip, { findSource });
  return specialise(sources.codeOf(entry), sources, { board: DEFAULT_BOARD, baud: 115200, checks: true });
}

export const irOfText = (text) => irOf({ path: "main.py", text });
