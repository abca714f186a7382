// Has the user's own CPython parse their sources.
import scripts from "bundled:src/project/python";
import { execaSync } from "execa";
import type { SourceFile } from "../compiler/options.ts";
import { type Answer, treeFromCPython } from "../compiler/syntax/cpython.ts";
import { Text } from "../compiler/syntax/text.ts";
import type { Module } from "../compiler/syntax/tree.ts";
import { PicpyError } from "../diagnostics/errors.ts";

const COMMANDS = ["python3", "python", "py"];
const LONGEST_ANSWER = 2 ** 29;

/** The answers of the first command that turns out to be a Python that is new enough. */
export function askCPython(texts: readonly Text[]): Answer[] {
  // On Windows an argument cannot hold a line end, so the script is the first line of the input.
  const input = [scripts["dump_trees.py"], texts.map(({ content }) => content)].map((part) => JSON.stringify(part));
  const notes = [];
  for (const command of COMMANDS) {
    // Isolated, so that a user's own ast.py or json.py is not imported.
    const args = ["-I", "-S", "-c", "import json, sys; exec(json.loads(sys.stdin.buffer.readline()))"];
    const run = execaSync(command, args, { input: input.join("\n"), maxBuffer: LONGEST_ANSWER, reject: false });
    if (run.exitCode === 0) return JSON.parse(run.stdout);
    const cause = run.stderr?.trim().split("\n").at(-1) || run.originalMessage || `it ended with ${run.exitCode}`;
    if (run.code !== "ENOENT") notes.push({ message: `'${command}' cannot be used: ${cause}` });
  }
  const message = "the cpython front end needs Python 3.10 or later, and none was found on the PATH";
  throw new PicpyError("usage", message, { notes, hint: "install Python, or use --frontend builtin" });
}

export function parseWithCPython(source: SourceFile): Module {
  const text = new Text(source);
  return treeFromCPython(text, askCPython([text])[0]);
}
