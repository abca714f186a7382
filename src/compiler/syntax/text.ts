import { PicpyError } from "../../diagnostics/errors.ts";
import type { SourceFile } from "../options.ts";
import type { Located } from "./tree.ts";

const MAX_CHARACTERS = 1_000_000;
/** How deep brackets, blocks and chains of operators may go, so that every later stage can recurse. */
export const MAX_NESTING = 200;

/** An `elif` nests in the tree but not to the eye, so a chain may have four times as many. */
export const levelInside = (outer: number, isElif: boolean) => outer + (isElif ? 1 / 4 : 1);

function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A source file with plain line ends, which knows the line and column of each offset. */
export class Text {
  readonly content: string;
  private readonly path: string;
  private readonly lineEnds: readonly number[];
  private readonly surrogatePairs: readonly number[];

  constructor({ path, text }: SourceFile) {
    this.path = path;
    if (text.length > MAX_CHARACTERS) {
      throw this.errorAt(
        { line: 1, column: 1 },
        `the file is too long: the limit is ${MAX_CHARACTERS} characters`,
        "split it into modules",
      );
    }
    this.content = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    this.lineEnds = Array.from(this.content.matchAll(/\n/g), (match) => match.index);
    this.surrogatePairs = Array.from(this.content.matchAll(/[\ud800-\udbff]/g), (match) => match.index);
    const nul = this.content.indexOf("\0");
    if (nul >= 0) throw this.error(nul, "source code cannot contain null bytes", "save the file as UTF-8 text");
  }

  locate(offset: number): Located {
    const before = countBelow(this.lineEnds, offset);
    const start = (this.lineEnds[before - 1] ?? -1) + 1;
    const pairs = countBelow(this.surrogatePairs, offset) - countBelow(this.surrogatePairs, start);
    return { line: before + 1, column: offset - start - pairs + 1 };
  }

  /** For a place that only ASCII comes before on its line. */
  startsWith(word: string, { line, column }: Located): boolean {
    return this.content.startsWith(word, (this.lineEnds[line - 2] ?? -1) + column);
  }

  error(offset: number, message: string, hint?: string): PicpyError {
    return this.errorAt(this.locate(offset), message, hint);
  }

  errorAt({ line, column }: Located, message: string, hint?: string): PicpyError {
    return new PicpyError("source", message, { place: { file: this.path, line, column }, hint });
  }

  tooDeep(at: number | Located): PicpyError {
    const message = `this is nested or chained too deeply: the limit is ${MAX_NESTING} levels`;
    return this.errorAt(
      typeof at === "number" ? this.locate(at) : at,
      message,
      "split it into several statements or functions",
    );
  }
}
