import { defaultBaud } from "../chip/baud.ts";
import type { Board } from "../chip/chip.ts";
import { CHIP_NAMES, findChip } from "../chip/chips.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import { EEPROM_ADDRESS } from "../image/image.ts";
import { openPort } from "../port/open.ts";
import type { Port } from "../port/port.ts";
import { Bootloader } from "../programmer/picpy/bootloader.ts";
import type { Identity } from "../programmer/picpy/connect.ts";
import { planFor } from "../programmer/picpy/plan.ts";
import { RESERVED_WORDS } from "../programmer/picpy/protocol.ts";
import { writePlan } from "../programmer/picpy/write.ts";
import type { Settings } from "../project/settings.ts";
import { describeBoard } from "./describe.ts";
import { monitor } from "./monitor.ts";
import { checkRunnable, holdsCode, type LoadOptions, languageOf, loadProgram, type Program } from "./program.ts";
import { baudOf } from "./program-baud.ts";
import { type RunResult, report } from "./result.ts";
import { checkLimits, Session, type SessionOptions } from "./session.ts";
import { SimulatedPort } from "./simulated-port.ts";
import { readValues } from "./values.ts";

export interface FlashOptions
  extends Omit<SessionOptions, "maxCycles">,
    Pick<LoadOptions, "checks" | "dialect" | "read"> {
  /** Whether to stay with the program. By default, only if it reports. */
  readonly monitor?: boolean;
  readonly onProgress?: (message: string) => void;
  /** Asks a person for the reset button. Without it, a silent board is an error. */
  readonly askForReset?: () => void;
}

/** A program, and what it was built for. */
interface Build {
  readonly program: Program;
  readonly flashLimit: number;
}

async function build(
  file: string,
  settings: Settings,
  { checks, dialect, read = [] }: FlashOptions,
  flashLimit: number,
) {
  const program = await loadProgram(file, settings, { checks, dialect, read, sendValues: read.length > 0, flashLimit });
  const holdsOnlyEeprom = !holdsCode(program) && [...program.image.keys()].some((at) => at >= EEPROM_ADDRESS);
  if (!holdsOnlyEeprom) checkRunnable(program);
  return { program, flashLimit };
}

/** Refuses a bad file before the board is disturbed, unless the board may turn out to be one that takes it. */
async function tryBuild(file: string, settings: Settings, options: FlashOptions): Promise<Build | undefined> {
  const { board, stated } = settings;
  const flashLimit = board.chip.flashWords - RESERVED_WORDS;
  try {
    return await build(file, settings, options, flashLimit);
  } catch (error) {
    if (!(error instanceof PicpyError) || settings.port === "sim") throw error;
    const [chip] = CHIP_NAMES.map(findChip).sort((a, b) => b.registers.size - a.registers.size);
    const lenient = {
      ...settings,
      board: stated.has("chip") ? board : { ...board, chip },
      baud: stated.has("clock") || stated.has("board") ? settings.baud : undefined,
    };
    await build(file, lenient, options, flashLimit).catch(() => Promise.reject(error));
    return undefined;
  }
}

/** A board's chip may be swapped for its sibling, but a chip that was named, or any clock, must be the one found. */
function boardFound({ board, stated, port }: Settings, found: Identity): Board {
  const wrongChip = stated.has("chip") && found.chip !== board.chip;
  const wrongClock = (stated.has("clock") || stated.has("board")) && found.clockHz !== board.clockHz;
  if (!wrongChip && !wrongClock) return { ...board, chip: found.chip, clockHz: found.clockHz };
  const message = `the board on ${port} is a ${describeBoard(found)}, not a ${describeBoard(board)}`;
  const hint = "correct the board, chip or clock that you gave, or leave it out, and picpy will use what it finds";
  throw new PicpyError("programmer", message, { hint });
}

async function open({ port, board }: Settings): Promise<Port> {
  if (port?.trim() === "") throw new PicpyError("usage", "the port's name is empty");
  if (port === undefined) {
    const hint = "give --port /dev/ttyUSB0 (or COM3, tcp://host:port, or sim for a simulated board), or set PICPY_PORT";
    throw new PicpyError("usage", "there is no port to flash through", { hint });
  }
  if (port !== "sim") return openPort(port);
  return new SimulatedPort((await import("./simulated-board.ts")).boardWithBootloader(board));
}

/** Builds for the chip that was found. If that fails, the program that the chip holds is started again. */
async function prepare(bootloader: Bootloader, file: string, settings: Settings, options: FlashOptions, early?: Build) {
  const { identity } = bootloader;
  try {
    const board = boardFound(settings, identity);
    const fits = early?.flashLimit === identity.start && describeBoard(early.program.board) === describeBoard(board);
    const { program } = fits ? early : await build(file, { ...settings, board }, options, identity.start);
    return { program, plan: planFor(program.image, identity, program.mark !== undefined) };
  } catch (error) {
    await bootloader.start().catch(() => undefined);
    throw error;
  }
}

async function follow(port: Port, program: Program, session: Session, baud: number | undefined): Promise<RunResult> {
  const machine = port instanceof SimulatedPort ? port.machine : undefined;
  const startedAt = machine?.cycles ?? 0;
  if (baud !== undefined) await monitor(port, program, baud, session);
  if (!machine) return session.result(port.name, null);
  const { variables, lines } = program.symbols;
  // A program that is stopped by a limit sends no values.
  if (Object.keys(session.variables).length === 0) session.variables = readValues(variables, (at) => machine.peek(at));
  return session.result(port.name, machine.cycles - startedAt, lines.get(machine.pc));
}

/** Identifies the chip, builds for it, writes, verifies, starts the program and follows it. */
export async function flash(file: string, settings: Settings, options: FlashOptions): Promise<RunResult> {
  checkLimits(options);
  if (options.read?.length && (languageOf(file) !== "py" || options.monitor === false)) {
    throw new PicpyError("usage", "over a port, variables can be read only from a Python program that is monitored");
  }
  const early = await tryBuild(file, settings, options);
  const port = await open(settings);
  try {
    const usual = defaultBaud(settings.board.clockHz);
    const likelyBauds = [usual, settings.baud ?? usual];
    const bootloader = await Bootloader.connect(port, {
      likelyBauds,
      reset: settings.reset,
      askForReset: options.askForReset,
    });
    options.onProgress?.(`${port.name}: found a ${describeBoard(bootloader.identity)}`);
    const { program, plan } = await prepare(bootloader, file, settings, options, early);
    const session = new Session(program, options);
    for (const warning of plan.warnings) session.warn(report("config", warning, { file }));
    const monitors = options.monitor ?? program.mark?.sendsFrames ?? false;
    const baud = monitors ? (settings.baud ?? (await baudOf(program))) : undefined;

    const written = await writePlan(bootloader, plan);
    const done = plan.flash.length === 0 ? "the EEPROM" : `${program.size.words} words`;
    const how =
      written > 0 || plan.flash.length === 0 ? "written and verified" : "verified; the chip already held them";
    options.onProgress?.(`${port.name}: ${done} ${how}`);
    for (const byte of await bootloader.start(baud)) if (monitors) session.receive(byte);
    return await follow(port, program, session, baud);
  } finally {
    await port.close();
  }
}
