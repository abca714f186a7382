// What a build says about itself: its symbols, its map, and what takes the room when it does not fit.
import { PicpyError } from "../diagnostics/errors.ts";
import type { Symbols, ValueLayout } from "../image/symbols.ts";
import { routinesOf } from "./ir/graph.ts";
import { hasMemory, hasVariable, type Program, type Readable, RUNTIME_FOLDER, type Value } from "./ir/ir.ts";
import { isEmpty, type Range, showRange, union } from "./ir/range.ts";
import type { Line } from "./pic14/link/lines.ts";
import { hex, type Names } from "./pic14/link/text.ts";
import type { Lowering } from "./pic14/lower/lower.ts";
import { addressOf, STACK_LEVELS, type Unit } from "./pic14/machine.ts";

const MOST_NAMED = 5;

function layoutOf(readable: Readable, lowering: Lowering): ValueLayout {
  if (readable.kind === "constant") return readable;
  if (readable.kind === "list") return { kind: "list", items: readable.items.map((item) => layoutOf(item, lowering)) };
  if (readable.kind !== "memory") {
    const addresses = lowering.globals.filesOf(readable).map(addressOf);
    return { kind: readable.kind, addresses, signed: readable.variable.content.range.lo < 0n };
  }
  const { memory, item: kind } = readable;
  const addresses = lowering.globals.filesOf(readable).map(addressOf);
  const itemBytes = addresses.length / memory.length;
  const signed = memory.content.range.lo < 0n;
  return {
    kind: "list",
    items: Array.from({ length: memory.length }, (_, i) => ({
      kind,
      signed,
      addresses: addresses.slice(i * itemBytes, (i + 1) * itemBytes),
    })),
  };
}

/** The function or routine that a word was compiled from, wherever it has ended up. */
function ownerOf({ op, isFixed, entersTable, origin: { scope, file } }: Line): string {
  if (entersTable || (op === "retlw" && isFixed)) return "tables";
  return (
    scope ?? (file.startsWith(RUNTIME_FOLDER) ? file.slice(RUNTIME_FOLDER.length, file.lastIndexOf(".")) : "<module>")
  );
}

export function symbolsOf(
  program: Program,
  lowering: Lowering,
  lines: readonly Line[],
  files: readonly string[],
): Symbols {
  const owners = lines.map(ownerOf);
  const starts = [...owners.entries()].filter(([address, owner]) => owner !== owners[address - 1]);
  return {
    files,
    lines: new Map(lines.map(({ origin: { file, line } }, address) => [address, { file, line }])),
    functions: new Map(starts),
    variables: new Map([...program.readable].map(([name, readable]) => [name, layoutOf(readable, lowering)])),
    messages: new Map(
      lines.flatMap(({ message }, address): [number, string][] => (message ? [[address, message]] : [])),
    ),
  };
}

export function ramUsed({ slots }: Unit): number {
  return new Set(
    slots
      .filter((slot) => slot.kind === "array" || !slot.isUnused)
      .flatMap((slot) => (slot.kind === "byte" ? slot.address : slot.size > 0 ? slot.addresses : [])),
  ).size;
}

function wordsByFunction(lines: readonly Line[]): { name: string; words: number; line: Line }[] {
  const totals = new Map<string, { name: string; words: number; line: Line }>();
  for (const line of lines) {
    const name = ownerOf(line);
    const total = totals.get(name) ?? { name, words: 0, line };
    total.words++;
    totals.set(name, total);
  }
  return [...totals.values()].sort((a, b) => b.words - a.words);
}

export function refuseFlash(program: Program, lines: readonly Line[], limit: number): never {
  const largest = wordsByFunction(lines).slice(0, MOST_NAMED);
  const place =
    largest.find(({ line }) => !line.origin.file.startsWith(RUNTIME_FOLDER))?.line.origin ?? program.main.origin;
  throw new PicpyError("source", `the program needs ${lines.length} words of flash, and there are ${limit}`, {
    place,
    hint: `the most go to ${largest.map(({ name, words }) => `${name} (${words})`).join(", ")}; declare narrow types such as u8, or shorten tables and text`,
  });
}

export function refuseStack({ main, handler = main }: Program, levels: number): never {
  throw new PicpyError("source", `the program needs ${levels} levels of the stack, and the chip has ${STACK_LEVELS}`, {
    place: handler.origin,
    hint: "do less in the interrupt handler: set a flag there, and print or compute in the main program",
  });
}

export function refuseRam(program: Program, { chip, slots }: Unit): never {
  const total = [...chip.banks, chip.commonRam].reduce((sum, { first, last }) => sum + last - first + 1, 0);
  const arrays = slots.filter((slot) => slot.kind === "array").sort((a, b) => b.size - a.size);
  const largest = arrays
    .slice(0, MOST_NAMED)
    .map(({ memory, size, itemBytes }) => `${memory.name} takes ${size} (${memory.length} items of ${itemBytes})`);
  const own = arrays.find(({ memory }) => !memory.name.startsWith("output."));
  throw new PicpyError("source", `the program needs more than the chip's ${total} bytes of RAM`, {
    place: own?.memory.origin ?? program.main.origin,
    hint: [...largest, "declare narrow types such as u8 and list[u8], shorten lists, or keep constants in tuples"].join(
      "; ",
    ),
  });
}

/** Each named value's range, and the most bytes that any of its values has. */
function widthsOf(program: Program): Map<string, { range: Range; bytes: number }> {
  const widths = new Map<string, { range: Range; bytes: number }>();
  const note = (name: string | undefined, { range, bytes }: Value) => {
    if (name === undefined || isEmpty(range)) return;
    const before = widths.get(name) ?? { range, bytes };
    widths.set(name, { range: union(before.range, range), bytes: Math.max(before.bytes, bytes) });
  };
  for (const routine of routinesOf(program)) {
    for (const value of [...routine.params, ...routine.blocks.flatMap(({ params }) => params)]) note(value.name, value);
    for (const item of routine.blocks.flatMap(({ instructions }) => instructions)) {
      for (const result of item.results) note(result.name, result);
      if (hasVariable(item)) note(item.variable.name, item.variable.content);
      if (hasMemory(item)) note(`${item.memory.name}[${item.memory.length}]`, item.memory.content);
    }
  }
  return widths;
}

function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column])).join("  ")}`.trimEnd());
}

export function writeMap(
  program: Program,
  lines: readonly Line[],
  names: Names,
  size: { words: number; ram: number; stack: number },
): string {
  const widths = [...widthsOf(program)].sort(([a], [b]) => a.localeCompare(b));
  const entries = lines.flatMap(({ labels }, address) =>
    labels.filter(({ name }) => name).map((label) => [hex(address, 4), names.label(label)]),
  );
  return [
    `${size.words} words of flash, ${size.ram} bytes of RAM, ${size.stack} levels of the stack`,
    "",
    "Widths. A value has fewer bytes than its range needs where only its low bits are used.",
    ...table([
      ["variable", "bytes", "range"],
      ...widths.map(([name, { range, bytes }]) => [name, String(bytes), showRange(range)]),
    ]),
    "",
    "RAM. Names whose lives do not overlap share an address.",
    ...table([
      ["address", "bank", "name"],
      ...[...names.ram]
        .sort((a, b) => a[1] - b[1])
        .map(([name, address]) => [hex(address, 3), String(address >> 7), name]),
    ]),
    "",
    "Flash, by source.",
    ...table([["words", "for"], ...wordsByFunction(lines).map(({ name, words }) => [String(words), name])]),
    "",
    "Flash, by address.",
    ...table([["address", "label"], ...entries]),
    "",
  ].join("\n");
}
