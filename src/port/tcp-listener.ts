import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { PicpyError } from "../diagnostics/errors.ts";
import type { Device, Listener } from "./listener.ts";

const LOOPBACK = "127.0.0.1";
/** A client that does not read loses what it is sent beyond this, as it would on a real line. */
const MOST_UNREAD_BYTES = 65536;

/** `address` is "PORT" for this machine alone, or "HOST:PORT". Port 0 takes any free one. */
export async function listenOnTcp(address: string, device: Device): Promise<Listener> {
  const parts = /^(?:\[?(.+?)\]?:)?(\d+)$/.exec(address);
  if (!parts || Number(parts[2]) > 0xffff) {
    throw new PicpyError("usage", `'${address}' is not a TCP port`, { hint: "give one such as 7000, or HOST:7000" });
  }
  const host = parts[1] ?? LOOPBACK;
  let client: Socket | undefined;
  const server = createServer({ noDelay: true }, (socket) => {
    function leave(): void {
      if (client !== socket) return;
      client = undefined;
      device.closed();
    }
    for (const event of ["error", "end", "close"]) socket.on(event, leave);
    if (client) return void socket.destroy();
    client = socket;
    socket.on("data", (bytes) => device.received(bytes));
    device.opened((bytes) => socket.writableLength > MOST_UNREAD_BYTES || socket.write(bytes));
  });
  const refusal = ({ code, message }: NodeJS.ErrnoException) =>
    code === "EADDRINUSE"
      ? new PicpyError("port", `the TCP port ${address} is in use`, { hint: "choose another, or 0 for any free one" })
      : new PicpyError("port", `cannot listen on ${address}: ${message}`);
  await once(server.listen(Number(parts[2]), host), "listening").catch((error) => Promise.reject(refusal(error)));
  return {
    name: `tcp://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    failure: once(server, "error").then(([error]) => Promise.reject(refusal(error))),
    close() {
      client?.destroy();
      server.close();
    },
  };
}
