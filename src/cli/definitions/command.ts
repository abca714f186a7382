import type { Command } from "commander";

type Action = (...argumentsAndFlags: never[]) => Promise<number>;

/** Adds a command. Its own file is loaded only when it runs. */
export type AddCommand = (
  usage: string,
  summary: string,
  example: string,
  load: () => Promise<{ default: Action }>,
) => Command;

export function commandsOf(program: Command): AddCommand {
  return (usage, summary, example, load) => {
    const created = program.command(usage).description(summary).addHelpText("after", `\nExample:\n  picpy ${example}`);
    return created.action(async () => {
      const flags = created.opts();
      const run = async () => (await load()).default(...([...created.processedArgs, flags] as never[]));
      process.exitCode = await (flags.watch ? (await import("../watch.ts")).watch(run, flags) : run());
    });
  };
}
