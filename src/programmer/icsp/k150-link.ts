// The line to a K150: its restart, its one-letter replies, and what their absence means.
import { PicpyError } from "../../diagnostics/errors.ts";
import { formatHex } from "../../image/numerals.ts";
import { ignoreFor, type Port } from "../../port/port.ts";
import { Reader } from "../../port/reader.ts";

const BAUD = 19200;
const RESET_MS = 100;
const GREETING_MS = 400;
const ATTENTION_TRIES = 4;
const SILENCE_MS = 5000;
const MOST_STRAY_BYTES = 64;
const [GREETING, OUT_OF_COMMAND_MODE] = Buffer.from("BQ");

/** Ends command mode. It is answered with Q, in that mode and out of it. */
export const LEAVE = 1;

export class K150Link {
  /** Whether the port has the line that restarts it. */
  canRestart = false;
  private readonly reader: Reader;

  constructor(readonly port: Port) {
    this.reader = new Reader(port);
  }

  async open(): Promise<void> {
    await this.port.setBaud(BAUD);
    await this.restart();
    let heardAnything = false;
    for (let tries = 0; tries < ATTENTION_TRIES; tries++) {
      await this.send([LEAVE]);
      const heard = await this.reader.takeThrough([OUT_OF_COMMAND_MODE], MOST_STRAY_BYTES, 2 * GREETING_MS);
      heardAnything ||= heard.length > 0;
      if (heard.at(-1) !== OUT_OF_COMMAND_MODE) continue;
      // An earlier try may still be answered.
      if (tries > 0) await ignoreFor(this.port, GREETING_MS);
      return this.reader.discard();
    }
    const { name } = this.port;
    const what = heardAnything ? `what answers on ${name} is no K150` : `no K150 answers on ${name}`;
    throw new PicpyError("programmer", what, {
      hint: "check the port with 'picpy ports', and unplug the programmer and plug it in again",
    });
  }

  /** DTR restarts it. Which level lets it run differs between units. */
  async restart(): Promise<void> {
    this.canRestart = await this.port.setLines({ dtr: true, rts: true });
    if (!this.canRestart) return;
    await ignoreFor(this.port, RESET_MS);
    await this.reader.discard();
    for (const dtr of [false, true]) {
      await this.port.setLines({ dtr, rts: true });
      if ((await this.reader.take(2, GREETING_MS)).includes(GREETING)) return;
    }
  }

  send(bytes: readonly number[]): Promise<void> {
    return this.port.write(Uint8Array.from(bytes));
  }

  /** Gives the next reply, which must be one of the `letters`. */
  async expect(letters: string, what: string): Promise<string> {
    const [reply] = await this.reader.take(1, SILENCE_MS);
    if (reply !== undefined && letters.includes(String.fromCharCode(reply))) return String.fromCharCode(reply);
    const how = reply === undefined ? "stopped answering at" : `answered ${formatHex(reply, 2)} to`;
    throw new PicpyError("programmer", `the K150 on ${this.port.name} ${how} ${what}`, {
      hint: "unplug the programmer, plug it in and try again",
    });
  }

  async ask(bytes: readonly number[], letter: string, what: string): Promise<void> {
    await this.send(bytes);
    await this.expect(letter, what);
  }

  async take(count: number, what: string, onBytes?: (have: number) => void): Promise<Buffer> {
    const bytes = await this.reader.take(count, SILENCE_MS, onBytes);
    if (bytes.length === count) return Buffer.from(bytes);
    const message = `short read of ${what}: the K150 on ${this.port.name} sent ${bytes.length} of ${count} bytes`;
    throw new PicpyError("programmer", message, { hint: "check the USB cable, and try again" });
  }
}
