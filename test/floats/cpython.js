import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** For each `[expression, pairs]`, a list of `{ float }`, `{ int }`, `{ text }` or `{ type, message }`. */
export function underCPython(jobs) {
  const judge = join(import.meta.dirname, "judge.py");
  return JSON.parse(execFileSync("python3", [judge], { input: JSON.stringify(jobs), maxBuffer: 2 ** 30 }));
}
