import { type PartsOption, withParts } from "../chip/parts.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import { isSameFile, openForWriting } from "../project/files.ts";
import type { Settings } from "../project/settings.ts";
import { Machine } from "../simulator/machine.ts";
import { summariseProfile } from "../simulator/profile.ts";
import { recordVcd } from "../simulator/vcd.ts";
import { readStopRecord } from "../wire/marks.ts";
import { keepEeprom } from "./eeprom-file.ts";
import { placeOf, reportWarning } from "./places.ts";
import { checkRunnable, type LoadOptions, loadProgram, type Program } from "./program.ts";
import { type FrameListener, RealTime } from "./real-time.ts";
import type { RunResult } from "./result.ts";
import { checkLimits, Session, type SessionOptions } from "./session.ts";
import { readValues } from "./values.ts";

/** What a pin is given from outside, and from when. */
export interface PinEvent {
  /** As in "RB0", "B0" or "AN0". */
  readonly pin: string;
  /** A level, a voltage from 0 to 5, or null to let go of the pin. */
  readonly value: 0 | 1 | null | { readonly volts: number };
  /** Simulated seconds; 0 by default. */
  readonly at?: number;
}

export interface SimulationOptions extends SessionOptions, Pick<LoadOptions, "checks" | "dialect" | "read"> {
  /** A file that keeps the EEPROM between runs. */
  readonly eeprom?: string;
  readonly pins?: readonly PinEvent[];
  /** Parts to wire to the chip, beside or in place of the board's. */
  readonly parts?: PartsOption;
  /** A file that takes every pin, and the variables that are read, as a value change dump. */
  readonly vcd?: string;
  /** Whether the dump has a trace for each bit of a variable. */
  readonly vcdBits?: boolean;
  /** False sends input back to back, as a plain terminal does, so that the UART can overrun. */
  readonly pacing?: boolean;
  /** Whether to count the cycles of each function and line. */
  readonly profile?: boolean;
  /** Is shown the parts many times a second, and makes the run keep to the wall clock. */
  readonly onFrame?: FrameListener;
}

const SLICE_CYCLES = 1_000_000;
const INPUT_WAIT_MS = 50;
/** How long a run with a limit waits in all for input that the program may not even want. */
const PATIENCE_MS = 500;

/** Gives a program that reads the UART itself all input as it comes, once its receiver is on. */
class RawFeed {
  private readonly receiveMask: number;

  constructor(
    private readonly machine: Machine,
    private readonly session: Session,
    private readonly send: (bytes: Uint8Array) => void,
    private patienceMs: number,
  ) {
    this.receiveMask = 1 << (machine.board.chip.bits.get("CREN") ?? 0);
    const stopWatching = machine.onWrite("RCSTA", (value) => {
      if (!(value & this.receiveMask)) return;
      machine.stop();
      queueMicrotask(stopWatching);
    });
  }

  /** While the input is open and silent, the chip keeps to the wall clock, as it would for a person who types. */
  async feed(): Promise<void> {
    const { machine, session } = this;
    if (session.input.ended || machine.uart.queued > 0 || !(machine.peek("RCSTA") & this.receiveMask)) return;
    const waitMs = Math.min((SLICE_CYCLES * 1000) / machine.cyclesIn(1), this.patienceMs, PATIENCE_MS);
    if (await session.input.wait(waitMs)) this.send(session.input.take());
    else this.patienceMs -= waitMs;
  }
}

/** Nothing can move the core again. Other tools' programs end that way, but picpy's have ended only at a stop record. */
function comeToRest(machine: Machine, { mark, symbols }: Program, session: Session, isLimited: boolean): void {
  const word = (offset: number) => machine.word(machine.pc + offset);
  const ending = mark && !machine.sleepsForGood && readStopRecord(word(1), word(2), word(3), word(4));
  if (!mark) session.end({ kind: "end" });
  else if (!ending) {
    if (!isLimited) session.stopAtLimit("stopped, since the program waits here and nothing can wake or interrupt it");
  } else if (ending.kind === "end") session.end(ending);
  else session.end({ ...ending, message: symbols.messages.get(machine.pc) }, symbols.lines.get(machine.pc)?.file);
}

/** The cycle at which the user's own limit falls, or Infinity. */
const givenLimit = (machine: Machine, { maxCycles = Infinity, timeout = Infinity }: SimulationOptions) =>
  Math.min(maxCycles, machine.cyclesIn(timeout));

async function drive(machine: Machine, program: Program, session: Session, options: SimulationOptions): Promise<void> {
  const { maxCycles = Infinity } = options;
  const timeoutCycles = machine.cyclesIn(session.timeout);
  const limit = Math.min(maxCycles, timeoutCycles);
  const isLimited = givenLimit(machine, options) !== Infinity;
  const realTime = options.onFrame && new RealTime(machine, options.onFrame);
  const send = (bytes: Uint8Array) => machine.uart[options.pacing === false ? "send" : "sendPaced"](bytes);
  const patienceMs = realTime ? 0 : limit === Infinity ? Infinity : PATIENCE_MS;
  const raw = program.mark?.sendsFrames ? undefined : new RawFeed(machine, session, send, patienceMs);
  machine.uart.onByte = (byte) => {
    session.receive(byte);
    if (session.isOver || session.awaitsInput) machine.stop();
  };
  while (!session.isOver) {
    await realTime?.keepPace();
    await raw?.feed();
    if (session.awaitsInput && machine.uart.queued === 0) {
      send(await session.answer(realTime ? 0 : INPUT_WAIT_MS));
    }
    // Unless someone watches, no time passes while input() waits, so that a run is the same however its input comes.
    if (realTime || !session.awaitsInput || machine.uart.queued > 0) {
      const reason = machine.run(Math.min(limit, realTime?.frameEnd ?? machine.cycles + SLICE_CYCLES));
      if (reason === "halted" || machine.sleepsForGood) comeToRest(machine, program, session, isLimited);
      if (machine.cycles >= maxCycles) session.stopAtLimit(`stopped after ${maxCycles} cycles`);
      else if (machine.cycles >= timeoutCycles) session.stopAtTimeout();
    }
    await session.flush();
  }
}

/** Peripherals such as PWM go on after a program has stopped, so a waveform is recorded up to the limit. */
async function runOn(machine: Machine, session: Session, options: SimulationOptions): Promise<void> {
  const limit = givenLimit(machine, options);
  while (limit !== Infinity && machine.cycles < limit && !options.signal?.aborted) {
    machine.run(Math.min(limit, machine.cycles + SLICE_CYCLES));
    await session.flush();
  }
}

/** Gives the function that finishes the file. */
function startVcd(machine: Machine, { file, symbols }: Program, path: string, bitByBit?: boolean): () => void {
  if (isSameFile(path, file)) throw new PicpyError("usage", `the value change dump would overwrite ${file}`);
  const { write, close } = openForWriting(path);
  const finish = recordVcd(machine, { write, variables: symbols.variables, bitByBit });
  return () => {
    finish();
    close();
  };
}

/** Runs a file in the simulator, from power-on and with no bootloader. */
export async function simulate(file: string, settings: Settings, options: SimulationOptions): Promise<RunResult> {
  checkLimits(options);
  const program = await loadProgram(file, settings, {
    checks: options.checks,
    dialect: options.dialect,
    read: options.read,
  });
  checkRunnable(program);
  const { symbols, mark } = program;
  const session = new Session(program, options);
  const machine = new Machine(withParts(program.board, options.parts), program.image, {
    warnUnwritten: !mark,
    profile: options.profile,
    onWarning: (warning) => session.warn(reportWarning(program, warning)),
  });
  machine.uart.baud = settings.baud;
  machine.pins.schedule(
    (options.pins ?? []).map(({ pin, value, at = 0 }) => ({ pin, signal: value, cycle: machine.cyclesIn(at) })),
  );
  const saveEeprom = options.eeprom === undefined ? undefined : keepEeprom(machine.eeprom, options.eeprom, !!mark);
  const finishVcd = options.vcd === undefined ? undefined : startVcd(machine, program, options.vcd, options.vcdBits);
  try {
    await drive(machine, program, session, options);
    session.variables = readValues(symbols.variables, (address) => machine.peek(address));
    const result = await session.result("sim", machine.cycles, placeOf(program, machine.pc, machine.callers));
    const profile = machine.profile && summariseProfile(machine.profile, symbols);
    const parts = machine.parts.names.length > 0 && machine.parts.readAll();
    if (finishVcd) await runOn(machine, session, options);
    return { ...result, ...(parts && { parts }), ...(profile && { profile }) };
  } finally {
    saveEeprom?.();
    finishVcd?.();
  }
}
