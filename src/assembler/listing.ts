import { hexDigits } from "../image/numerals.ts";
import type { Pass } from "./pass.ts";
import type { Reader } from "./reader.ts";

interface Row {
  readonly source: string;
  readonly words: string[];
}

const WORD_COLUMNS = "0000 0000".length;

/** Watches a final pass. The result then gives its listing: address, word, line number and text, then the symbols. */
export function recordListing(pass: Pass, reader: Reader): () => string {
  const rows: Row[] = [];
  reader.onLine = (line, expanded) => {
    const generated = pass.frames.some(({ kind }) => kind !== "include");
    if (generated && expanded === undefined) return;
    const source = generated ? `${"+".padStart(5)}  ${expanded}` : `${String(line.line).padStart(5)}  ${line.text}`;
    rows.push({ source, words: [] });
  };
  pass.onWord = (address, word) => rows.at(-1)?.words.push(`${hexDigits(address, 4)} ${hexDigits(word, 4)}`);

  return () => {
    const code = rows.flatMap(({ source, words: [first = "", ...more] }) => [
      `${first.padEnd(WORD_COLUMNS)} ${source}`.trimEnd(),
      ...more,
    ]);
    const symbols = [...pass.symbols.globals]
      .filter(([, symbol]) => symbol.used || symbol.kind === "label")
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, { value }]) => `${hexDigits(value >>> 0, 4).padEnd(WORD_COLUMNS)} ${name}`);
    return `${[...code, "", "Symbols", ...symbols].join("\n")}\n`;
  };
}
