import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { PicpyError, type Place } from "../diagnostics/errors.ts";
import { textLines } from "../diagnostics/lines.ts";
import { suggestOrList } from "../diagnostics/suggest.ts";

export interface DataFile {
  readonly path: string;
  readonly text: string;
}

/** The line that sets a key such as "parts.lcd.rs", or else the nearest table around it, or else the first line. */
export function placeOfKey(file: DataFile, key: string): Place {
  const bare = (text: string) => text.replace(/[\s"'[\]]/g, "");
  let table = "";
  let best = { line: 1, length: 0 };
  for (const [index, line] of textLines(file.text).entries()) {
    const isHeader = /^\s*\[+[^,\]]+\]/.test(line);
    if (isHeader) table = `${bare(line.split("]")[0])}.`;
    const path = isHeader ? table : `${table}${bare(line.split("=")[0])}.`;
    if (path.length > best.length && `${bare(key)}.`.startsWith(path)) best = { line: index + 1, length: path.length };
  }
  return { file: file.path, line: best.line };
}

export const BACKSLASH_HINT = "in double quotes a backslash starts an escape; write / instead";

/** Why a line that looks right is refused. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^[^#]*\u00a0/, "replace the no-break space with a plain one"],
  [/^[^#]*[\u201c\u201d\u2018\u2019]/, 'write plain quotes, as in "text"'],
  [/^[^#']*"[^"]*\\/, BACKSLASH_HINT],
  [/^[^"'#]*=[^"'#{]*[a-z/]/i, 'put text in quotes, as in clock = "20 MHz"'],
  [/^\s*\w+\s*:/, "write = between a setting and its value"],
  [/^\s*(;|\/\/)/, "a comment starts with #"],
];

function parseToml(file: DataFile): unknown {
  const text = textLines(file.text).join("\n").replace(/^\f/gm, "");
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const place = { file: file.path, line: error.line, column: error.column };
    const message = error.message.split("\n")[0].replace(/^Invalid TOML document/, "this is not TOML");
    const line = text.split("\n")[error.line - 1] ?? "";
    throw new PicpyError("usage", message, { place, hint: SLIPS.find(([pattern]) => pattern.test(line))?.[1] });
  }
}

export type DataOf<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

const EXPECTED: Readonly<Record<string, string>> = {
  array: 'a list, as in ["a", "b"]',
  integer: "a whole number",
  number: "a number without quotes",
  record: "a table",
  string: "text in quotes",
};

function inPlainWords({ type, received, message }: v.BaseIssue<unknown>): string {
  if (type === "picklist") return `it cannot be ${received}`;
  return type in EXPECTED ? `it must be ${EXPECTED[type]}` : message;
}

/** Parses a TOML file and checks it against the entries that it may have. */
export function readDataFile<const Entries extends v.ObjectEntries>(file: DataFile, entries: Entries): DataOf<Entries> {
  const result = v.safeParse(v.strictObject(entries), parseToml(file), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue) ?? "";
  const place = placeOfKey(file, key);
  if (issue.expected === "never") {
    const hint = suggestOrList(key, Object.keys(entries), "the settings");
    throw new PicpyError("usage", `unknown setting '${key}'`, { place, hint });
  }
  const quoted = [...(issue.expected ?? "").matchAll(/"(.*?)"/g)].map(([, choice]) => choice);
  const hint = issue.type === "picklist" ? suggestOrList(String(issue.input), quoted, "the choices") : undefined;
  throw new PicpyError("usage", `bad '${key}': ${inPlainWords(issue)}`, { place, hint });
}

/** The names of the TOML files that lie directly in a folder of bundled data. */
export function namesIn(files: Readonly<Record<string, string>>, folder: string): string[] {
  return Object.keys(files)
    .filter((path) => path.startsWith(folder) && !path.includes("/", folder.length) && path.endsWith(".toml"))
    .map((path) => path.slice(folder.length, -".toml".length));
}
