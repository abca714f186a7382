import { statSync } from "node:fs";
import { SerialPort } from "serialport";
import { PicpyError } from "../diagnostics/errors.ts";
import { exampleDevice } from "./device-names.ts";
import type { ModemLines, Port } from "./port.ts";
import { StreamPort } from "./stream-port.ts";

const FIRST_BAUD = 115200;
const HEARTBEAT_MS = 500;

/** The driver gives only text, which differs between systems. */
const OPEN_FAILURES = [
  {
    seen: /no such (file|device)|not found|not a directory/i,
    cause: "does not exist",
    hint: `plug the adapter in; 'picpy ports' lists the names, which here look like ${exampleDevice()}`,
  },
  {
    seen: /cannot lock|busy|access denied/i,
    cause: "is busy",
    hint: "close the program that has it open, such as a serial terminal or another picpy; 'picpy doctor' names it",
  },
  {
    seen: /permission denied|not permitted/i,
    cause: "cannot be opened: permission denied",
    hint: "join the group that owns it (often 'sudo usermod -aG dialout $USER'), then log in again",
  },
];

class SerialDevice extends StreamPort {
  /** The driver misses a hang-up that comes between two of its reads, but a drain then fails. */
  private readonly heartbeat = setInterval(() => this.device.drain((error) => error && this.lose()), HEARTBEAT_MS);

  constructor(private readonly device: SerialPort) {
    super(device.path, device, "check the cable and the adapter, and try again");
  }

  async setBaud(baudRate: number): Promise<void> {
    if (baudRate !== this.device.baudRate) await this.operate((done) => this.device.update({ baudRate }, done));
  }

  async setLines(lines: ModemLines): Promise<boolean> {
    let hasLines = true;
    await this.operate((done) =>
      this.device.set(lines, (error) => {
        hasLines = !error;
        done();
      }),
    );
    return hasLines;
  }

  close(): Promise<void> {
    clearInterval(this.heartbeat);
    return new Promise((resolve) => this.device.close(() => resolve()));
  }
}

function openFailure(path: string, message: string): PicpyError {
  const known = OPEN_FAILURES.find(({ seen }) => seen.test(message));
  if (known) return new PicpyError("port", `the port ${path} ${known.cause}`, { hint: known.hint });
  const hint = "--port takes a serial device, tcp://host:port, rfc2217://host:port or sim";
  const isDevice = process.platform === "win32" || statSync(path, { throwIfNoEntry: false })?.isCharacterDevice();
  const cause = isDevice ? `cannot be opened as a serial port (${message})` : "is not a serial device";
  return new PicpyError("port", `${path} ${cause}`, { hint });
}

export function openSerial(path: string): Promise<Port> {
  return new Promise((resolve, reject) => {
    const device = new SerialPort({ path, baudRate: FIRST_BAUD }, (error) => {
      if (error) reject(openFailure(path, error.message));
      else resolve(new SerialDevice(device));
    });
  });
}
