import { ServedBoard } from "../../bench/models/served-board.ts";
import { boardWithBootloader } from "../../bench/models/simulated-board.ts";
import { checkRunnable, loadProgram } from "../../bench/program.ts";
import { reportWarning } from "../../bench/simulation/places.ts";
import { describeBoard } from "../../chip/describe.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import type { Device, Listener } from "../../port/listener.ts";
import { resolveSettings } from "../../project/settings.ts";
import { Machine } from "../../simulator/machine.ts";
import { consoleFor } from "../console.ts";
import { EXIT, STOP_SIGNALS } from "../exit.ts";
import type { CommonFlags } from "../options.ts";
import { printJson, say } from "../streams.ts";

interface ServeFlags extends CommonFlags {
  readonly pty?: string;
  readonly tcp?: string;
  readonly image?: string;
}

async function machineFor(flags: ServeFlags): Promise<Machine> {
  const settings = resolveSettings(flags, flags.image);
  if (flags.image === undefined) return boardWithBootloader(settings.board);
  const program = await loadProgram(flags.image, settings);
  checkRunnable(program);
  const { onWarning } = consoleFor(flags);
  return new Machine(program.board, program.image, {
    warnUnwritten: false,
    onWarning: (warning) => onWarning?.(reportWarning(program, warning)),
  });
}

async function listen({ pty, tcp = "0" }: ServeFlags, device: Device): Promise<Listener> {
  if (pty === undefined) return (await import("../../port/tcp-listener.ts")).listenOnTcp(tcp, device);
  if (pty.trim() === "") throw new PicpyError("usage", "the port's name is empty");
  return (await import("../../port/pty-listener.ts")).listenOnPty(pty, device);
}

export default async function serve(flags: ServeFlags): Promise<number> {
  const machine = await machineFor(flags);
  const stopped = STOP_SIGNALS.map((signal) => new Promise((stop) => process.on(signal, stop)));
  const board = new ServedBoard(machine);
  const listener = await listen(flags, board);
  try {
    if (flags.json) await printJson({ status: "ok", port: listener.name });
    else if (!flags.quiet) say(`serving a ${describeBoard(machine.board)} on ${listener.name}`);
    await Promise.race([...stopped, listener.failure]);
  } finally {
    listener.close();
    board.stop();
  }
  return EXIT.done;
}
