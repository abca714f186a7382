// What the host needs to know of an image: its lines, its functions, and where its variables lie.
import type { Symbols, ValueLayout } from "../../image/symbols.ts";
import type { Program, Readable } from "../ir/ir.ts";
import type { Line } from "../pic14/link/lines.ts";
import type { Lowering } from "../pic14/lower/lower.ts";
import { addressOf } from "../pic14/machine.ts";
import { ownerOf } from "./usage.ts";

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
    lines: new Map(
      lines.map(({ origin }) => origin.calledAt ?? origin).map(({ file, line }, address) => [address, { file, line }]),
    ),
    functions: new Map(starts),
    variables: new Map([...program.readable].map(([name, readable]) => [name, layoutOf(readable, lowering)])),
    messages: new Map(
      lines.flatMap(({ message }, address): [number, string][] => (message ? [[address, message]] : [])),
    ),
  };
}
