import { defaultBaud } from "../chip/baud.ts";
import type { Board } from "../chip/chip.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import { openPort } from "../port/open.ts";
import { type Port, startingWith } from "../port/port.ts";
import { releaseReset } from "../port/reset.ts";
import { Bootloader } from "../programmer/picpy/bootloader.ts";
import { planFor } from "../programmer/picpy/plan.ts";
import { RESERVED_WORDS } from "../programmer/picpy/protocol.ts";
import { writePlan } from "../programmer/picpy/write.ts";
import type { Settings } from "../project/settings.ts";
import type { Machine } from "../simulator/machine.ts";
import { describeBoard } from "./describe.ts";
import type { Program } from "./program.ts";
import { SimulatedPort } from "./simulated-port.ts";

export interface ConnectionOptions {
  readonly onProgress?: (message: string) => void;
  /** Asks a person for the reset button. Without it, a silent board is an error. */
  readonly askForReset?: () => void;
}

/** What a program must be built for. */
export interface Target {
  readonly board: Board;
  /** Words of flash that it may use. */
  readonly flashLimit: number;
}

export interface Written {
  /** False if the chip already held the program. */
  readonly changed: boolean;
  readonly warnings: readonly string[];
}

/** The target that the settings lead one to expect, before any board has been asked. */
export function expectedTarget({ board }: Settings): Target {
  return { board, flashLimit: board.chip.flashWords - RESERVED_WORDS };
}

/** A board's chip may be swapped for its sibling, but a chip that was named, or any clock, must be the one found. */
function boardFound({ board, stated, port }: Settings, found: Pick<Board, "chip" | "clockHz">): Board {
  const wrongChip = stated.has("chip") && found.chip !== board.chip;
  const wrongClock = (stated.has("clock") || stated.has("board")) && found.clockHz !== board.clockHz;
  if (!wrongChip && !wrongClock) return { ...board, chip: found.chip, clockHz: found.clockHz };
  const message = `the board on ${port} is a ${describeBoard(found)}, not a ${describeBoard(board)}`;
  const hint = "correct the board, chip or clock that you gave, or leave it out, and picpy will use what it finds";
  throw new PicpyError("programmer", message, { hint });
}

async function open({ port, board }: Settings): Promise<Port> {
  if (port?.trim() === "") throw new PicpyError("usage", "the port's name is empty");
  if (port === undefined) {
    const hint = "give --port /dev/ttyUSB0 (or COM3, tcp://host:port, or sim for a simulated board), or set PICPY_PORT";
    throw new PicpyError("usage", "there is no port to flash through", { hint });
  }
  if (port !== "sim") return openPort(port);
  return new SimulatedPort((await import("./simulated-board.ts")).boardWithBootloader(board));
}

/** A board behind a port, whatever programs it. The streams that it gives out end with `close`. */
export class Connection {
  /** Set while the chip is stopped for programming. */
  private bootloader?: Bootloader;
  private programBaud?: number;

  private constructor(
    private readonly port: Port,
    private readonly settings: Settings,
    private readonly options: ConnectionOptions,
  ) {}

  /** Opens the port, and sends nothing. */
  static async open(settings: Settings, options: ConnectionOptions = {}): Promise<Connection> {
    return new Connection(await open(settings), settings, options);
  }

  get name(): string {
    return this.port.name;
  }

  /** The chip behind the port "sim". */
  get machine(): Machine | undefined {
    return this.port instanceof SimulatedPort ? this.port.machine : undefined;
  }

  /** The UART of whatever program is running, which is not reset. */
  async attach(baud: number): Promise<Port> {
    await releaseReset(this.port, this.settings.reset);
    await this.port.setBaud(baud);
    this.programBaud = baud;
    return this.port;
  }

  /** Stops the program, and finds out what the board is. */
  async identify(): Promise<Target> {
    const { identity } = await this.stop();
    this.options.onProgress?.(`${this.name}: found a ${describeBoard(identity)}`);
    return { board: boardFound(this.settings, identity), flashLimit: identity.start };
  }

  /** Stops the program, and writes and verifies what the chip does not yet hold. Starts nothing. */
  async write({ image, mark, size }: Program): Promise<Written> {
    const bootloader = await this.stop();
    const plan = planFor(image, bootloader.identity, mark !== undefined);
    const changed = (await writePlan(bootloader, plan)) > 0 || plan.flash.length === 0;
    const what = plan.flash.length === 0 ? "the EEPROM" : `${size.words} words`;
    const how = changed ? "written and verified" : "verified; the chip already held them";
    this.options.onProgress?.(`${this.name}: ${what} ${how}`);
    return { changed, warnings: plan.warnings };
  }

  /** Starts the chip's program afresh, even if it has hung, and gives its UART from the first byte on. */
  async start(baud?: number): Promise<Port> {
    const bootloader = await this.stop();
    this.bootloader = undefined;
    this.programBaud = baud;
    return startingWith(await bootloader.start(baud), this.port);
  }

  /** Leaves the chip running, if it holds a whole program. */
  async close(): Promise<void> {
    await this.bootloader?.release().catch(() => undefined);
    await this.port.close();
  }

  private async stop(): Promise<Bootloader> {
    const { board, baud, reset } = this.settings;
    const usual = defaultBaud(board.clockHz);
    const likelyBauds = [usual, this.programBaud ?? baud ?? usual];
    this.bootloader ??= await Bootloader.connect(this.port, { likelyBauds, reset, ...this.options });
    return this.bootloader;
  }
}
