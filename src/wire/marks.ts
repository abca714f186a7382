// What picpy leaves in an image, so that a HEX file can report without its source.
import type { Ending } from "./decoder.ts";
import { IMAGE_MARK, LATE_LINE, STOP_RECORD } from "./protocol.ts";

export interface Mark {
  readonly version: number;
  readonly sendsFrames: boolean;
}

/** The mark in an image's four ID words, or undefined if another tool made the image. */
export function readMark(idWords: readonly (number | undefined)[]): Mark | undefined {
  const [high, low, version, frames] = idWords.map((word) => (word ?? 0) & 0xf);
  return ((high << 4) | low) === IMAGE_MARK ? { version, sendsFrames: frames !== 0 } : undefined;
}

const NO_FAULT = 0xff;

/** The ending that the words after a `goto $` record, if they are a stop record. Erased flash is none. */
export function readStopRecord(record: number, early: number, high = 1, low = 0): Ending | undefined {
  const line = early === LATE_LINE ? high * LATE_LINE + low : early;
  const fault = record - STOP_RECORD;
  if (fault < 0 || fault >= NO_FAULT) return undefined;
  return fault === 0 ? { kind: "end" } : { kind: "raise", fault, file: 0, line };
}
