// A character display, on the chip's pins or behind a PCF8574.
import type { Maker, Rule } from "./circuit.ts";
import { Hd44780Controller } from "./hd44780-controller.ts";
import { Hd44780Memory } from "./hd44780-memory.ts";
import { attachI2cTarget, STANDARD_MODE } from "./i2c-target.ts";

// The HD44780U's bus timing at 5 V.
const PULSE: Rule = { what: "the pulse on E", least: 0.23 };
const CYCLE: Rule = { what: "the time from one pulse on E to the next", least: 0.5 };
const CONTROL_SET_UP: Rule = { what: "the time from setting RS and RW to the rise of E", least: 0.04 };
const CONTROL_HOLD: Rule = { what: "the time from the fall of E to a change of RS or RW", least: 0.01 };
const DATA_SET_UP: Rule = { what: "the time from setting the data to the fall of E", least: 0.08 };
const DATA_HOLD: Rule = { what: "the time from the fall of E to a change of the data", least: 0.01 };
const READ_DELAY = 0.16;

/** Data pins that are not wired are pulled up inside the display. */
const UNWIRED = 0x0f;

export const hd44780: Maker<"hd44780"> = (circuit, part) => {
  const memory = new Hd44780Memory(part);
  const controller = new Hd44780Controller(circuit, memory);
  const [e, rs] = [circuit.lead(part.e), circuit.lead(part.rs)];
  const [rw, backlight] = [part.rw, part.backlight].map((pin) => (pin === undefined ? undefined : circuit.lead(pin)));
  const data = part.data.map((pin) => circuit.lead(pin));
  const lowestBit = 8 - data.length;
  const play = circuit.player();
  const sample = () => ({
    enabled: e.high,
    isData: rs.high,
    reading: rw?.high ?? false,
    byte: data.reduce((byte, { high }, bit) => (high ? byte | (1 << (lowestBit + bit)) : byte), lowestBit && UNWIRED),
  });
  let last = sample();
  let [roseAt, cycle, controlSetUp, controlAt, dataAt] = [-Infinity, Infinity, Infinity, -Infinity, -Infinity];

  function* answer(byte: number): Generator<number> {
    yield READ_DELAY;
    for (const [bit, lead] of data.entries()) lead.drive(byte & (1 << (lowestBit + bit)) ? 1 : 0);
  }

  function checkPulse(before: typeof last, controlChanged: boolean): void {
    const { now } = circuit;
    circuit.check(PULSE, now - roseAt);
    circuit.check(CYCLE, cycle);
    circuit.check(CONTROL_SET_UP, controlAt > roseAt ? 0 : controlSetUp);
    if (controlChanged) circuit.check(CONTROL_HOLD, 0);
    if (before.reading) return;
    circuit.check(DATA_SET_UP, now - dataAt);
    if (last.byte !== before.byte) circuit.check(DATA_HOLD, 0);
  }

  circuit.watch([e, rs, ...data, ...(rw ? [rw] : [])], () => {
    const { now } = circuit;
    const before = last;
    last = sample();
    const controlChanged = last.isData !== before.isData || last.reading !== before.reading;
    if (before.enabled && !last.enabled) {
      controller.end(before.byte);
      if (controller.inUse) checkPulse(before, controlChanged);
      play();
      if (rw) for (const lead of data) lead.drive(null);
    }
    if (controlChanged) controlAt = now;
    if (last.byte !== before.byte) dataAt = now;
    if (before.enabled || !last.enabled) return;
    [cycle, controlSetUp, roseAt] = [now - roseAt, now - controlAt, now];
    const byte = controller.begin(last.isData, last.reading);
    if (byte !== undefined) play(answer(byte));
  });
  return { read: () => ({ ...memory.view(), backlight: backlight?.high ?? true }) };
};

/** The PCF8574's pins on the usual backpack. P4 to P7 are D4 to D7. */
const [RS, RW, E, BACKLIGHT] = [1, 2, 4, 8];

export const hd44780OnI2c: Maker<"hd44780-i2c"> = (circuit, part) => {
  const memory = new Hd44780Memory(part);
  const controller = new Hd44780Controller(circuit, memory);
  let latch = 0xff;
  let answer: number | undefined;
  attachI2cTarget(circuit, part, STANDARD_MODE, {
    owns: (address) => address === part.address,
    write(byte) {
      if (byte & ~latch & E) answer = controller.begin((byte & RS) !== 0, (byte & RW) !== 0);
      if (latch & ~byte & E) {
        controller.end(latch | UNWIRED);
        answer = undefined;
      }
      latch = byte;
    },
    // A pin that is set is only pulled up, so the display can hold it low.
    read: () => latch & ((answer ?? 0xff) | UNWIRED),
  });
  return { read: () => ({ ...memory.view(), backlight: (latch & BACKLIGHT) !== 0 }) };
};
