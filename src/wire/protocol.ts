// What a running program tells its host. Its text is UTF-8, which never uses the bytes that start a frame.

export const FRAME = {
  /** The program has ended. */
  END: 0xf8,
  /** Then a fault code and the low byte of the line. The program has stopped. */
  RAISE: 0xf9,
  /** Then an exception's message as text, up to the next frame. */
  MESSAGE: 0xfa,
  /** Then a file number and the high byte of the line, for the next RAISE. Left out when both are 0, and repeated, highest bytes first, when they need more. */
  PLACE: 0xfb,
  /** `input()` waits for a line. */
  READY: 0xfc,
  /** Then the RAM bytes of the readable variables, in the order of their layouts. Comes before END or RAISE. */
  VALUES: 0xfd,
  /** Then the call server's reply, whose first byte counts all before its CRC. */
  REPLY: 0xfe,
  /** The call server has missed a request, and is listening now. */
  AGAIN: 0xff,
} as const;

/** Asks a program that has ended to return to the bootloader. */
export const HELLO = 0xc1;
/** Answers READY when the input has ended; it is what Ctrl-D sends. */
export const END_OF_INPUT = 0x04;

/**
 * The four ID words hold one hex digit each: the two of the mark, the version of this protocol, and
 * whether the program sends frames.
 */
export const IMAGE_MARK = 0xb1;
export const WIRE_VERSION = 1;

/**
 * A program that sends no frames stops in a `goto $` followed by STOP_RECORD + a fault code, and then, unless
 * the code is 0 for a normal end, by a word that holds the line. No assembler gives this encoding of `addlw`.
 */
export const STOP_RECORD = 0x3f00;
/** Stands for any line from this one on, whose quotient and remainder by it follow. */
export const LATE_LINE = 0x3fff;
