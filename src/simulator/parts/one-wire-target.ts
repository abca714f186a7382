import type { Circuit, Rule } from "./circuit.ts";

const RESET: Rule = { what: "the reset pulse", least: 480 };
const AFTER_RESET: Rule = { what: "the time from a reset to the first slot", least: 480 };
const SLOT: Rule = { what: "a slot with its recovery", least: 61 };
const RECOVERY: Rule = { what: "the high time between slots", least: 1 };
const SHORT_LOW: Rule = { what: "the low pulse of a 1", least: 1, most: 15 };
const LONG_LOW: Rule = { what: "the low pulse of a 0", least: 60, most: 120 };
const SAMPLE: Rule = { what: "the time from the start of a slot to reading the pin", most: 15 };

/** A typical part samples the line, or lets go of it, this far into a slot. */
const SLOT_MIDDLE = 30;
const [PRESENCE_DELAY, PRESENCE] = [30, 120];
/** A low pulse of over this length is taken as meant for a reset. */
const LONGEST_BIT = 240;

/** What a device does in a slot: send a bit, send one that is worked out only then, or listen. */
type Role = boolean | (() => boolean) | "listen";

/** Yields its role in the next slot, and is told the bit that it heard. */
export type Dialogue<Result = void> = Generator<Role, Result, boolean>;

export function* hearByte(): Dialogue<number> {
  let byte = 0;
  for (let bit = 0; bit < 8; bit++) if (yield "listen") byte |= 1 << bit;
  return byte;
}

export const bitsOf = (bytes: readonly number[]) =>
  bytes.flatMap((byte) => Array.from({ length: 8 }, (_, bit) => ((byte >> bit) & 1) === 1));

export function* sendBytes(bytes: readonly number[]): Dialogue {
  for (const bit of bitsOf(bytes)) yield bit;
}

/** The bytes, followed by their Dallas CRC. */
export function withCrc(bytes: readonly number[]): number[] {
  const crc = bitsOf(bytes).reduce((sum, bit) => (sum >> 1) ^ ((sum & 1) === (bit ? 1 : 0) ? 0 : 0x8c), 0);
  return [...bytes, crc];
}

/** Puts a device on a 1-Wire bus, with its pull-up. Each reset starts a new dialogue. */
export function attachOneWireTarget(circuit: Circuit, pin: string, begin: () => Dialogue): void {
  const line = circuit.lead(pin);
  const play = circuit.player();
  line.pull(1);
  let high = line.high;
  let dialogue: Dialogue | undefined;
  let role: Role | undefined;
  let [fellAt, roseAt, resetAt] = [-Infinity, -Infinity, -Infinity];
  /** The low pulse that the master has begun, and the times that led up to it. */
  let slot: { readonly sincePrevious: number; readonly recovery: number } | undefined;
  let awaitsSample = false;

  function* holdLow(delay: number, length: number): Generator<number> {
    if (delay > 0) yield delay;
    line.drive(0);
    yield length;
    line.drive(null);
  }

  function onFall(): void {
    const { now } = circuit;
    slot = { sincePrevious: now - fellAt, recovery: now - roseAt };
    fellAt = now;
    awaitsSample = role !== undefined && role !== "listen";
    if (role === false || (typeof role === "function" && !role())) play(holdLow(0, SLOT_MIDDLE));
  }

  function onReset(width: number): void {
    awaitsSample = false;
    if (!circuit.check(RESET, width)) return;
    dialogue = begin();
    role = dialogue.next().value ?? undefined;
    resetAt = circuit.now;
    play(holdLow(PRESENCE_DELAY, PRESENCE));
  }

  function onRise({ sincePrevious, recovery }: NonNullable<typeof slot>): void {
    const width = circuit.now - fellAt;
    if (width > LONGEST_BIT) onReset(width);
    else if (role !== undefined) {
      circuit.check(AFTER_RESET, fellAt - resetAt);
      circuit.check(SLOT, sincePrevious);
      circuit.check(RECOVERY, recovery);
      if (role === "listen") circuit.check(width < SLOT_MIDDLE ? SHORT_LOW : LONG_LOW, width);
      role = dialogue?.next(width < SLOT_MIDDLE).value ?? undefined;
    }
  }

  circuit.watch([line], () => {
    if (line.high === high) return;
    high = line.high;
    if (!high && line.drivenByChip) onFall();
    if (!high) return;
    const ended = slot;
    [slot, roseAt] = [undefined, circuit.now];
    if (ended) onRise(ended);
  });
  circuit.onSample(line, (time) => {
    if (awaitsSample) circuit.check(SAMPLE, Math.max(time - fellAt, 0));
    awaitsSample = false;
  });
}
