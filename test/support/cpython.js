import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";

/**
 * One CPython process that runs programs with picpy's meaning for declared types, unless they are `plain`.
 * `run({ path, text, input, eeprom, plain })` gives `{ status, output, error: { type, message, line }, wide, port }`:
 * `wide` lists `[line, characters printed]` for each result beyond 32 signed bits, and `port` what a kernel `put`.
 */
export function startCPython() {
  const child = spawn("python3", [join(import.meta.dirname, "python/oracle.py")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async run({ path = "main.py", text, input, eeprom, plain }) {
      child.stdin.write(`${JSON.stringify({ path, text, input, eeprom, plain })}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error("CPython has stopped");
      return JSON.parse(value);
    },
    close: () => child.stdin.end(),
  };
}
