import type { Pin } from "../../chip/chip.ts";
import type { Core, Peripheral, ResetKind } from "../core/core.ts";
import { type Level, Port, type Route, SUPPLY_VOLTS } from "./port.ts";

/** The lowest voltage that a TTL input takes for high. */
const HIGH_VOLTS = 2;

/** One pin of a port. */
export class Wire {
  readonly mask: number;
  /** The voltage that is applied from outside, if it is not simply high or low. */
  appliedVolts: number | undefined;
  /** The voltage that the chip's own reference puts on it. */
  referenceVolts: number | undefined;
  /** Whether something outside the chip follows it. */
  watched = false;

  constructor(
    readonly port: Port,
    readonly pin: Pin,
  ) {
    this.mask = 1 << pin.bit;
  }

  get high(): boolean {
    return (this.port.levels & this.mask) !== 0;
  }

  get level(): Level {
    if (this.port.floating & this.mask) return null;
    return this.high ? 1 : 0;
  }

  /** Undefined if it floats. */
  get volts(): number | undefined {
    const { level } = this;
    return this.appliedVolts ?? this.referenceVolts ?? (level === null ? undefined : level * SUPPLY_VOLTS);
  }

  route(route: Route, high = false): void {
    this.port.route(this.mask, route, high ? this.mask : 0);
  }

  onEdge(listener: (rising: boolean) => void): void {
    this.port.watch(this.mask, (levels, toggled) => {
      if (toggled) listener((levels & toggled) !== 0);
    });
  }
}

/** All the pins of the chip. */
export class Ports implements Peripheral {
  /** Called when a voltage that is applied from outside has changed. */
  onVoltage: (() => void) | undefined;
  private readonly ports: Port[] = [];
  private readonly wires = new Map<string, Wire>();

  constructor(private readonly core: Core) {
    const pins = [...core.chip.pins.values()];
    for (const register of new Set(pins.map((pin) => pin.port))) {
      const own = pins.filter((pin) => pin.port === register);
      const port = new Port(core, own);
      this.ports.push(port);
      for (const pin of own) this.wires.set(pin.name, new Wire(port, pin));
    }
  }

  wire(name: string): Wire {
    const wire = this.wires.get(name);
    if (!wire) throw new Error(`the ${this.core.chip.name} has no ${name}`);
    return wire;
  }

  /** The wire of each analog channel. */
  analogWires(): Wire[] {
    const wires: Wire[] = [];
    for (const wire of this.wires.values()) {
      if (wire.pin.analogChannel !== undefined) wires[wire.pin.analogChannel] = wire;
    }
    return wires;
  }

  /** Sets a wire from outside the chip, to a level or to a voltage. */
  apply(wire: Wire, signal: Level | { readonly volts: number }): void {
    const analog = typeof signal === "object" && signal !== null;
    wire.appliedVolts = analog ? signal.volts : undefined;
    wire.port.drive(wire.mask, analog ? (signal.volts >= HIGH_VOLTS ? 1 : 0) : signal);
    this.onVoltage?.();
  }

  reset(kind: ResetKind): void {
    for (const port of this.ports) {
      if (kind === "power-on") port.latch = this.core.cells[port.address];
      port.releaseAll();
    }
    for (const port of this.ports) port.update();
  }
}
