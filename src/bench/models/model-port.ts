import { type ModemLines, type Port, wireMs } from "../../port/port.ts";

/** A model's end of the line. */
export interface Line {
  send(bytes: Iterable<number>): void;
  /** Lets time pass before the next bytes are sent. */
  work(ms: number): void;
}

/** A device's program. Each `yield` gives it the next byte from the host. */
export type Firmware<Result = never> = Generator<void, Result, number>;

export interface Model {
  readonly baud: number;
  /** Whether DTR holds it in reset while it is asserted. */
  readonly resetsOnDtr: boolean;
  run(line: Line): Firmware;
}

export function* receive(count: number): Firmware<number[]> {
  const bytes: number[] = [];
  while (bytes.length < count) bytes.push(yield);
  return bytes;
}

/** A model of a device at the far end of a port, in simulated time. */
export class ModelPort implements Port {
  readonly name = "sim";
  private time = 0;
  private deviceTime = 0;
  private baud = 0;
  private firmware?: Firmware;
  private outgoing: { arrival: number; bytes: number[] }[] = [];

  constructor(private readonly model: Model) {
    this.boot();
  }

  now(): number {
    return this.time;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.deviceTime = Math.max(this.deviceTime, this.time + wireMs(bytes.length, this.model.baud));
    if (this.baud === this.model.baud) for (const byte of bytes) this.firmware?.next(byte);
  }

  async read(timeoutMs: number): Promise<Uint8Array> {
    const arrival = this.outgoing[0]?.arrival ?? Infinity;
    this.time = Math.max(this.time, Math.min(arrival, this.time + timeoutMs));
    const due = this.outgoing.filter((sent) => sent.arrival <= this.time);
    return Uint8Array.from(this.outgoing.splice(0, due.length).flatMap(({ bytes }) => bytes));
  }

  async setBaud(baud: number): Promise<void> {
    this.baud = baud;
  }

  async setLines({ dtr }: ModemLines): Promise<boolean> {
    if (!this.model.resetsOnDtr) return true;
    if (dtr) [this.firmware, this.outgoing] = [undefined, []];
    else if (!this.firmware) this.boot();
    return true;
  }

  async close(): Promise<void> {}

  private boot(): void {
    this.deviceTime = this.time;
    const work = (ms: number) => {
      this.deviceTime += ms;
    };
    this.firmware = this.model.run({
      work,
      send: ([...bytes]) => {
        work(wireMs(bytes.length, this.model.baud));
        this.outgoing.push({ arrival: this.deviceTime, bytes });
      },
    });
    this.firmware.next(0);
  }
}
