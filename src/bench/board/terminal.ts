// A terminal for a board whose program is not known: it may be picpy's or anyone's, and in the middle of anything.
import { setTimeout as pause } from "node:timers/promises";
import { defaultBaud } from "../../chip/baud.ts";
import { abortedError, PicpyError } from "../../diagnostics/errors.ts";
import { resetBoard } from "../../port/reset.ts";
import type { Settings } from "../../project/settings.ts";
import { type Ending, FrameDecoder } from "../../wire/decoder.ts";
import { Input, type InputSource } from "../input.ts";
import { Line } from "../remote/line.ts";
import { Connection } from "./connection.ts";

export interface TerminalOptions {
  readonly input: InputSource;
  /** Whether a person types the input. A file's lines wait until the program seems ready for them. */
  readonly isTyped: boolean;
  readonly resets: boolean;
  readonly reconnects: boolean;
  /** Whether picpy's frames are passed on as any other bytes are. */
  readonly isRaw: boolean;
  readonly signal: AbortSignal;
  readonly onOutput: (bytes: Uint8Array) => void;
  readonly onEnding: (ending: Ending) => void;
  readonly onStatus: (status: "connected" | "disconnected", baud: number) => void;
}

const RETRY_MS = 250;
const POLL_MS = 20;
/** Opening a port resets some boards, whose bootloader would take a first line for its own. */
const START_MS = 1200;
/** Between the lines for a program that never asks for one. */
const LINE_MS = 100;

async function talk(
  connection: Connection,
  settings: Settings,
  input: Input,
  options: TerminalOptions,
  resets: boolean,
) {
  const { signal, onOutput } = options;
  const { clockHz } = settings.board;
  const baud = settings.baud ?? defaultBaud(clockHz);
  let port = await connection.attach(baud);
  if (resets && !(await resetBoard(port, settings.reset))) port = await connection.start(baud);
  options.onStatus("connected", baud);

  const text: number[] = [];
  let [asked, answered] = [0, 0];
  const decoder = new FrameDecoder({
    text: (byte) => text.push(byte),
    ready: () => asked++,
    values: () => undefined,
    stopped(ending) {
      onOutput(Uint8Array.from(text.splice(0)));
      options.onEnding(ending);
    },
  });
  function receive(bytes: Uint8Array): void {
    if (!options.isRaw) for (const byte of bytes) decoder.push(byte);
    onOutput(options.isRaw ? bytes : Uint8Array.from(text.splice(0)));
  }
  const line = new Line(port, { isSimulated: false, baud, clockHz, receive });
  try {
    for (let waitMs = START_MS; ; waitMs = asked > 0 ? Infinity : LINE_MS) {
      while (!(await input.wait(POLL_MS)) || input.ended) await line.pause(input.ended ? Infinity : 0, signal);
      if (!options.isTyped) await line.until(() => asked > answered, waitMs, signal);
      const { bytes, isComplete } = options.isRaw ? { bytes: input.take(), isComplete: true } : input.takeAnswer();
      if (isComplete) answered = asked;
      await line.send(bytes, 1, signal);
    }
  } finally {
    await line.release(abortedError());
  }
}

/** Goes on until the signal ends it. A port that is missing from the start is an error. */
export async function runTerminal(settings: Settings, options: TerminalOptions): Promise<void> {
  const { signal, reconnects } = options;
  const input = new Input(options.input);
  const isLoss = (error: unknown) => error instanceof PicpyError && error.code === "port";
  let connection: Connection | undefined = await Connection.open(settings, { signal });
  for (let isFirst = true; connection || !signal.aborted; isFirst = false) {
    try {
      connection ??= await Connection.open(settings, { signal });
      await talk(connection, settings, input, options, isFirst && options.resets);
    } catch (error) {
      if (signal.aborted) return;
      if (!reconnects || !isLoss(error)) throw error;
      if (connection) options.onStatus("disconnected", 0);
    } finally {
      await connection?.close();
      connection = undefined;
    }
    await pause(RETRY_MS);
  }
}
