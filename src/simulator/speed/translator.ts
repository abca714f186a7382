import type { Cpu } from "../core/cpu.ts";
import { byAddress, KEYS, keyOf } from "./context.ts";
import { type Region, RegionWriter } from "./region.ts";

/** How often an instruction is interpreted before it is translated, and before it may go along with one that is. */
const HOT = 2000;
const WARM = 4;
/** JavaScript engines do not optimise very large functions. */
const LARGEST_REGION = 300;
/** In `entries`: an instruction that has been dealt with, but where no region can be entered. */
const NO_ENTRY = -1;

/** Runs code through the interpreter until it proves hot, and from then on as JavaScript. */
export class Translator {
  /** By key: a label, NO_ENTRY, or 0 for an instruction that is still being counted. */
  private readonly entries = new Int32Array(KEYS);
  private readonly heat = new Uint16Array(KEYS);
  private readonly warm: number[] = [];
  /** By label, from 1. */
  private readonly regions: Region[] = [() => false];

  constructor(private readonly cpu: Cpu) {}

  /** Runs up to the clock's deadline. */
  run(): void {
    const { cpu, entries, regions } = this;
    const { clock } = cpu;
    const { cells } = cpu.memory;
    while (clock.cycles < clock.deadline) {
      const key = keyOf(cpu, cells);
      const entry = entries[key];
      if (entry === 0) this.count(key);
      else if (entry !== NO_ENTRY && (regions[entry](entry) || clock.cycles >= clock.deadline)) continue;
      cpu.step();
    }
  }

  private count(key: number): void {
    const { heat, entries, regions } = this;
    if (++heat[key] === WARM) this.warm.push(key);
    if (heat[key] < HOT) return;
    const keys = this.warmAround(key);
    const writer = new RegionWriter(this.cpu, keys, regions.length);
    for (const member of keys) entries[member] = writer.labels.get(member) ?? NO_ENTRY;
    if (writer.labels.size === 0) return;
    const region = writer.compile(entries);
    for (const label of writer.labels.values()) regions[label] = region;
  }

  /** Takes the warm instructions that are nearest to one, since a step from region to region is dear. */
  private warmAround(key: number): number[] {
    const warm = this.warm.sort(byAddress);
    const first = Math.min(warm.indexOf(key) - LARGEST_REGION / 2, warm.length - LARGEST_REGION);
    return warm.splice(Math.max(first, 0), LARGEST_REGION);
  }
}
