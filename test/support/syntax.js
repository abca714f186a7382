// The verdicts of CPython and of picpy on a source, in one form: `{ tree }` or `{ line, message }`.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parse } from "../../src/compiler/syntax/parse.ts";
import { PicpyError } from "../../src/diagnostics/errors.ts";

export function cpythonVerdicts(sources) {
  const oracle = join(import.meta.dirname, "python/syntax_oracle.py");
  return JSON.parse(execFileSync("python3", [oracle], { input: JSON.stringify(sources), maxBuffer: 2 ** 29 }));
}

function constant(value) {
  if (typeof value === "bigint") return { int: `0x${value.toString(16)}` };
  if (typeof value === "number") return { float: Buffer.from(Float64Array.of(value).buffer).reverse().toString("hex") };
  if (value instanceof Uint8Array) return { bytes: Buffer.from(value).toString("hex") };
  return value?.kind === "Complex" ? { ...value, imaginary: constant(value.imaginary) } : value;
}

function plain(node, placed) {
  if (Array.isArray(node)) return node.map((item) => plain(item, placed));
  if (typeof node !== "object" || node === null) return node;
  const fields = Object.entries(node)
    .filter(([name]) => placed || (name !== "line" && name !== "column"))
    .map(([name, value]) => {
      const isConstant = node.kind === "Constant" && name === "value";
      return [name, isConstant ? constant(value) : plain(value, placed && node.kind !== "JoinedStr")];
    });
  return Object.fromEntries(fields);
}

export function ourVerdict(text) {
  try {
    return { tree: plain(parse({ path: "main.py", text }), true) };
  } catch (error) {
    if (!(error instanceof PicpyError)) throw error;
    return { line: error.place.line, message: error.message };
  }
}
