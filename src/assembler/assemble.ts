import type { Chip } from "../chip/chip.ts";
import { type Diagnostic, PicpyError, type Place } from "../diagnostics/errors.ts";
import type { Image } from "../image/image.ts";
import { LIMITS } from "./limits.ts";
import { recordListing } from "./listing.ts";
import { type AssembleOptions, Memory, Pass, Warning } from "./pass.ts";
import { Reader } from "./reader.ts";
import { type SourceLine, type SourceText, splitLines } from "./syntax.ts";

export type { AssembleOptions };

export interface Assembled {
  readonly image: Image;
  /** The chip that the source chose, or else the one that was given. */
  readonly chip: Chip;
  /** Labels, constants and variables, other than the locals of macros. */
  readonly symbols: ReadonlyMap<string, number>;
  /** The line that made the word at each address. For a macro, that is the line of its call. */
  readonly lines: ReadonlyMap<number, Place>;
  readonly warnings: Diagnostic[];
  listing(): string;
}

/** The first error, with the later ones as further notes. */
function combined([first, ...later]: readonly PicpyError[]): PicpyError {
  const others = later.map(({ message, place }) => ({ message: `also: ${message}`, place }));
  return new PicpyError("source", first.message, { ...first, notes: [...first.notes, ...others] });
}

function runPass(lines: readonly SourceLine[], options: AssembleOptions, memory: Memory, watch?: typeof recordListing) {
  const pass = new Pass(options, memory, lines[0]);
  const reader = new Reader(pass);
  const listing = watch?.(pass, reader);
  for (const [name, value] of Object.entries(options.defines ?? {})) pass.define(name, "constant", value);
  reader.readSource(lines);
  if (pass.errors.length > 0) throw combined(pass.errors);
  return { pass, listing };
}

function runPasses(lines: readonly SourceLine[], options: AssembleOptions, watch?: typeof recordListing) {
  const memory = new Memory();
  const first = runPass(lines, options, memory).pass;
  const { pass, listing } = runPass(lines, options, memory, watch);
  if (pass.lookedAhead && pass.wordCount !== first.wordCount) {
    pass.line = pass.lookedAhead;
    pass.warn(Warning.passesDiffer, "this name counts as defined though that happens further down; guard with #define");
  }
  return { pass, listing };
}

/** Assembles absolute-mode MPASM. */
export function assemble(source: SourceText, options: AssembleOptions): Assembled {
  if (source.text.length > LIMITS.work) {
    const place = { file: source.path, line: 1 };
    throw new PicpyError("source", `the source has over ${LIMITS.work / 1e6} million characters`, { place });
  }
  const lines = splitLines(source);
  const { pass } = runPasses(lines, options);
  const symbols = new Map<string, number>();
  pass.symbols.globals.forEach(({ value }, name) => {
    symbols.set(name, value);
  });
  return {
    image: pass.image,
    chip: pass.chip,
    symbols,
    lines: pass.places,
    warnings: pass.warnings,
    // Most builds want no listing, so it costs a run of its own.
    listing: () => runPasses(lines, options, recordListing).listing?.() ?? "",
  };
}
