// The parts that have one pin and no protocol.
import { SUPPLY_VOLTS } from "../peripherals/port.ts";
import type { Maker } from "./circuit.ts";

const LEVELS = { low: 0, high: 1 } as const;
const OPPOSITE = { low: 1, high: 0 } as const;
/** The shares of a button's bounce time for which its contacts rest between changes. */
const BOUNCES = [0.1, 0.15, 0.05, 0.3, 0.25, 0.15];
const LM35_VOLTS_PER_DEGREE = 0.01;

export const led: Maker<"led"> = (circuit, { pin, active }) => {
  const lead = circuit.lead(pin);
  let litSince: number | undefined;
  let litBefore = 0;
  let flashes = 0;
  const litInAll = () => litBefore + (litSince === undefined ? 0 : circuit.now - litSince);
  function follow(): void {
    // A pull-up gives too little current to light it.
    const lit = lead.wire.driven && lead.high === (active === "high");
    if (lit === (litSince !== undefined)) return;
    litBefore = litInAll();
    litSince = lit ? circuit.now : undefined;
    if (lit) flashes++;
  }
  circuit.watch([lead], follow);
  lead.wire.port.onDrive(follow);
  follow();
  return { read: () => ({ on: litSince !== undefined, flashes, seconds: Math.round(litInAll() * 1e3) / 1e9 }) };
};

export const button: Maker<"button"> = (circuit, part) => {
  const lead = circuit.lead(part.pin);
  const play = circuit.player();
  const close = (closed: boolean) => lead.drive(closed ? LEVELS[part.active] : null);
  let wasPressed = part.pressed;
  function* settle(pressed: boolean): Generator<number> {
    for (const [index, share] of part.bounce > 0 ? BOUNCES.entries() : []) {
      close(pressed === (index % 2 === 0));
      yield share * part.bounce * 1e6;
    }
    close(pressed);
  }
  if (part.resistor) lead.pull(OPPOSITE[part.active]);
  close(wasPressed);
  return {
    changed() {
      if (part.pressed !== wasPressed) play(settle(part.pressed));
      wasPressed = part.pressed;
    },
  };
};

export const resistor: Maker<"resistor"> = (circuit, { pin, to }) => {
  circuit.lead(pin).pull(LEVELS[to]);
  return {};
};

export const potentiometer: Maker<"potentiometer"> = (circuit, part) => {
  const lead = circuit.lead(part.pin);
  return { changed: () => circuit.supply(lead, part.position * SUPPLY_VOLTS) };
};

export const lm35: Maker<"lm35"> = (circuit, part) => {
  const lead = circuit.lead(part.pin);
  return { changed: () => circuit.supply(lead, part.temperature * LM35_VOLTS_PER_DEGREE) };
};
