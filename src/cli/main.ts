import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { defineBenchCommands } from "./definitions/bench.ts";
import { commandsOf } from "./definitions/command.ts";
import { defineProgrammerCommands } from "./definitions/programmers.ts";
import { defineProgramCommands } from "./definitions/programs.ts";
import { EXIT } from "./exit.ts";
import { explainMisuse } from "./usage.ts";

const program = new Command("picpy")
  .description(manifest.description)
  .version(manifest.version)
  .addHelpText("after", "\nExample:\n  picpy init blink\n  picpy flash blink/main.py --port /dev/ttyUSB0");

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
for (const define of [defineProgramCommands, defineProgrammerCommands, defineBenchCommands])
  define(commandsOf(program));
explainMisuse(program);
await program.parseAsync().then(() => exit(), fail);
