import type { Port } from "./port.ts";

/** Takes a port's bytes in the amounts that a protocol wants. Each time-out is on silence. */
export class Reader {
  private unread: number[] = [];

  constructor(private readonly port: Port) {}

  /** Fewer than `count` bytes if the line falls silent first. */
  async take(count: number, silenceMs: number, onBytes?: (have: number) => void): Promise<number[]> {
    while (this.unread.length < count && (await this.fill(silenceMs))) onBytes?.(Math.min(this.unread.length, count));
    return this.unread.splice(0, count);
  }

  /** The bytes up to one of `ends`, with it. It is missing after silence, or after `most` other bytes. */
  async takeThrough(ends: readonly number[], most: number, silenceMs: number): Promise<number[]> {
    for (;;) {
      const end = this.unread.findIndex((byte) => ends.includes(byte));
      if (end >= 0) return this.unread.splice(0, end + 1);
      if (this.unread.length > most || !(await this.fill(silenceMs))) return this.unread.splice(0);
    }
  }

  /** Drops what has arrived. */
  async discard(): Promise<void> {
    await this.port.read(0);
    this.unread = [];
  }

  private async fill(silenceMs: number): Promise<boolean> {
    const bytes = await this.port.read(silenceMs);
    for (const byte of bytes) this.unread.push(byte);
    return bytes.length > 0;
  }
}
