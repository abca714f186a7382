import type { Board } from "../chip/chip.ts";
import { findPin } from "../chip/pin-names.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import type { Core } from "./core/core.ts";
import { type Level, SUPPLY_VOLTS } from "./peripherals/port.ts";
import type { Ports, Wire } from "./peripherals/ports.ts";

export type { Level };

/** What is applied to a pin: a level, `null` to let go of it, or a voltage from 0 to 5. */
export type Signal = Level | { readonly volts: number };

export interface PinChange {
  readonly cycle: number;
  readonly pin: string;
  readonly signal: Signal;
}

/** The pins as the world outside the chip has them. They are named "RB0", "B0", "AN0" or by the board. */
export class Pins {
  constructor(
    private readonly board: Board,
    private readonly core: Core,
    private readonly ports: Ports,
  ) {}

  /** Applies a signal from now on. It overrides what the chip drives, with a warning. */
  drive(pin: string, signal: Signal): void {
    this.ports.apply(this.wire(pin), checked(pin, signal));
  }

  /** Applies each signal when its cycle comes. All are checked at once. */
  schedule(changes: Iterable<PinChange>): void {
    const { clock } = this.core;
    const steps = Array.from(changes, ({ cycle, pin, signal }) => {
      if (!(cycle >= 0)) throw new PicpyError("usage", `the change of ${pin} has no valid time`);
      return { cycle, wire: this.wire(pin), signal: checked(pin, signal) };
    });
    for (const { cycle, wire, signal } of steps) {
      clock.alarm(() => this.ports.apply(wire, signal)).set(Math.max(cycle, clock.now));
    }
  }

  /** Fits a resistor to the supply (1) or to ground (0), or removes it. */
  pull(pin: string, level: Level): void {
    this.wire(pin).pull(this, level);
  }

  level(pin: string): Level {
    return this.wire(pin).level;
  }

  /** Undefined if the pin floats. */
  volts(pin: string): number | undefined {
    return this.wire(pin).volts;
  }

  /** Calls `listener` at each change of level, with its time, which may be inside a cycle. Returns its remover. */
  watch(pin: string, listener: (level: Level, cycle: number) => void): () => void {
    const wire = this.wire(pin);
    let last = wire.level;
    wire.watched = true;
    return wire.port.watch(wire.mask, () => {
      if (wire.level === last) return;
      last = wire.level;
      listener(last, this.core.clock.now);
    });
  }

  private wire(name: string): Wire {
    return this.ports.wire(findPin(this.board, name).name);
  }
}

function checked(pin: string, signal: Signal): Signal {
  if (signal === null || signal === 0 || signal === 1) return signal;
  if (signal.volts >= 0 && signal.volts <= SUPPLY_VOLTS) return signal;
  throw new PicpyError(
    "usage",
    `${pin} cannot be set to ${signal.volts === undefined ? signal : `${signal.volts} V`}`,
    {
      hint: `give 0, 1, or a voltage from 0 to ${SUPPLY_VOLTS} V`,
    },
  );
}
