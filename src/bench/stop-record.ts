import type { Machine } from "../simulator/machine.ts";
import type { Ending } from "../wire/decoder.ts";
import { readStopRecord } from "../wire/marks.ts";
import type { Program } from "./program.ts";

const GOTO = 0x2800;
const IN_PAGE = 0x7ff;

/** How a simulated program that sends no frames has stopped, if it has. */
export function recordedEnding(
  machine: Machine,
  { mark, symbols }: Program,
): (Ending & { inFile?: string }) | undefined {
  const { pc } = machine;
  if (!mark || machine.word(pc) !== (GOTO | (pc & IN_PAGE))) return undefined;
  const ending = readStopRecord(machine.word(pc + 1), machine.word(pc + 2));
  if (ending?.kind !== "raise") return ending;
  return { ...ending, message: symbols.messages.get(pc), inFile: symbols.lines.get(pc)?.file };
}
