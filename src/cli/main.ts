import { CommanderError } from "commander";
import { commandLine } from "./command-line.ts";
import { EXIT } from "./exit.ts";

/** Standard input may still be open, and would keep the process alive. But what was written must get out first. */
async function exit(status?: number): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write("", done))));
  process.exit(status ?? process.exitCode);
}

async function fail(error: unknown): Promise<never> {
  if (error instanceof CommanderError && error.exitCode === 0) return exit(EXIT.done);
  const { showFailure } = await import("./failure.ts");
  return exit(await showFailure(error, process.argv.includes("--json")));
}

// A write's own callback is told of its failure.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
process.on("uncaughtException", fail);
commandLine()
  .parseAsync()
  .then(() => exit(), fail);
