import type { Core, Flag, Peripheral } from "../core/core.ts";
import { SUPPLY_VOLTS } from "./port.ts";
import type { Ports, Wire } from "./ports.ts";

const REFERENCE = "reference";
type Input = 0 | 1 | 2 | 3 | typeof REFERENCE;

interface Mode {
  /** The pins of port A that become analog. */
  readonly analog: number;
  /** The minus and plus inputs, as bits of port A, of each comparator that is on. */
  readonly inputs: readonly (readonly [Input, Input])[];
  /** Whether those comparators drive RA4 and RA5. */
  readonly drivesPins: boolean;
}

const mode = (analog: number, drivesPins: boolean, ...inputs: [Input, Input][]): Mode => ({
  analog,
  inputs,
  drivesPins,
});

/** By CM2:0. */
const MODES = [
  mode(0b1111, false),
  mode(0b1001, true, [0, 3]),
  mode(0b1111, false, [0, 3], [1, 2]),
  mode(0b1111, true, [0, 3], [1, 2]),
  mode(0b1011, false, [0, 3], [1, 3]),
  mode(0b1011, true, [0, 3], [1, 3]),
  mode(0b1111, false, [0, REFERENCE], [1, REFERENCE]),
  mode(0b0000, false),
];
const MULTIPLEXED = 0b110;
const SWITCHED_MODE = mode(0b1111, false, [3, REFERENCE], [2, REFERENCE]);

const INPUT_SWITCH = 0x08;
const INVERT_SHIFT = 4;
const OUTPUT_SHIFT = 6;
const REFERENCE_ON = 0x80;
const REFERENCE_TO_PIN = 0x40;
const LOW_RANGE = 0x20;

/** The two comparators and the voltage reference of the chips with an A. */
export class Comparators implements Peripheral {
  private readonly control: number;
  private readonly referenceControl: number;
  private readonly changed: Flag;
  private readonly wires: readonly Wire[];
  /** The outputs at the last read or write of CMCON. */
  private seen = 0;

  constructor(
    private readonly core: Core,
    ports: Ports,
  ) {
    this.control = core.address("CMCON");
    this.referenceControl = core.address("CVRCON");
    this.changed = core.flag("PIR2", "CMIF");
    this.wires = [0, 1, 2, 3, 4, 5].map((bit) => ports.wire(`RA${bit}`));
    const update = () => this.update();
    ports.onVoltage = update;
    this.wires[0].port.watch(MODES[0].analog, update);
    this.changed.onCleared(update);
    core.memory.onWrite(this.referenceControl, update);
    core.memory.onWrite(this.control, () => {
      this.endMismatch();
      this.update();
    });
    core.memory.onRead(this.control, { after: () => this.endMismatch() });
  }

  reset(): void {
    this.seen = 0;
    this.update();
  }

  private endMismatch(): boolean {
    const { seen } = this;
    this.seen = this.core.cells[this.control] >> OUTPUT_SHIFT;
    return this.seen !== seen;
  }

  private get referenceVolts(): number {
    const setting = this.core.cells[this.referenceControl];
    const tap = setting & 0x0f;
    if (!(setting & REFERENCE_ON)) return 0;
    return SUPPLY_VOLTS * (setting & LOW_RANGE ? tap / 24 : 1 / 4 + tap / 32);
  }

  private update(): void {
    const { cells } = this.core;
    const { wires } = this;
    const setting = cells[this.control];
    const switched = (setting & 0x0f) === (MULTIPLEXED | INPUT_SWITCH);
    const { analog, inputs, drivesPins } = switched ? SWITCHED_MODE : MODES[setting & 0x07];
    wires[2].referenceVolts = cells[this.referenceControl] & REFERENCE_TO_PIN ? this.referenceVolts : undefined;

    const volts = (input: Input) => (input === REFERENCE ? this.referenceVolts : (wires[input].volts ?? 0));
    let outputs = 0;
    for (const [index, [minus, plus]] of inputs.entries()) {
      const inverted = ((setting >> INVERT_SHIFT) & (1 << index)) !== 0;
      if (volts(plus) > volts(minus) !== inverted) outputs |= 1 << index;
    }
    cells[this.control] = (setting & ~(0x03 << OUTPUT_SHIFT)) | (outputs << OUTPUT_SHIFT);
    if (outputs !== this.seen) this.changed.request();

    wires[0].port.comparatorPins = analog;
    for (const index of [0, 1]) {
      const drives = drivesPins && index < inputs.length;
      wires[4 + index].route(drives ? "peripheral" : "latch", (outputs & (1 << index)) !== 0);
    }
  }
}
