// Turns the data sheet's notation for a register, as docs/boards.md describes it, into masks and bit numbers.
import type { Register } from "./chip.ts";

/** What one data file says of a register. Later files add bits to it. */
export interface RegisterData {
  readonly at?: readonly number[];
  readonly reset: string;
  readonly bits?: string;
  readonly readOnly?: readonly string[];
  readonly pairName?: string;
}

/** "PS2:0" stands for "PS2 PS1 PS0". */
function expandRun(item: string): string[] {
  const run = /^(.+)([1-7]):0$/.exec(item);
  if (!run) return [item];
  const highest = Number(run[2]);
  return Array.from({ length: highest + 1 }, (_, index) => `${run[1]}${highest - index}`);
}

function spellingsByBit(register: string, bits: string): string[][] {
  const items = bits.trim().split(/\s+/).flatMap(expandRun);
  if (items.length !== 8) throw new Error(`${register} names ${items.length} bits instead of 8`);
  return items.reverse().map((item) => (item === "-" ? [] : item.split("/")));
}

/** Builds a register, and adds the names that an assembler header gives it and its bits to `headerNames`. */
export function buildRegister(
  name: string,
  layers: readonly RegisterData[],
  headerNames: Map<string, number>,
): Register {
  const addresses = layers.flatMap((layer) => layer.at ?? []);
  if (addresses.length === 0) throw new Error(`${name} has no address`);
  headerNames.set(name, addresses[0]);

  const bits: Record<string, number> = Object.create(null);
  const masks: Record<string, number> = { 0: 0, 1: 0, x: 0, u: 0, "-": 0 };
  let readOnly = 0;
  for (const layer of layers) {
    if (layer.pairName) headerNames.set(layer.pairName, addresses[0]);
    const states = layer.reset.replace(" ", "");
    const spellings = layer.bits ? spellingsByBit(name, layer.bits) : [];
    for (let bit = 0; bit < 8; bit++) {
      masks[states[7 - bit]] |= 1 << bit;
      for (const spelling of spellings[bit] ?? []) {
        const inHeader = spelling.replace("~", "NOT_");
        headerNames.set(inHeader, bit);
        bits[inHeader] = bit;
        bits[spelling.replace("~", "")] = bit;
      }
    }
    for (const bit of layer.readOnly ?? []) {
      if (!(bit in bits)) throw new Error(`${name} has no bit ${bit}`);
      readOnly |= 1 << bits[bit];
    }
  }
  const implemented = masks[0] | masks[1] | masks.x | masks.u;
  return {
    name,
    addresses,
    bits,
    implemented,
    writable: implemented & ~readOnly,
    powerOn: masks[1],
    unknownAtPowerOn: masks.x,
    keptOnReset: masks.x | masks.u,
  };
}
