import { type Circuit, keeps, type Rule } from "./circuit.ts";
import type { Hd44780Memory } from "./hd44780-memory.ts";

const POWER_ON: Rule = { what: "the wait after power-on", least: 15_000 };
/** Between the function sets that open the data sheet's "initializing by instruction". */
const OPENING_WAITS: readonly Rule[] = [
  { what: "the wait after the first function set", least: 4100 },
  { what: "the wait after the second function set", least: 100 },
];
const AFTER_CLEAR: Rule = { what: "the wait after clear or home", least: 1520 };
const AFTER_INSTRUCTION: Rule = { what: "the wait after an instruction", least: 37 };
const AFTER_CHARACTER: Rule = { what: "the wait after a character", least: 37 };

const BUSY = 0x80;
const isFunctionSet = (code: number) => (code & 0xe0) === 0x20;
const isEightBitSet = (code: number) => (code & 0xf0) === 0x30;

/** Turns pulses on E into whole reads and writes of an HD44780, and keeps its busy time. */
export class Hd44780Controller {
  /** Whether a program has begun to set it up. Until then, pulses are taken for noise on shared or unset pins. */
  inUse = false;
  private pulse: { readonly isData: boolean; readonly reading: boolean } | undefined;
  /** In 4-bit mode, the half of a byte that has been transferred. */
  private firstHalf: number | undefined;
  private firstHalfAt = 0;
  private work = AFTER_INSTRUCTION;
  private workBegan = -Infinity;
  private openingSets = 0;

  constructor(
    private readonly circuit: Circuit,
    private readonly memory: Hd44780Memory,
  ) {}

  /** E has risen. Gives what the display puts on D0 to D7 for a read. */
  begin(isData: boolean, reading: boolean): number | undefined {
    this.pulse = { isData, reading };
    if (!reading) return undefined;
    const { memory, circuit } = this;
    const idle = keeps(this.work, circuit.now - this.workBegan) && (this.inUse || keeps(POWER_ON, circuit.now));
    const byte = isData ? memory.current : memory.address | (idle ? 0 : BUSY);
    return this.firstHalf === undefined ? byte : (byte << 4) & 0xf0;
  }

  /** E has fallen, with these levels on D0 to D7. */
  end(levels: number): void {
    const { pulse, memory, circuit, firstHalf } = this;
    this.pulse = undefined;
    if (!pulse) return;
    if (firstHalf === undefined) this.firstHalfAt = circuit.now;
    if (!memory.eightBits && firstHalf === undefined) {
      this.firstHalf = levels & 0xf0;
      return;
    }
    this.firstHalf = undefined;
    const byte = firstHalf === undefined ? levels : firstHalf | (levels >> 4);
    if (!pulse.reading) this.write(pulse.isData, byte);
    else if (pulse.isData && this.isReady()) {
      memory.move();
      this.startWork(AFTER_CHARACTER);
    }
  }

  private write(isData: boolean, byte: number): void {
    const { circuit, memory } = this;
    if (!this.inUse && !isData && isFunctionSet(byte)) {
      this.inUse = true;
      circuit.check(POWER_ON, circuit.now);
    }
    if (!this.inUse && !keeps(POWER_ON, circuit.now)) return;
    if (!isData && isEightBitSet(byte) && this.openingSets <= OPENING_WAITS.length) {
      if (this.openingSets > 0) circuit.check(OPENING_WAITS[this.openingSets - 1], circuit.now - this.workBegan);
      this.openingSets++;
    } else if (this.inUse) this.openingSets = Infinity;
    if (!this.isReady()) return;
    if (isData) memory.write(byte);
    else memory.instruct(byte);
    this.startWork(isData ? AFTER_CHARACTER : byte > 0 && byte < 4 ? AFTER_CLEAR : AFTER_INSTRUCTION);
  }

  /** What comes while it is busy is lost. */
  private isReady(): boolean {
    const waited = this.firstHalfAt - this.workBegan;
    return this.inUse ? this.circuit.check(this.work, waited) : keeps(this.work, waited);
  }

  private startWork(work: Rule): void {
    this.work = work;
    this.workBegan = this.circuit.now;
  }
}
