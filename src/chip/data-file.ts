import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { PicpyError, type Place } from "../diagnostics/errors.ts";
import { didYouMean } from "../diagnostics/suggest.ts";

export interface DataFile {
  readonly path: string;
  readonly text: string;
}

/** The line that sets a key such as "parts.lcd.rs", or else the nearest table around it, or else the first line. */
export function placeOfKey(file: DataFile, key: string): Place {
  const bare = (text: string) => text.replace(/[\s"'[\]]/g, "");
  let table = "";
  let best = { line: 1, length: 0 };
  for (const [index, line] of file.text.split("\n").entries()) {
    const isHeader = /^\s*\[+[^,\]]+\]/.test(line);
    if (isHeader) table = `${bare(line.split("]")[0])}.`;
    const path = isHeader ? table : `${table}${bare(line.split("=")[0])}.`;
    if (path.length > best.length && `${bare(key)}.`.startsWith(path)) best = { line: index + 1, length: path.length };
  }
  return { file: file.path, line: best.line };
}

function parseToml(file: DataFile): unknown {
  try {
    return parse(file.text.replace(/^\uFEFF/, ""));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const place = { file: file.path, line: error.line, column: error.column };
    throw new PicpyError("usage", error.message.split("\n")[0], { place });
  }
}

export type DataOf<Entries extends v.ObjectEntries> = v.InferOutput<v.StrictObjectSchema<Entries, undefined>>;

/** Parses a TOML file and checks it against the entries that it may have. */
export function readDataFile<const Entries extends v.ObjectEntries>(file: DataFile, entries: Entries): DataOf<Entries> {
  const result = v.safeParse(v.strictObject(entries), parseToml(file), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const key = v.getDotPath(issue) ?? "";
  const place = placeOfKey(file, key);
  if (issue.expected !== "never") throw new PicpyError("usage", `bad '${key}': ${issue.message}`, { place });
  const known = Object.keys(entries);
  const hint = didYouMean(key, known) ?? `the settings are ${known.join(", ")}`;
  throw new PicpyError("usage", `unknown setting '${key}'`, { place, hint });
}

/** The names of the TOML files that lie directly in a folder of bundled data. */
export function namesIn(files: Readonly<Record<string, string>>, folder: string): string[] {
  return Object.keys(files)
    .filter((path) => path.startsWith(folder) && !path.includes("/", folder.length) && path.endsWith(".toml"))
    .map((path) => path.slice(folder.length, -".toml".length));
}
