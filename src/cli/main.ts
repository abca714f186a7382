// Every command's options and help. A command's own file is loaded only when it runs.
import { Command, CommanderError, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT } from "./exit.ts";
import * as options from "./options.ts";
import { pinEvents } from "./pin-option.ts";

type Action = (...argumentsAndFlags: never[]) => Promise<number>;

const program = new Command("picpy")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride()
  .showHelpAfterError("(add --help for the options)")
  .addHelpText("after", "\nExample:\n  picpy flash main.py --port /dev/ttyUSB0");

function command(usage: string, summary: string, example: string, load: () => Promise<{ default: Action }>): Command {
  const created = program.command(usage).description(summary).addHelpText("after", `\nExample:\n  picpy ${example}`);
  return created.action(async () => {
    const { default: action } = await load();
    process.exitCode = await action(...([...created.processedArgs, created.opts()] as never[]));
  });
}

function defineCommands(): void {
  const build = command(
    "build <file>",
    "compile a program to a HEX file",
    "build main.py --clock 4MHz --emit asm,map",
    () => import("./commands/build.ts"),
  )
    .option("-o, --output <file>", "the HEX file (default: beside the source)")
    .option("--emit <stages>", "also write these beside the HEX file: asm,lst,map,ir", options.commaList);

  const run = command(
    "run <file>",
    "run a program in the simulator, with its UART as standard input and output",
    "run main.py --timeout 2 --pin RB0=0,1@10ms --read total",
    () => import("./commands/run.ts"),
  )
    .option("--max-cycles <count>", "stop after this many instruction cycles", options.positiveInteger)
    .option("--timeout <seconds>", "stop after this much simulated time", options.positiveNumber)
    .option("--read <names>", "give these globals when the program stops", options.commaList)
    .option("--eeprom <file>", "keep the EEPROM in this file between runs")
    .option("--vcd <file>", "record the pins, and the variables that are read, for GTKWave or PulseView")
    .option("--profile", "show the cycles of each function and line")
    .option("--pin <schedule>", "drive a pin, as in RB0=0,1@10ms,z@1s or AN0=2.5V; may be repeated", pinEvents);

  const flash = command(
    "flash <file>",
    "write a program to a board, verify it, start it and show what it prints",
    "flash main.py --port /dev/ttyUSB0",
    () => import("./commands/flash.ts"),
  )
    .option("-p, --port <port>", "a serial device, tcp://host:port, or sim for a simulated board")
    .addOption(new Option("--programmer <name>", "what is at the other end of the port").choices(["picpy"]))
    .option("--reset <method>", "rts, dtr, none or a shell command (default: pulse both lines)")
    .option("--read <names>", "give these globals when the program stops", options.commaList)
    .option("--monitor", "stay with the program even if it does not report")
    .option("--no-monitor", "return as soon as the program has started")
    .option("--timeout <seconds>", "stop monitoring after this long", options.positiveNumber);

  const serve = command(
    "serve",
    "put a simulated board behind a real port, for any tool",
    "serve --pty /tmp/board",
    () => import("./commands/serve.ts"),
  )
    .addOption(new Option("--pty <path>", "make a pseudo-terminal, with a link of this name").conflicts("tcp"))
    .option("--tcp <[host:]port>", "listen on this port (default: any free one, on this machine alone)")
    .option("--image <file>", "hold this program instead of the bootloader");

  const bootloader = command(
    "bootloader",
    "build the picpy bootloader, for an ICSP programmer to write to a new chip",
    "bootloader --chip 16f877a --clock 20MHz -o boot.hex",
    () => import("./commands/bootloader.ts"),
  )
    .requiredOption("-o, --output <file>", "the HEX file to write")
    .option("--config <word>", "the configuration word, as in 0x3F76 (default: the board's)");

  const asm = command("asm <file>", "assemble an MPASM source", "asm blink.asm -o blink.hex", () => {
    return import("./commands/asm.ts");
  }).option("-o, --output <file>", "the HEX file (default: beside the source)");

  const disasm = command("disasm <file>", "print a HEX file as assembly", "disasm blink.hex > blink.asm", () => {
    return import("./commands/disasm.ts");
  });

  const boards = command("boards", "list the boards and chips", "boards", () => import("./commands/boards.ts"));

  for (const each of [build, run, flash]) options.addSourceOptions(each);
  options.addIncludeOption(asm);
  for (const each of [build, run, flash, serve, bootloader, asm, disasm]) options.addBoardOptions(each);
  for (const each of [build, run, flash, serve, bootloader, asm, disasm, boards]) options.addOutputOptions(each);
}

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
defineCommands();
await program.parseAsync().then(() => exit(), fail);
