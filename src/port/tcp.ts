import { connect, type Socket } from "node:net";
import { PicpyError } from "../diagnostics/errors.ts";
import type { Port } from "./port.ts";
import { StreamPort } from "./stream-port.ts";

const CONNECT_MS = 5000;
const KEEP_ALIVE_MS = 2000;
export const SERVER_REMEDY = "check that its server is running, and that no other client is using it";

/** A raw connection carries bytes alone: the server sets the rate, and there are no reset lines. */
class TcpPort extends StreamPort {
  constructor(
    name: string,
    private readonly socket: Socket,
  ) {
    super(name, socket, SERVER_REMEDY);
  }

  async setBaud(): Promise<void> {}

  async setLines(): Promise<boolean> {
    return false;
  }

  async close(): Promise<void> {
    this.socket.destroy();
  }
}

export const openTcp = async (name: string): Promise<Port> => new TcpPort(name, await connectSocket(name, "tcp"));

/** Options for pySerial after a "?", as labgrid adds them, are passed over. */
export function connectSocket(name: string, scheme: string): Promise<Socket> {
  const address = /^\w+:\/\/(?:\[([^\]]+)\]|([^:/]+)):(\d+)\/?(\?.*)?$/.exec(name);
  const port = Number(address?.[3]);
  if (!address || port < 1 || port > 0xffff) {
    throw new PicpyError("usage", `'${name}' is not a TCP address`, {
      hint: `write it as in ${scheme}://localhost:7000`,
    });
  }
  return new Promise((resolve, reject) => {
    const host = address[1] ?? address[2];
    const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
    function fail(cause: string): void {
      clearTimeout(timer);
      socket.destroy();
      const hint = "check the address, and that its server, such as ser2net or 'picpy serve --tcp', is running";
      reject(new PicpyError("port", `cannot connect to ${name}: ${cause}`, { hint }));
    }
    const timer = setTimeout(() => fail("no answer"), CONNECT_MS);
    socket.once("error", ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
    socket.once("connect", () => {
      clearTimeout(timer);
      resolve(socket);
    });
  });
}
