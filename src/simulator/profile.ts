import type { Symbols } from "../image/symbols.ts";

/** Where a run's cycles went, the dearest first. A function's cycles leave out those of the functions it calls. */
export interface Profile {
  /** Code that comes before the first named function has the name "". */
  readonly functions: readonly { readonly name: string; readonly cycles: number }[];
  readonly lines: readonly { readonly file: string; readonly line: number; readonly cycles: number }[];
}

/** Sums a machine's `profile` by function and by source line. */
export function summariseProfile(cyclesAt: Float64Array, symbols: Pick<Symbols, "functions" | "lines">): Profile {
  const functions = new Map<string, { name: string; cycles: number }>();
  const lines = new Map<string, { file: string; line: number; cycles: number }>();
  let name = "";
  for (const [address, cycles] of cyclesAt.entries()) {
    name = symbols.functions.get(address) ?? name;
    if (cycles === 0) continue;
    functions.set(name, { name, cycles: cycles + (functions.get(name)?.cycles ?? 0) });
    const place = symbols.lines.get(address);
    if (!place) continue;
    const key = `${place.line}:${place.file}`;
    lines.set(key, { file: place.file, line: place.line, cycles: cycles + (lines.get(key)?.cycles ?? 0) });
  }
  const dearestFirst = <Row extends { cycles: number }>(rows: Map<string, Row>) =>
    [...rows.values()].sort((a, b) => b.cycles - a.cycles);
  return { functions: dearestFirst(functions), lines: dearestFirst(lines) };
}
