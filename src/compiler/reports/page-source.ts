// The part of `--emit html` that puts each Python line beside its instructions.
import { decode } from "../../chip/encoding.ts";
import { INSTRUCTIONS } from "../../chip/instructions.ts";
import type { Origin } from "../ir/ir.ts";
import { hex } from "../pic14/link/text.ts";
import type { Build } from "./build.ts";
import { type Content, html } from "./markup.ts";
import { isUsers, ownerOf } from "./usage.ts";

/** Where the start-up code and the tables that lines share are listed: after the last line. */
const NO_LINE = Number.MAX_SAFE_INTEGER;

/** The addresses of each line's words, by file and line. */
function addressesByLine({ lines, program }: Build): Map<string, Map<number, number[]>> {
  const files = new Map<string, Map<number, number[]>>();
  for (const [address, word] of lines.entries()) {
    const { origin } = word;
    const isOfNoLine = origin === program.main.origin || (ownerOf(word) === "tables" && origin.line === 1);
    const line = isOfNoLine ? NO_LINE : origin.line;
    const file = files.get(origin.file) ?? new Map<number, number[]>();
    files.set(origin.file, file);
    if (!file.get(line)?.push(address)) file.set(line, [address]);
  }
  return files;
}

const anchorOf = ({ texts }: Build, file: string, line: number) => `f${[...texts.keys()].indexOf(file)}-${line}`;

export function linkTo(build: Build, { file, line }: Origin, text = `${file}:${line}`): Content {
  return build.texts.has(file) ? html`<a href="#${anchorOf(build, file, line)}">${text}</a>` : text;
}

export function sourceSections(build: Build): Content {
  const { lines, names, texts, assembled } = build;
  const assembly = build.assembly.split("\n");
  const textAt = (address: number) => assembly[(assembled.lines.get(address)?.line ?? 0) - 1]?.trim() ?? "";
  function cyclesAt(address: number): number {
    const instruction =
      lines[address].op === "word" || ownerOf(lines[address]) === "tables"
        ? undefined
        : decode(assembled.image.get(address) ?? 0);
    return instruction ? INSTRUCTIONS[instruction.mnemonic].cycles : 0;
  }
  function listing(addresses: readonly number[]): Content {
    return addresses.map((address) => [
      lines[address].labels.map((label) => `${names.label(label)}:\n`),
      html`<span class="quiet">${hex(address, 4).slice(2)}</span>  ${textAt(address)}\n`,
    ]);
  }
  function row(file: string, line: number, addresses: readonly number[] = []): Content {
    const cycles = addresses.reduce((sum, address) => sum + cyclesAt(address), 0);
    const [words, time] = addresses.length > 0 ? [addresses.length, cycles] : ["", ""];
    const [number, text] = line === NO_LINE ? ["", "(start-up and tables)"] : [line || "", texts.get(file)?.[line - 1]];
    return html`<tr id="${anchorOf(build, file, line)}"><td class="number quiet">${number}</td>
<td class="python">${text ?? ""}</td><td class="number">${words}</td><td class="number">${time}</td>
<td class="assembly">${listing(addresses)}</td></tr>\n`;
  }
  const placed = addressesByLine(build);
  return [...new Set([...texts.keys(), ...placed.keys()])].map((file) => {
    const byLine = placed.get(file) ?? new Map<number, number[]>();
    const isOwn = isUsers({ file, line: 1 });
    if (!isOwn && byLine.size === 0) return "";
    // Of picpy's own library, only the lines that made code are shown.
    const everyLine = isOwn ? (texts.get(file) ?? []).map((_, index) => index + 1) : [];
    const numbers = [...new Set([...everyLine, ...byLine.keys()])].sort((a, b) => a - b);
    return html`<details ${isOwn ? "open" : ""}><summary>${file}, ${[...byLine.values()].flat().length} words</summary>
<table class="source"><tr><th></th><th>source</th><th class="number">words</th><th class="number">cycles</th><th>instructions</th></tr>
${numbers.map((line) => row(file, line, byLine.get(line)))}</table></details>\n`;
  });
}
