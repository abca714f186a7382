import { CHIP_NAMES, findChip } from "../chip/chips.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import { EEPROM_ADDRESS } from "../image/image.ts";
import type { Settings } from "../project/settings.ts";
import { Connection, type ConnectionOptions, expectedTarget } from "./connection.ts";
import { describeBoard } from "./describe.ts";
import { monitor } from "./monitor.ts";
import { checkRunnable, holdsCode, type LoadOptions, languageOf, loadProgram, type Program } from "./program.ts";
import { baudOf } from "./program-baud.ts";
import { type RunResult, report } from "./result.ts";
import { checkLimits, Session, type SessionOptions } from "./session.ts";
import { readValues } from "./values.ts";

export interface FlashOptions
  extends Omit<SessionOptions, "maxCycles">,
    ConnectionOptions,
    Pick<LoadOptions, "checks" | "dialect" | "read"> {
  /** Whether to stay with the program. By default, only if it reports. */
  readonly monitor?: boolean;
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
  const { flashLimit } = expectedTarget(settings);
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

async function follow(connection: Connection, program: Program, session: Session, baud?: number): Promise<RunResult> {
  const port = await connection.start(baud);
  const { machine } = connection;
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
  const connection = await Connection.open(settings, options);
  try {
    const { board, flashLimit } = await connection.identify();
    const fits = early?.flashLimit === flashLimit && describeBoard(early.program.board) === describeBoard(board);
    const { program } = fits ? early : await build(file, { ...settings, board }, options, flashLimit);
    const session = new Session(program, options);
    const monitors = options.monitor ?? program.mark?.sendsFrames ?? false;
    const baud = monitors ? (settings.baud ?? (await baudOf(program))) : undefined;
    const { warnings } = await connection.write(program);
    for (const warning of warnings) session.warn(report("config", warning, { file }));
    return await follow(connection, program, session, baud);
  } finally {
    await connection.close();
  }
}
