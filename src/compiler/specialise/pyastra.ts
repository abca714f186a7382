// The Pyastra dialect. That all its variables are global is the business of the stack code.
import type { Context } from "./context.ts";
import { type Entry, int } from "./entries.ts";

export const PYASTRA_HANDLER = "on_interrupt";

/** The names that need no import, and the built-in that each is. */
export const PYASTRA_BUILTINS: ReadonlyMap<string, string> = new Map([
  ["xrange", "range"],
  ...["asm", "fbin", "halt", "sleep"].map((name): [string, string] => [name, `picpy.${name}`]),
]);

/** In Pyastra, every number that is computed or stored is an unsigned byte that wraps. */
export function inDialect(cx: Context, entry: Entry): Entry {
  const wraps = cx.dialect === "pyastra" && !cx.frame.module.library && entry.kind === "int";
  return wraps ? int(cx.arithmetic("and", entry.value, 255n)) : entry;
}
