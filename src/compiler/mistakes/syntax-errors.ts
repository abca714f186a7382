// A parser stops at its first error. To find the next, the line is replaced by a good one of the same kind.
import { PicpyError } from "../../diagnostics/errors.ts";
import type { SourceFile } from "../options.ts";
import type { Module } from "../syntax/tree.ts";

/** By the first word of a line that opens a block. */
const HEADERS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    class: "class _:",
    def: "def _():",
    elif: "elif _:",
    else: "elif _:",
    except: "except _:",
    finally: "finally:",
    for: "while _:",
    if: "if _:",
    try: "try:",
    while: "while _:",
    with: "if _:",
  }),
);

const withoutText = (line: string) => line.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*/g, "").trimEnd();
const indentOf = (line: string) => line.slice(0, line.length - line.trimStart().length);
const openBrackets = (code: string) => code.split(/[([{]/).length - code.split(/[)\]}]/).length;

/** Undefined where the line may be part of a longer statement, so that further errors would be guesses. */
function standIn(lines: readonly string[], index: number): string | undefined {
  const blanked = (text: string) => text.replace(/[^\n]/g, "");
  const upToLine = lines.slice(0, index + 1).join("\n");
  const code = upToLine
    .replace(/("""|''').*?\1/gs, blanked)
    .split("\n")
    .map(withoutText);
  const line = code.pop() ?? "";
  const isWhole = openBrackets(code.join("")) === 0 && openBrackets(line) === 0 && !/["'\\]/.test(line + code.at(-1));
  if (!isWhole || line === "" || /"""|'''/.test(lines[index])) return undefined;
  const next = lines.slice(index + 1).find(withoutText) ?? "";
  const header = HEADERS.get(/^\s*(\w*)/.exec(line)?.[1] ?? "");
  const opensBlock = indentOf(next).length > indentOf(line).length;
  if (opensBlock) return header && indentOf(line) + header;
  return indentOf(line) + (header ? `${header} pass` : "pass");
}

/** The syntax errors of a file that come after its first, for as long as `mayGoOn` allows. */
export function furtherSyntaxErrors(
  first: PicpyError,
  { path, text }: SourceFile,
  parse: (source: SourceFile) => Module,
  mayGoOn: () => boolean,
): PicpyError[] {
  const lines = text.split(/\r\n?|\n/);
  const errors: PicpyError[] = [];
  for (let last = first.place?.line; last !== undefined && last <= lines.length && mayGoOn(); ) {
    const good = standIn(lines, last - 1);
    if (good === undefined) break;
    lines[last - 1] = good;
    try {
      parse({ path, text: lines.join("\n") });
      break;
    } catch (error) {
      if (!(error instanceof PicpyError) || !error.place || error.place.line <= last) break;
      errors.push(error);
      last = error.place.line;
    }
  }
  return errors;
}
