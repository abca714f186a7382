import { type Circuit, keeps, type Rule } from "./circuit.ts";

/** A part on an I2C bus, byte by byte. */
export interface I2cDevice {
  owns(address: number): boolean;
  /** One of its addresses has been sent. Says whether it answers, as it does by default. */
  select?(address: number, reading: boolean): boolean;
  write(byte: number): void;
  read(): number;
  /** The master has sent it a byte although it did not answer. */
  unheard?(): void;
  /** Its transfer has ended, at a stop or else at another start. */
  end?(stopped: boolean): void;
}

function timingOf(period: number, low: number, high: number, restart: number, setUp: number) {
  return {
    period: { what: `the period of SCL, for ${1e3 / period} kHz,`, least: period },
    low: { what: "the low time of SCL", least: low },
    high: { what: "the high time of SCL", least: high },
    setUp: { what: "the time from setting SDA to the rise of SCL", least: setUp },
    startHold: { what: "the time from a start to the fall of SCL", least: high },
    startSetUp: { what: "the time from the rise of SCL to a start", least: restart },
    stopSetUp: { what: "the time from the rise of SCL to a stop", least: high },
    free: { what: "the time from a stop to the next start", least: low },
  } satisfies Record<string, Rule>;
}

export const STANDARD_MODE = timingOf(10, 4.7, 4, 4.7, 0.25);
export const FAST_MODE = timingOf(2.5, 1.3, 0.6, 0.6, 0.1);

/** Yields whether it lets go of SDA for the next clock pulse, and is told the level that SDA had in it. */
type Transfer<Result = void> = Generator<boolean, Result, boolean>;

function* receive(): Transfer<number> {
  let byte = 0;
  for (let bit = 0; bit < 8; bit++) byte = (byte << 1) | ((yield true) ? 1 : 0);
  return byte;
}

/** Puts a device on two pins, with their pull-ups. It follows the edges, so any kind of master can drive it. */
export function attachI2cTarget(
  circuit: Circuit,
  pins: { readonly scl: string; readonly sda: string },
  timing: typeof STANDARD_MODE,
  device: I2cDevice,
): void {
  const [scl, sda] = [circuit.lead(pins.scl), circuit.lead(pins.sda)];
  scl.pull(1);
  sda.pull(1);
  let [clock, data] = [scl.high, sda.high];
  let [roseAt, fellAt, dataAt, startAt, stopAt] = Array<number>(5).fill(-Infinity);
  let transfer: Transfer | undefined;
  let addressed = false;
  /** Faults wait here for the address, since a faster part may share the bus. */
  const faults = new Map<Rule, number>();

  function check(rule: Rule, since: number): void {
    const took = circuit.now - since;
    if (addressed) circuit.check(rule, took);
    else if (!keeps(rule, took)) faults.set(rule, took);
  }

  function* serve(): Transfer {
    const first = yield* receive();
    const [address, reading] = [first >> 1, (first & 1) === 1];
    if (!device.owns(address)) return;
    addressed = true;
    for (const [rule, took] of faults) circuit.check(rule, took);
    const answers = device.select?.(address, reading) ?? true;
    yield !answers;
    if (!answers) {
      yield* receive();
      device.unheard?.();
    } else if (reading) {
      do {
        const byte = device.read();
        for (let mask = 0x80; mask > 0; mask >>= 1) yield (byte & mask) !== 0;
      } while (!(yield true));
    } else {
      for (;;) {
        device.write(yield* receive());
        yield false;
      }
    }
  }

  function onCondition(stopped: boolean): void {
    if (stopped) check(timing.stopSetUp, roseAt);
    if (addressed) device.end?.(stopped);
    addressed = false;
    faults.clear();
    transfer = stopped ? undefined : serve();
    if (stopped) stopAt = circuit.now;
    else {
      check(timing.startSetUp, roseAt);
      check(timing.free, stopAt);
      startAt = circuit.now;
    }
  }

  function onFall(): void {
    check(timing.high, roseAt);
    check(timing.startHold, startAt);
    fellAt = circuit.now;
    const step = transfer?.next(data);
    if (step) sda.drive(step.value === false ? 0 : null);
    if (step?.done) transfer = undefined;
  }

  function onRise(): void {
    check(timing.period, roseAt);
    check(timing.low, fellAt);
    check(timing.setUp, dataAt);
    roseAt = circuit.now;
  }

  circuit.watch([scl, sda], () => {
    if (clock && !scl.high) {
      clock = false;
      onFall();
    }
    if (data !== sda.high) {
      data = sda.high;
      dataAt = circuit.now;
      if (clock) onCondition(data);
    }
    if (!clock && scl.high) {
      clock = true;
      onRise();
    }
  });
}
