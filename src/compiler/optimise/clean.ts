import { routinesOf } from "../ir/graph.ts";
import type { Program } from "../ir/ir.ts";
import { removeDeadCode } from "./dead-code.ts";
import { simplify } from "./simplify.ts";
import { tidy } from "./tidy.ts";

/** Takes up what other passes have found, and clears away what they leave behind. */
export function cleanUp(program: Program): void {
  for (const routine of routinesOf(program)) {
    tidy(routine);
    simplify(routine);
  }
  removeDeadCode(program);
  for (const routine of routinesOf(program)) tidy(routine);
}
