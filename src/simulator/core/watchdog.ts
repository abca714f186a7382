import type { Alarm } from "./clock.ts";
import type { Core } from "./core.ts";

/** Typical; a real chip's is anywhere from 7 to 33 ms. */
const BASE_SECONDS = 0.018;
const PSA = 0x08;
const PS = 0x07;

export class Watchdog {
  readonly enabled: boolean;
  private clearedAt = 0;
  private readonly option: number;
  private readonly alarm: Alarm;

  constructor(private readonly core: Core) {
    this.enabled = core.setting("WDTE") === "ON";
    this.option = core.address("OPTION_REG");
    this.alarm = core.clock.alarm(() => this.check());
    if (this.enabled) core.memory.onWrite(this.option, () => this.arm());
  }

  /** Leaves the alarm alone, since a program does this far more often than the alarm rings. */
  clear(): void {
    this.clearedAt = this.core.clock.now;
  }

  restart(): void {
    this.clear();
    if (this.enabled) this.arm();
  }

  private get expiry(): number {
    const option = this.core.cells[this.option];
    return this.clearedAt + this.core.cyclesIn(BASE_SECONDS) * (option & PSA ? 1 << (option & PS) : 1);
  }

  private arm(): void {
    this.alarm.set(Math.max(this.expiry, this.core.clock.now));
  }

  private check(): void {
    if (this.core.clock.now >= this.expiry) {
      this.clear();
      this.core.timeOut();
    }
    this.arm();
  }
}
