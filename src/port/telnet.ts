// As much of Telnet (RFC 854 and 855) as carries a serial port.

export const TELNET = { SE: 240, SB: 250, WILL: 251, WONT: 252, DO: 253, DONT: 254, IAC: 255 } as const;
const { SE, SB, WILL, IAC } = TELNET;
const LONGEST_SUBNEGOTIATION = 256;

export interface TelnetListener {
  /** `verb` is WILL, WONT, DO or DONT. */
  negotiated(verb: number, option: number): void;
  subnegotiated(bytes: readonly number[]): void;
}

export const escaped = (bytes: Iterable<number>) => [...bytes].flatMap((byte) => (byte === IAC ? [IAC, IAC] : byte));

export const subnegotiation = (bytes: readonly number[]) => [IAC, SB, ...escaped(bytes), IAC, SE];

/** Parts a stream's data from its commands, wherever the network has cut it. */
export class TelnetDecoder {
  private afterIac = false;
  private verb?: number;
  private parameters?: number[];

  constructor(private readonly listener: TelnetListener) {}

  decode(chunk: Uint8Array): number[] {
    const data: number[] = [];
    for (const byte of chunk) {
      const { afterIac, verb, parameters } = this;
      this.afterIac = byte === IAC && !afterIac && verb === undefined;
      this.verb = undefined;
      if (this.afterIac) continue;
      if (verb !== undefined) this.listener.negotiated(verb, byte);
      else if (afterIac && byte !== IAC) this.command(byte);
      else if (!parameters) data.push(byte);
      else if (parameters.length < LONGEST_SUBNEGOTIATION) parameters.push(byte);
    }
    return data;
  }

  private command(code: number): void {
    if (code === SE && this.parameters) this.listener.subnegotiated(this.parameters);
    this.parameters = code === SB ? [] : undefined;
    if (code >= WILL) this.verb = code;
  }
}
