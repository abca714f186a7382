import type { Chip } from "../../chip/chip.ts";
import { chipWithDeviceId } from "../../chip/chips.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { formatHex } from "../../image/numerals.ts";
import { type Port, wireMs } from "../../port/port.ts";
import { resetBoard } from "../../port/reset.ts";
import { crc16 } from "../../wire/crc.ts";
import { HELLO } from "../../wire/protocol.ts";
import { findReply, Link } from "./link.ts";
import { CLOCK_SPLIT, COMMAND_BASE, RATES, toWords, VERSION } from "./protocol.ts";

/** What a bootloader says of itself. */
export interface Identity {
  readonly chip: Chip;
  readonly clockHz: number;
  readonly config: number;
  /** Its first address. A program has the flash below. */
  readonly start: number;
}

export interface ConnectOptions {
  /** The bootloader's likely rate, and then that of the program that may be running. */
  readonly likelyBauds: readonly number[];
  /** As `resetBoard` takes it. */
  readonly reset?: string;
  /** Asks a person for the reset button. With it, silence is waited out instead of being an error. */
  readonly askForReset?: () => void;
}

const IDENTITY_BYTES = 12;
/** Longer than the bootloader's gap, and short enough to try every rate within its window. */
const PROBE_MS = 50;
const ROUND_MS = 1500;
const ROUNDS = 3;
const KEPT_BYTES = 64;
const TINY_REPLY = /^[126<=][KB]$/;

function identityOf(payload: readonly number[], port: Port): Identity {
  const [version, start, deviceId, clockLow, clockHigh, config] = toWords(payload);
  const chip = chipWithDeviceId(deviceId);
  if (version === VERSION && chip) return { chip, clockHz: (clockHigh << CLOCK_SPLIT) | clockLow, config, start };
  const what = chip ? `is version ${version}` : `is for a chip with the ID ${formatHex(deviceId)}`;
  throw new PicpyError("programmer", `the bootloader on ${port.name} ${what}, which this picpy does not know`, {
    hint: "update picpy",
  });
}

/** Says hello at one rate after another. A program that has ended takes that as its cue to hand back. */
class Prober {
  heardAnything = false;
  /** Kept from one probe to the next, for a network whose replies come late. */
  private received: number[] = [];

  constructor(private readonly port: Port) {}

  async probe(baud: number): Promise<Identity | undefined> {
    const { port } = this;
    await port.setBaud(baud);
    await port.write(Uint8Array.of(HELLO));
    let answer: number[] = [];
    const began = port.now();
    const remaining = () => began + PROBE_MS + wireMs(answer.length > 0 ? IDENTITY_BYTES + 4 : 0, baud) - port.now();
    do {
      const bytes = Array.from(await port.read(Math.max(remaining(), 0)));
      answer = answer.concat(bytes).slice(-KEPT_BYTES);
      this.received = this.received.slice(-KEPT_BYTES).concat(bytes);
      const reply = findReply(this.received, crc16([HELLO]), IDENTITY_BYTES);
      if (reply) {
        this.received = [];
        return identityOf(reply.payload, port);
      }
    } while (remaining() > 0);
    // Tiny Bootloader would take a second hello for the start of a packet.
    if (TINY_REPLY.test(String.fromCharCode(...answer))) {
      throw new PicpyError("programmer", `the chip on ${port.name} has Tiny Bootloader, not picpy's`, {
        hint: "write the file from 'picpy build' with Tiny's own software",
      });
    }
    this.heardAnything ||= answer.length > 0;
    return undefined;
  }
}

function silence(port: Port, heardAnything: boolean): PicpyError {
  const message = heardAnything
    ? `the board on ${port.name} sends bytes, but no bootloader answers`
    : `nothing answers on ${port.name}`;
  const wiring = "check the board's power, and that the adapter's TX goes to RC7 and its RX to RC6; ";
  return new PicpyError("programmer", message, {
    hint:
      `${heardAnything ? "" : wiring}press the reset button just after flash starts, or give --reset; ` +
      "a new chip needs the file from 'picpy bootloader -o boot.hex' written to it once",
  });
}

/** Any request that passes its check makes the bootloader stay. This one reads a word. */
const STAY = { command: COMMAND_BASE, body: [0, 0, 1, 1], replyBytes: 2, workMs: 0 };

/** Gets a board into its bootloader, which then waits until it is told to start a program. */
export async function connect(port: Port, options: ConnectOptions): Promise<{ link: Link; identity: Identity }> {
  const rates = [options.likelyBauds[0], ...new Set([...options.likelyBauds, ...RATES])];
  const prober = new Prober(port);
  for (let round = 0; round < ROUNDS || options.askForReset; round++) {
    if (round < ROUNDS) await resetBoard(port, options.reset);
    if (round === 1) options.askForReset?.();
    for (const end = port.now() + ROUND_MS; port.now() < end; ) {
      for (const baud of rates) {
        const identity = await prober.probe(baud);
        const link = new Link(port, baud);
        if (identity && (await link.attempt(STAY))) return { link, identity };
      }
    }
  }
  throw silence(port, prober.heardAnything);
}
