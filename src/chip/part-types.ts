// What each type of part is wired to, and what the world can do to it. The simulator gives them their behaviour.
import * as v from "valibot";

const pin = v.string();
const between = (least: number, most: number) => v.pipe(v.number(), v.minValue(least), v.maxValue(most));
const whole = (least: number, most: number) => v.pipe(between(least, most), v.integer());
const side = v.picklist(["high", "low"]);
const bus = (least: number, most: number, usual: number) => ({
  scl: v.optional(pin, "RC3"),
  sda: v.optional(pin, "RC4"),
  address: v.optional(whole(least, most), usual),
});
const screen = { columns: v.optional(whole(1, 40), 16), rows: v.optional(v.picklist([1, 2, 4]), 2) };
const dataPins = v.pipe(
  v.array(pin),
  v.check(({ length }) => length === 4 || length === 8, "give the pins of D4 to D7, or of D0 to D7"),
);

/** `fixed` settings are given once. `inputs` may also change while the program runs. */
export const PART_TYPES = {
  led: { fixed: { pin, active: v.optional(side, "high") }, inputs: {} },
  button: {
    fixed: {
      pin,
      active: v.optional(side, "low"),
      resistor: v.optional(v.boolean(), true),
      bounce: v.optional(between(0, 1), 0),
    },
    inputs: { pressed: v.optional(v.boolean(), false) },
  },
  resistor: { fixed: { pin, to: v.optional(side, "high") }, inputs: {} },
  potentiometer: { fixed: { pin }, inputs: { position: v.optional(between(0, 1), 0.5) } },
  lm35: { fixed: { pin }, inputs: { temperature: v.optional(between(0, 150), 25) } },
  hd44780: {
    fixed: { rs: pin, e: pin, rw: v.optional(pin), data: dataPins, backlight: v.optional(pin), ...screen },
    inputs: {},
  },
  "hd44780-i2c": { fixed: { ...bus(0x20, 0x3f, 0x27), ...screen }, inputs: {} },
  tm1637: {
    fixed: { clk: pin, dio: pin, digits: v.optional(whole(1, 6), 4), colon: v.optional(v.boolean(), true) },
    inputs: {},
  },
  "24cxx": {
    fixed: { ...bus(0x50, 0x57, 0x50), kilobits: v.picklist([1, 2, 4, 8, 16, 32, 64, 128, 256, 512]) },
    inputs: { bytes: v.optional(v.array(whole(0, 0xff)), []) },
  },
  "hc-sr04": { fixed: { trigger: pin, echo: pin }, inputs: { distance: v.optional(between(0, Infinity), 100) } },
  ds18b20: {
    fixed: { pin, serial: v.optional(whole(0, 2 ** 48 - 1)) },
    inputs: { temperature: v.optional(between(-55, 125), 25) },
  },
  dht22: {
    fixed: { pin },
    inputs: { temperature: v.optional(between(-40, 80), 25), humidity: v.optional(between(0, 100), 50) },
  },
} as const;

/** The settings that name pins, in any type. */
export const PIN_SETTINGS: ReadonlySet<string> = new Set(
  "pin rs e rw data backlight scl sda clk dio trigger echo".split(" "),
);

export const BYTES_PER_KILOBIT = 128;
/** The characters that an HD44780 holds. */
export const DISPLAY_CELLS = 80;

export type PartType = keyof typeof PART_TYPES;

type ValuesOf<Entries> = {
  [Key in keyof Entries]: Entries[Key] extends v.GenericSchema ? v.InferOutput<Entries[Key]> : never;
};

type Values<Group extends "fixed" | "inputs"> = {
  [Type in PartType]: ValuesOf<(typeof PART_TYPES)[Type][Group]>;
};

export type InputsOf<Type extends PartType> = Values<"inputs">[Type];

/** A checked part, with its defaults filled in and its pins under the chip's names. */
export type PartOf<Type extends PartType> = Values<"fixed">[Type] &
  InputsOf<Type> & {
    readonly type: Type;
    /** Inputs that take effect `at` so many simulated seconds. */
    readonly changes: readonly ({ readonly at: number } & Partial<InputsOf<Type>>)[];
  };

export type Part = { [Type in PartType]: PartOf<Type> }[PartType];
