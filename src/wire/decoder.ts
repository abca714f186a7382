import { CRC_BYTES, decodeReply, type Reply } from "./calls.ts";
import { FRAME } from "./protocol.ts";

/** How a program stopped. */
export type Ending = { readonly kind: "end" } | Raised;

export interface Raised {
  readonly kind: "raise";
  readonly fault: number;
  readonly file: number;
  readonly line: number;
  /** The text that the program gave its exception, if any. */
  readonly message?: string;
}

export interface FrameListener {
  /** A byte of what the program printed. */
  text(byte: number): void;
  ready(): void;
  values(bytes: readonly number[]): void;
  stopped(ending: Ending): void;
  /** Undefined if it came damaged, or if the server asks for the request again. */
  reply?(reply: Reply | undefined): void;
}

const FIRST_FRAME_BYTE = FRAME.END;
/** A line that turns to noise in the middle of a message must not fill memory. */
const LONGEST_MESSAGE = 65536;

/** Parts a program's text from its frames. It is pushed bytes, and may be started and cut off anywhere. */
export class FrameDecoder {
  private frame?: { readonly length: number; readonly bytes: number[]; readonly done: (bytes: number[]) => void };
  /** The last two. */
  private messages: number[][] = [];
  private inMessage = false;
  private place = { file: 0, lineHigh: 0 };

  /** `valueBytes` is the length of the program's VALUES frame, which does not say so itself. */
  constructor(
    private readonly listener: FrameListener,
    private readonly valueBytes = 0,
  ) {}

  push(byte: number): void {
    if (this.frame) {
      const { length, bytes, done } = this.frame;
      if (bytes.push(byte) < length) return;
      this.frame = undefined;
      done(bytes);
    } else if (byte >= FIRST_FRAME_BYTE) this.begin(byte);
    else if (!this.inMessage) this.listener.text(byte);
    else if (this.messages[0]?.length < LONGEST_MESSAGE) this.messages[0].push(byte);
  }

  /** Gives up a frame whose rest has been lost. */
  abandonFrame(): void {
    this.frame = undefined;
    this.inMessage = false;
  }

  /** The exception messages that have come since the last call, the latest first. */
  takeMessages(): string[] {
    return this.messages.splice(0).map((bytes) => new TextDecoder().decode(Uint8Array.from(bytes)));
  }

  private begin(kind: number): void {
    this.inMessage = kind === FRAME.MESSAGE;
    if (kind === FRAME.MESSAGE) this.messages = [[], ...this.messages.slice(0, 1)];
    if (kind === FRAME.END) this.listener.stopped({ kind: "end" });
    if (kind === FRAME.READY) this.listener.ready();
    if (kind === FRAME.VALUES) this.expect(this.valueBytes, (bytes) => this.listener.values(bytes));
    if (kind === FRAME.RAISE) this.expect(2, ([fault, lineLow]) => this.raise(fault, lineLow));
    if (kind === FRAME.AGAIN) this.listener.reply?.(undefined);
    if (kind === FRAME.REPLY) {
      this.expect(1, ([length]) =>
        this.expect(length - 1 + CRC_BYTES, (rest) => this.listener.reply?.(decodeReply([length, ...rest]))),
      );
    }
    if (kind === FRAME.PLACE) {
      this.expect(2, ([file, lineHigh]) => {
        this.place = { file: (this.place.file << 8) | file, lineHigh: (this.place.lineHigh << 8) | lineHigh };
      });
    }
  }

  private expect(length: number, done: (bytes: number[]) => void): void {
    if (length === 0) done([]);
    else this.frame = { length, bytes: [], done };
  }

  private raise(fault: number, lineLow: number): void {
    const { file, lineHigh } = this.place;
    this.place = { file: 0, lineHigh: 0 };
    this.listener.stopped({
      kind: "raise",
      fault,
      file,
      line: (lineHigh << 8) | lineLow,
      message: this.takeMessages()[0],
    });
  }
}
