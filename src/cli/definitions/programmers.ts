// The commands that put programs on chips.
import { Option } from "commander";
import * as options from "../options.ts";
import type { AddCommand } from "./command.ts";

export function defineProgrammerCommands(command: AddCommand): void {
  const flash = command(
    "flash [file]",
    "write a program to a board, verify it, start it and show what it prints",
    "flash main.py --port /dev/ttyUSB0",
    () => import("../commands/flash.ts"),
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
    () => import("../commands/serve.ts"),
  )
    .addOption(new Option("--pty <path>", "make a pseudo-terminal, with a link of this name").conflicts("tcp"))
    .option("--tcp <[host:]port>", "listen on this port (default: any free one, on this machine alone)")
    .option("--image <file>", "hold this program instead of the bootloader");

  const bootloader = command(
    "bootloader",
    "build the picpy bootloader, for an ICSP programmer to write to a new chip",
    "bootloader --chip 16f877a --clock 20MHz -o boot.hex",
    () => import("../commands/bootloader.ts"),
  )
    .requiredOption("-o, --output <file>", "the HEX file to write")
    .option("--config <word>", "the configuration word, as in 0x3F76 (default: the board's)");

  options.addSourceOptions(flash);
  options.addWatchOption(flash);
  for (const each of [flash, serve, bootloader]) {
    options.addBoardOptions(each);
    options.addOutputOptions(each);
  }
}
