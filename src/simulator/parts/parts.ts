import type { Board } from "../../chip/chip.ts";
import { PART_TYPES, type Part, type PartOf, type PartType } from "../../chip/part-types.ts";
import { checkInputs, type PartInputs, type PartState } from "../../chip/parts.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { didYouMean } from "../../diagnostics/suggest.ts";
import type { Core } from "../core/core.ts";
import type { Ports } from "../peripherals/ports.ts";
import { Circuit, type Maker } from "./circuit.ts";
import { dht22 } from "./dht22.ts";
import { ds18b20 } from "./ds18b20.ts";
import { eeprom24cxx } from "./eeprom-24cxx.ts";
import { hcSr04 } from "./hc-sr04.ts";
import { hd44780, hd44780OnI2c } from "./hd44780.ts";
import { button, led, lm35, potentiometer, resistor } from "./simple.ts";
import { tm1637 } from "./tm1637.ts";

const MAKERS: { readonly [Type in PartType]: Maker<Type> } = {
  led,
  button,
  resistor,
  potentiometer,
  lm35,
  hd44780,
  "hd44780-i2c": hd44780OnI2c,
  tm1637,
  "24cxx": eeprom24cxx,
  "hc-sr04": hcSr04,
  ds18b20,
  dht22,
};

interface Fitted {
  readonly part: Part;
  read(): PartState;
  /** Takes inputs that have been checked. */
  change(inputs: object): void;
}

function bringToLife<Type extends PartType>(circuit: Circuit, type: Type, given: PartOf<Type>): Omit<Fitted, "part"> {
  const part = { ...given };
  const model = MAKERS[type](circuit, part);
  const inputs = () => Object.entries(part).filter(([key]) => Object.hasOwn(PART_TYPES[type].inputs, key));
  model.changed?.(part);
  return {
    read: () => ({ type, ...(Object.fromEntries(inputs()) as PartInputs), ...model.read?.() }),
    change(changes) {
      Object.assign(part, changes);
      model.changed?.(changes);
    },
  };
}

/** The parts that a board has around its chip. They have power from cycle 0, and a reset does not reach them. */
export class Parts {
  private readonly fitted = new Map<string, Fitted>();

  constructor(board: Board, core: Core, ports: Ports) {
    for (const [name, part] of board.parts ?? []) {
      try {
        this.fitted.set(name, {
          part,
          ...bringToLife<PartType>(new Circuit(name, board, core, ports), part.type, part),
        });
      } catch (error) {
        if (!(error instanceof PicpyError)) throw error;
        throw new PicpyError("usage", `the part '${name}' cannot be wired: ${error.message}`, {
          hint: "choose a chip that has that pin, or another board",
        });
      }
      for (const { at, ...inputs } of part.changes) {
        core.clock.alarm(() => this.named(name).change(inputs)).set(core.cyclesIn(at));
      }
    }
  }

  get names(): string[] {
    return [...this.fitted.keys()];
  }

  read(name: string): PartState {
    return this.named(name).read();
  }

  readAll(): Record<string, PartState> {
    return Object.fromEntries(this.names.map((name) => [name, this.read(name)]));
  }

  /** Changes some of a part's inputs, from now on. */
  set(name: string, inputs: PartInputs): void {
    const fitted = this.named(name);
    fitted.change(checkInputs(name, fitted.part, inputs));
  }

  private named(name: string): Fitted {
    const fitted = this.fitted.get(name);
    if (fitted) return fitted;
    const { names } = this;
    const all =
      names.length > 0 ? `the parts are ${names.join(", ")}` : "name a board that has parts, or give your own";
    throw new PicpyError("usage", `there is no part '${name}'`, { hint: didYouMean(name, names) ?? all });
  }
}
