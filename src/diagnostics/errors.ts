/** A position in a user's file. Lines and columns count from 1, columns in characters. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
}

/** Stable names for the ways that picpy can fail. */
export type ErrorCode =
  | "usage"
  | "source"
  | "hex"
  | "port"
  | "programmer"
  | "verify"
  | "internal"
  | "exception"
  | "timeout"
  | "reset"
  | "firmware"
  | "aborted"
  | "closed";

export interface ErrorDetails {
  readonly place?: Place;
  /** What the user can do about it. */
  readonly hint?: string;
  /** Further places that explain it, such as the calls that led there. */
  readonly notes?: readonly Diagnostic[];
  /** Further errors that the same run found. */
  readonly others?: readonly PicpyError[];
}

export interface Diagnostic {
  readonly message: string;
  readonly place?: Place;
}

/** A failure that is shown to the user as a message, never as a stack. */
export class PicpyError extends Error {
  override readonly name = "PicpyError";
  readonly code: ErrorCode;
  readonly place?: Place;
  readonly hint?: string;
  readonly notes: readonly Diagnostic[];
  readonly others: readonly PicpyError[];

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message);
    this.code = code;
    this.place = details.place;
    this.hint = details.hint;
    this.notes = details.notes ?? [];
    this.others = details.others ?? [];
  }
}

export const abortedError = () => new PicpyError("aborted", "the operation was aborted");

/** The first of some errors, carrying the rest. */
export function together([first, ...rest]: readonly PicpyError[]): PicpyError {
  const { code, message, place, hint, notes } = first;
  const others = [...first.others, ...rest.flatMap((error) => [error, ...error.others])];
  return new PicpyError(code, message, { place, hint, notes, others });
}
