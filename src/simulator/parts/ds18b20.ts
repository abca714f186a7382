import { formatHex } from "../../image/numerals.ts";
import { keeps, type Maker, type Rule } from "./circuit.ts";
import { attachOneWireTarget, bitsOf, type Dialogue, hearByte, sendBytes, withCrc } from "./one-wire-target.ts";

const FAMILY = 0x28;
const SERIAL_BYTES = 6;
const STEPS_PER_DEGREE = 16;
const POWER_ON_DEGREES = 85;
const FINEST_CONVERSION = 750_000;
const COPY_TIME = 10_000;
const RESERVED = [0xff, 0x0c, 0x10];

// biome-ignore format: the two levels of commands
enum Command {
  readRom = 0x33, matchRom = 0x55, skipRom = 0xcc, searchRom = 0xf0, alarmSearch = 0xec,
  convert = 0x44, write = 0x4e, read = 0xbe, copy = 0x48, recall = 0xb8, readPower = 0xb4,
}

const signed = (byte: number) => (byte << 24) >> 24;

/** Gives each sensor an address of its own, which stays the same from run to run. */
const serialFrom = (name: string) =>
  [...name].reduce((hash, letter) => (hash * 131 + letter.charCodeAt(0)) % 2 ** 40, 1);

/** A 1-Wire thermometer with its own supply. Several may share a pin. */
export const ds18b20: Maker<"ds18b20"> = (circuit, part) => {
  const serial = part.serial ?? serialFrom(circuit.name);
  const serialBytes = Array.from({ length: SERIAL_BYTES }, (_, byte) => Math.floor(serial / 256 ** byte) % 256);
  const rom = withCrc([FAMILY, ...serialBytes]);
  /** The upper and lower alarm and the configuration, in the scratchpad and in EEPROM. */
  let settings = [0x4b, 0x46, 0x7f];
  let saved = [...settings];
  let steps = POWER_ON_DEGREES * STEPS_PER_DEGREE;
  let conversion: { readonly rule: Rule; readonly began: number; readonly steps: number } | undefined;
  let measurements = 0;

  /** Takes the result of a conversion that has ended, and says whether none is under way. */
  function settle(): boolean {
    if (conversion && keeps(conversion.rule, circuit.now - conversion.began)) {
      [steps, conversion] = [conversion.steps, undefined];
    }
    return !conversion;
  }

  function convert(): void {
    const coarseness = 2 ** (3 - (settings[2] >> 5));
    conversion = {
      rule: { what: "the wait for a conversion", least: FINEST_CONVERSION / coarseness },
      began: circuit.now,
      steps: Math.round(part.temperature * STEPS_PER_DEGREE) & -coarseness,
    };
    measurements++;
  }

  function* search(): Dialogue<boolean> {
    for (const bit of bitsOf(rom)) {
      yield bit;
      yield !bit;
      if ((yield "listen") !== bit) return false;
    }
    return true;
  }

  /** Ends with whether this sensor is the one that is spoken to. */
  function* choose(command: number): Dialogue<boolean> {
    const degrees = Math.floor(steps / STEPS_PER_DEGREE);
    const alarmed = degrees >= signed(settings[0]) || degrees <= signed(settings[1]);
    if (command === Command.searchRom) return yield* search();
    if (command === Command.alarmSearch) return alarmed && (yield* search());
    if (command === Command.readRom) yield* sendBytes(rom);
    else if (command === Command.matchRom) {
      for (const byte of rom) if ((yield* hearByte()) !== byte) return false;
    } else if (command !== Command.skipRom) {
      circuit.complain(`${formatHex(command, 2)} follows a reset, but is no ROM command`);
      return false;
    }
    return true;
  }

  function* obey(command: number): Dialogue {
    settle();
    if (command === Command.convert) {
      convert();
      for (;;) yield settle;
    } else if (command === Command.read) {
      if (conversion) circuit.check(conversion.rule, circuit.now - conversion.began);
      yield* sendBytes(withCrc([steps & 0xff, (steps >> 8) & 0xff, ...settings, ...RESERVED]));
    } else if (command === Command.write) {
      settings[0] = yield* hearByte();
      settings[1] = yield* hearByte();
      settings[2] = ((yield* hearByte()) & 0x60) | 0x1f;
    } else if (command === Command.copy) {
      const done = circuit.now + COPY_TIME;
      saved = [...settings];
      for (;;) yield () => circuit.now >= done;
    } else if (command === Command.recall) settings = [...saved];
    else if (command !== Command.readPower) circuit.complain(`${formatHex(command, 2)} is no function command`);
  }

  attachOneWireTarget(circuit, part.pin, function* () {
    settle();
    if (yield* choose(yield* hearByte())) yield* obey(yield* hearByte());
  });
  return { read: () => ({ rom, measurements }) };
};
