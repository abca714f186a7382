// The verdicts of the two front ends on a source, in one form: `{ tree }` or `{ line, message }`.
import { treeFromCPython } from "../../src/compiler/syntax/cpython.ts";
import { parse } from "../../src/compiler/syntax/parse.ts";
import { Text } from "../../src/compiler/syntax/text.ts";
import { PicpyError } from "../../src/diagnostics/errors.ts";
import { askCPython } from "../../src/project/cpython.ts";

/** Before 3.12, CPython gives only rough places inside an f-string. */
function withSurePlaces(node, placed = true) {
  if (Array.isArray(node)) return node.map((item) => withSurePlaces(item, placed));
  if (!node?.kind) return node;
  const fields = Object.entries(node)
    .filter(([name]) => placed || (name !== "line" && name !== "column"))
    .map(([name, value]) => [name, withSurePlaces(value, placed && node.kind !== "JoinedStr")]);
  return Object.fromEntries(fields);
}

function verdict(treeOf) {
  try {
    return { tree: withSurePlaces(treeOf()) };
  } catch (error) {
    if (!(error instanceof PicpyError)) throw error;
    return { line: error.place.line, message: error.message };
  }
}

/** Asks CPython once for all the sources, and gives a parser that knows them. */
export function cpythonParser(sources) {
  const answers = askCPython(sources.map((text) => new Text({ path: "main.py", text })));
  return (source) => treeFromCPython(new Text(source), answers[sources.indexOf(source.text)]);
}

export function cpythonVerdicts(sources) {
  const parser = cpythonParser(sources);
  return sources.map((text) => verdict(() => parser({ path: "main.py", text })));
}

export const ourVerdict = (text) => verdict(() => parse({ path: "main.py", text }));
