import { connect, type Socket } from "node:net";
import { PicpyError } from "../diagnostics/errors.ts";
import type { Port } from "./port.ts";
import { StreamPort } from "./stream-port.ts";

const CONNECT_MS = 5000;
const KEEP_ALIVE_MS = 2000;

/** A raw connection carries bytes alone: the server sets the rate, and there are no reset lines. */
class TcpPort extends StreamPort {
  constructor(
    name: string,
    private readonly socket: Socket,
  ) {
    super(name, socket, "check that its server is running, and that no other client is using it");
  }

  async setBaud(): Promise<void> {}

  async setLines(): Promise<boolean> {
    return false;
  }

  async close(): Promise<void> {
    this.socket.destroy();
  }
}

export function openTcp(name: string): Promise<Port> {
  const address = /^tcp:\/\/(?:\[([^\]]+)\]|([^:/]+)):(\d+)\/?$/i.exec(name);
  const port = Number(address?.[3]);
  if (!address || port < 1 || port > 0xffff) {
    throw new PicpyError("usage", `'${name}' is not a TCP address`, { hint: "write it as in tcp://localhost:7000" });
  }
  return new Promise((resolve, reject) => {
    const host = address[1] ?? address[2];
    const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
    function fail(cause: string): void {
      clearTimeout(timer);
      socket.destroy();
      const hint = "check the address, and that its server, such as 'picpy serve --tcp', is running";
      reject(new PicpyError("port", `cannot connect to ${name}: ${cause}`, { hint }));
    }
    const timer = setTimeout(() => fail("no answer"), CONNECT_MS);
    socket.once("error", ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
    socket.once("connect", () => {
      clearTimeout(timer);
      resolve(new TcpPort(name, socket));
    });
  });
}
