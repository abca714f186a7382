import type { ModemLines, Port } from "../../port/port.ts";
import type { Machine } from "../../simulator/machine.ts";

/** A simulated board at the far end of a port. Its time passes only while the host waits to read. */
export class SimulatedPort implements Port {
  readonly name = "sim";
  private arrived: number[] = [];
  private inReset = false;

  constructor(readonly machine: Machine) {
    machine.uart.onByte = (byte) => {
      this.arrived.push(byte);
      machine.stop();
    };
  }

  now(): number {
    return this.machine.seconds * 1000;
  }

  async write(bytes: Uint8Array): Promise<void> {
    this.machine.uart.send(bytes);
  }

  async read(timeoutMs: number): Promise<Uint8Array> {
    const { machine } = this;
    const end = machine.cycles + Math.max(machine.cyclesIn(timeoutMs / 1000), timeoutMs > 0 ? 1 : 0);
    // A listener that stops the machine, as that of the UART does, wants the host to look.
    while (this.arrived.length === 0 && machine.cycles < end && machine.run(end) !== "stopped");
    return Uint8Array.from(this.arrived.splice(0));
  }

  async setBaud(baud: number): Promise<void> {
    this.machine.uart.baud = baud;
  }

  /** Either line is wired to the reset pin. */
  async setLines({ dtr, rts }: ModemLines): Promise<boolean> {
    if (this.inReset || dtr || rts) this.machine.reset();
    this.inReset = dtr || rts;
    return true;
  }

  async close(): Promise<void> {}
}
