import { keeps, type Maker, type Rule } from "./circuit.ts";

const START: Rule = { what: "the start pulse", least: 800, most: 20_000 };
const POWER_ON: Rule = { what: "the wait after power-on", least: 1e6 };
const REST: Rule = { what: "the time from one reading to the next", least: 2e6 };
/** A shorter low comes of setting up the pin, and is no attempt at a start. */
const NOISE: Rule = { what: "noise", most: 20 };

const [ANSWER_DELAY, ANSWER_HALF] = [30, 80];
const [BIT_LOW, ZERO_HIGH, ONE_HIGH] = [50, 26, 70];
const NEGATIVE = 0x8000;

function bytesOf(humidity: number, temperature: number): number[] {
  const tenths = Math.round(Math.abs(temperature) * 10);
  const words = [Math.round(humidity * 10), temperature < 0 && tenths > 0 ? tenths | NEGATIVE : tenths];
  const bytes = words.flatMap((word) => [word >> 8, word & 0xff]);
  return [...bytes, bytes.reduce((sum, byte) => sum + byte) & 0xff];
}

/** A humidity and temperature sensor, also sold as the AM2302, with its pull-up. */
export const dht22: Maker<"dht22"> = (circuit, part) => {
  const line = circuit.lead(part.pin);
  const play = circuit.player();
  let fellAt: number | undefined;
  let readAt = -Infinity;
  let measurements = 0;
  let sending = false;

  function* pulse(low: number, high: number): Generator<number> {
    line.drive(0);
    yield low;
    line.drive(null);
    yield high;
  }

  function* send(): Generator<number> {
    sending = true;
    measurements++;
    yield ANSWER_DELAY;
    // The data sheet lets the host hold the line high for a while, so the answer starts gently.
    line.pull(0);
    yield ANSWER_HALF / 2;
    line.drive(0);
    line.pull(1);
    yield* pulse(ANSWER_HALF / 2, ANSWER_HALF);
    for (const byte of bytesOf(part.humidity, part.temperature)) {
      for (let mask = 0x80; mask > 0; mask >>= 1) yield* pulse(BIT_LOW, byte & mask ? ONE_HIGH : ZERO_HIGH);
    }
    yield* pulse(BIT_LOW, 0);
    sending = false;
  }

  line.pull(1);
  circuit.watch([line], () => {
    const { now } = circuit;
    const width = line.high && fellAt !== undefined ? now - fellAt : 0;
    fellAt = line.high || sending ? undefined : (fellAt ?? now);
    if (keeps(NOISE, width)) return;
    if (!circuit.check(START, width) && width < (START.least ?? 0)) return;
    circuit.check(POWER_ON, now);
    circuit.check(REST, now - readAt);
    readAt = now;
    play(send());
  });
  return { read: () => ({ measurements }) };
};
