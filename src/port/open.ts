import { PicpyError } from "../diagnostics/errors.ts";
import type { Port } from "./port.ts";

/** Opens a serial device or a tcp:// address. Each driver is loaded only when it is needed. */
export async function openPort(name: string): Promise<Port> {
  const scheme = /^(\w+):\/\//.exec(name)?.[1].toLowerCase();
  if (scheme === undefined) return (await import("./serial.ts")).openSerial(name);
  if (scheme === "tcp") return (await import("./tcp.ts")).openTcp(name);
  throw new PicpyError("usage", `picpy cannot open ${scheme}:// ports`, {
    hint: "--port takes a serial device, tcp://host:port or sim",
  });
}
