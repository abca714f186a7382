import { defaultBaud } from "../../chip/baud.ts";
import type { Device } from "../../port/listener.ts";
import { wireMs } from "../../port/port.ts";
import type { Machine } from "../../simulator/machine.ts";
import { characterMs } from "../input.ts";

const STEP_MS = 2;
/** Time beyond this that a busy host has lost is not made up, or the chip would time out on bytes that wait for it. */
const LONGEST_STEP_MS = 10;
/** A client clears its input just after it opens a port, so the chip is held in reset until that is over. */
const RESET_MS = 30;
const BOOT_MS = 1;
const WRITE_MS = 5;

/**
 * A simulated board behind a real port. It keeps to the wall clock, except that it hurries through
 * what no client can get ahead of: its own flash writes, and bytes that have already been sent.
 */
export class ServedBoard implements Device {
  private send?: (bytes: Uint8Array) => void;
  private outgoing: number[] = [];
  private incoming: Uint8Array[] = [];
  private resetEnds?: number;
  private writeEnds = 0;
  private lastStep = performance.now();
  private readonly timer = setInterval(() => this.step(), STEP_MS);
  /** A pseudo-terminal or a socket may bunch bytes that a client spaced out for a slow chip. */
  private readonly restoresPacing: boolean;

  constructor(private readonly machine: Machine) {
    const { clockHz } = machine.board;
    this.restoresPacing = characterMs(clockHz) > wireMs(1, defaultBaud(clockHz));
    machine.uart.onByte = (byte) => this.send && this.outgoing.push(byte);
    machine.onWrite("EECON2", () => {
      this.writeEnds = machine.cycles + machine.cyclesIn(WRITE_MS / 1000);
    });
  }

  opened(send: (bytes: Uint8Array) => void): void {
    this.send = send;
    this.resetEnds = performance.now() + RESET_MS;
  }

  received(bytes: Uint8Array): void {
    this.incoming.push(bytes);
    this.step();
  }

  closed(): void {
    this.send = undefined;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private advance(ms: number): void {
    const { machine } = this;
    const end = machine.cycles + Math.max(machine.cyclesIn(ms / 1000), 1);
    while (machine.cycles < end) machine.run(end);
  }

  private step(): void {
    const { machine } = this;
    const began = performance.now();
    if (this.resetEnds !== undefined) {
      if (began < this.resetEnds) return;
      this.resetEnds = undefined;
      machine.reset();
      this.advance(BOOT_MS);
    }
    for (const bytes of this.incoming.splice(0)) machine.uart[this.restoresPacing ? "sendPaced" : "send"](bytes);
    this.advance(Math.min(began - this.lastStep, LONGEST_STEP_MS));
    this.lastStep = began;
    const mayHurry = () => machine.cycles < this.writeEnds || (machine.uart.queued > 0 && !this.restoresPacing);
    while (mayHurry() && performance.now() - began < LONGEST_STEP_MS) this.advance(1);
    if (this.outgoing.length > 0) this.send?.(Uint8Array.from(this.outgoing.splice(0)));
  }
}
