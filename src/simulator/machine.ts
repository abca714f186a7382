import type { Board } from "../chip/chip.ts";
import type { Image } from "../image/image.ts";
import type { Warning } from "./warnings.ts";

export interface MachineOptions {
  /** Chooses the junk that RAM holds at power-on. */
  readonly seed?: number;
  /** Whether to warn of reading RAM that was never written. Turn it off for compiled code. On by default. */
  readonly warnUnwritten?: boolean;
  /** Whether to count the cycles spent at each address. */
  readonly profile?: boolean;
  /** Called as each warning is added to `warnings`. */
  readonly onWarning?: (warning: Warning) => void;
}

/**
 * - `limit`: the cycle that was asked for has come.
 * - `stopped`: a listener called `stop()`.
 * - `halted`: `pc` is at a `goto $` that nothing can interrupt, and the UART and EEPROM have finished their work.
 *   It is reported once; running on idles there until the limit.
 */
export type StopReason = "limit" | "stopped" | "halted";

export type ResetKind = "power-on" | "brown-out" | "mclr" | "watchdog";

/** The far end of the chip's serial line. */
export interface SerialLine {
  /** This end's rate. One that differs from the chip's garbles bytes both ways. Unset, it follows the chip. */
  baud: number | undefined;
  /** Called as the stop bit of each byte from the chip ends. */
  onByte: ((byte: number) => void) | undefined;
  /** Queues bytes for the chip, back to back. Those that it is not ready for are lost, as on a real line. */
  send(bytes: Iterable<number>): void;
  /** The same, but each byte waits until the receiver is on and empty, so that none is lost. */
  sendPaced(bytes: Iterable<number>): void;
  /** Bytes that have not reached the chip yet. */
  readonly queued: number;
  /** Whether the chip has bytes on their way out. */
  readonly transmitting: boolean;
}

/** A chip on a board, with a program in it. Time is counted in instruction cycles, four clock periods each. */
export declare class Machine {
  /** An image with no configuration word runs with the watchdog off and self-write allowed. */
  constructor(board: Board, image: Image, options?: MachineOptions);
  readonly board: Board;
  readonly uart: SerialLine;
  /** The live cells: writing to them changes the chip's. */
  readonly eeprom: Uint8Array;
  readonly warnings: readonly Warning[];
  /** Cycles spent at each address of flash, if the `profile` option was given. */
  readonly profile: Float64Array | undefined;
  /** Cycles since the machine was made. Sleep counts, and a reset does not clear it. */
  get cycles(): number;
  get seconds(): number;
  get pc(): number;
  get w(): number;
  /** The cycles in that many seconds. */
  cyclesIn(seconds: number): number;
  /** Runs until `cycles` is at least `limit`, which may be Infinity. */
  run(limit: number): StopReason;
  /** Makes `run` return after the current instruction. */
  stop(): void;
  /** Calls `action` between instructions, once `cycle` has come. Returns a function that cancels it. */
  at(cycle: number, action: () => void): () => void;
  /** Restarts the program. Flash and EEPROM are kept; so is RAM, except at power-on. "mclr" by default. */
  reset(kind?: ResetKind): void;
  /** The byte at a 9-bit address or in a named register, without the side effects of a read. */
  peek(where: number | string): number;
  /** Writes as the program would. */
  poke(where: number | string, value: number): void;
  /** Calls `listener` after each write there, with `cycles` at the start of the instruction. Returns its remover. */
  onWrite(where: number | string, listener: (value: number) => void): () => void;
  /** A word of flash. */
  word(address: number): number;
  /** Flash and EEPROM as they are now, without erased words and cells, and the ID and configuration words. */
  image(): Image;
}
