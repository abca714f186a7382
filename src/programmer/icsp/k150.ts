// The K150 and its kit relatives, with the firmware P18A or P018.
import type { Chip } from "../../chip/chip.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { ERASED_WORD, ID_WORDS } from "../../image/image.ts";
import { formatHex } from "../../image/numerals.ts";
import { ignoreFor, type Port } from "../../port/port.ts";
import { Reader } from "../../port/reader.ts";
import { ERASED_CELL, erasedWords } from "../contents.ts";
import type { Advance } from "../programmer.ts";
import { type ConfigArea, type IcspDriver, isASeries } from "./driver.ts";

const BAUD = 19200;
const COMMAND = {
  leave: 1,
  setUp: 3,
  voltagesOn: 4,
  voltagesOff: 5,
  writeFlash: 7,
  writeEeprom: 8,
  writeConfig: 9,
  readFlash: 11,
  readEeprom: 12,
  readConfig: 13,
  /** P18A gives its name. P018 gives its model, and its name for the next number, with which P18A writes to the chip. */
  name: 21,
  nameInP018: 22,
} as const;
/** The two firmwares number their commands differently from 14 up. */
const ERASE_COMMANDS = new Map([
  ["P18A", 14],
  ["P018", 15],
]);
/** Core type, flags, write delay in 100 µs, power order, erase mode, tries and over-programming. */
const CHIP_SETTINGS = { plain: [6, 0, 50, 1, 0, 1, 0], aSeries: [9, 0, 10, 1, 5, 1, 0] };

const RESET_MS = 100;
const GREETING_MS = 400;
const ATTENTION_TRIES = 4;
const SILENCE_MS = 5000;
const MOST_STRAY_BYTES = 64;
const CHUNK_WORDS = 16;
const CONFIG_REPLY = { bytes: 26, ids: 2, config: 10 };

const letters = (text: string) => [...Buffer.from(text)];
const [YES, NO, IN_COMMAND_MODE, OUT_OF_COMMAND_MODE, GREETING] = letters("YNPQB");
const highFirst = (word: number) => [word >> 8, word & 0xff];

export class K150 implements IcspDriver {
  readonly isLowVoltage = false;
  readonly checklist =
    "check that the chip's pin 1 is at the socket's mark and the lever is down; with the ICSP cable, that VPP goes to pin 1, PGC to RB6 and PGD to RB7, that both VDD and both VSS pins are joined, and that nothing loads RB6, RB7 or MCLR";
  private firmware = "";
  private readonly reader: Reader;
  private state: "idle" | "holding" | "inCommand" = "idle";

  private constructor(
    private readonly port: Port,
    private chip: Chip,
    private readonly onAdvance?: Advance,
  ) {
    this.reader = new Reader(port);
  }

  static async connect(port: Port, chip: Chip, onAdvance?: Advance): Promise<K150> {
    const k150 = new K150(port, chip, onAdvance);
    await port.setBaud(BAUD);
    await k150.restart();
    await k150.getAttention();
    await k150.identifyFirmware();
    return k150;
  }

  get title(): string {
    return `the K150 (firmware ${this.firmware})`;
  }

  async select(chip: Chip): Promise<void> {
    this.chip = chip;
    const settings = CHIP_SETTINGS[isASeries(chip) ? "aSeries" : "plain"];
    const sizes = [chip.flashWords, chip.eepromBytes].flatMap(highFirst);
    await this.inCommandMode(() => this.ask([COMMAND.setUp, ...sizes, ...settings], "I", "its set-up"));
  }

  readConfig(): Promise<ConfigArea> {
    return this.withVoltages(async () => {
      await this.ask([COMMAND.readConfig], "C", "reading the configuration");
      const reply = Buffer.from(await this.take(CONFIG_REPLY.bytes, "the configuration"));
      // It carries only the low byte of each ID word.
      const ids = [...reply.subarray(CONFIG_REPLY.ids, CONFIG_REPLY.ids + ID_WORDS)];
      return {
        deviceId: reply.readUInt16LE(0) & ERASED_WORD,
        ids: ids.map((byte) => (byte === ERASED_CELL ? ERASED_WORD : byte)),
        config: reply.readUInt16LE(CONFIG_REPLY.config) & ERASED_WORD,
      };
    });
  }

  readFlash(): Promise<number[]> {
    const count = 2 * this.chip.flashWords;
    return this.withVoltages(async () => {
      await this.send([COMMAND.readFlash]);
      const bytes = Buffer.from(
        await this.take(count, "the flash", (have) => this.onAdvance?.("reading", have, count)),
      );
      return Array.from({ length: count / 2 }, (_, address) => bytes.readUInt16BE(2 * address) & ERASED_WORD);
    });
  }

  readEeprom(): Promise<number[]> {
    return this.withVoltages(async () => {
      await this.send([COMMAND.readEeprom]);
      return this.take(this.chip.eepromBytes, "the EEPROM");
    });
  }

  erase(): Promise<void> {
    const command = ERASE_COMMANDS.get(this.firmware) as number;
    return this.withVoltages(() => this.ask([command], "Y", "the erase"));
  }

  /** The firmware is known to be safe only with a count of the whole flash. */
  writeFlash(words: readonly number[]): Promise<void> {
    const all = erasedWords(this.chip.flashWords).map((erased, address) => words[address] ?? erased);
    return this.withVoltages(async () => {
      await this.ask([COMMAND.writeFlash, ...highFirst(all.length)], "Y", "the start of the write");
      for (let address = 0; address < all.length; address += CHUNK_WORDS) {
        await this.send(all.slice(address, address + CHUNK_WORDS).flatMap(highFirst));
        await this.expectWritten([YES]);
        this.onAdvance?.("writing", address + CHUNK_WORDS, all.length);
      }
      // It works a buffer behind, and may ask for one more chunk than there is.
      if ((await this.expectWritten([IN_COMMAND_MODE, YES])) === YES) await this.expectWritten([IN_COMMAND_MODE]);
    });
  }

  writeEeprom(cells: readonly number[]): Promise<void> {
    return this.withVoltages(async () => {
      await this.ask([COMMAND.writeEeprom, ...highFirst(cells.length)], "Y", "the start of the EEPROM");
      for (let cell = 0; cell < cells.length; cell += 2) {
        await this.ask(cells.slice(cell, cell + 2), "Y", `EEPROM cell ${cell}`);
      }
      await this.ask([0, 0], "P", "the end of the EEPROM");
    });
  }

  writeConfig(ids: readonly number[], config: number): Promise<void> {
    const idBytes = [...letters("00"), ...ids.map((word) => word & 0xff), ...letters("FFFF")];
    const bytes = [COMMAND.writeConfig, ...idBytes, ...highFirst(config).reverse(), ...Array<number>(12).fill(0xff)];
    return this.withVoltages(() => this.ask(bytes, "Y", "the configuration word"));
  }

  async hold(): Promise<void> {
    await this.enter();
    await this.ask([COMMAND.voltagesOn], "V", "turning the voltages on");
    this.state = "holding";
  }

  async release(): Promise<void> {
    if (this.state === "holding") {
      await this.ask([COMMAND.voltagesOff], "v", "turning the voltages off");
      await this.leave();
    } else if (this.state === "inCommand") {
      // The first byte ends a read. Only a restart ends a write.
      await this.send([COMMAND.voltagesOff, COMMAND.voltagesOff, COMMAND.leave]);
      await this.restart();
    }
    this.state = "idle";
  }

  /** DTR restarts it. Which level lets it run differs between units. */
  private async restart(): Promise<void> {
    if (!(await this.port.setLines({ dtr: true, rts: true }))) return;
    await ignoreFor(this.port, RESET_MS);
    await this.reader.discard();
    for (const dtr of [false, true]) {
      await this.port.setLines({ dtr, rts: true });
      if ((await this.reader.take(2, GREETING_MS)).includes(GREETING)) return;
    }
  }

  private async getAttention(): Promise<void> {
    let heardAnything = false;
    for (let tries = 0; tries < ATTENTION_TRIES; tries++) {
      await this.send([COMMAND.leave]);
      const heard = await this.reader.takeThrough([OUT_OF_COMMAND_MODE], MOST_STRAY_BYTES, 2 * GREETING_MS);
      heardAnything ||= heard.length > 0;
      if (heard.at(-1) !== OUT_OF_COMMAND_MODE) continue;
      // An earlier try may still be answered.
      if (tries > 0) await ignoreFor(this.port, GREETING_MS);
      return this.reader.discard();
    }
    const what = heardAnything
      ? `what answers on ${this.port.name} is no K150`
      : `no K150 answers on ${this.port.name}`;
    throw new PicpyError("programmer", what, {
      hint: "check the port with 'picpy ports', and unplug the programmer and plug it in again",
    });
  }

  private async identifyFirmware(): Promise<void> {
    await this.inCommandMode(async () => {
      await this.send([COMMAND.name]);
      const first = await this.take(1, "the firmware's name");
      const isModel = first[0] < letters(" ")[0];
      if (isModel) await this.send([COMMAND.nameInP018]);
      const name = [...(isModel ? [] : first), ...(await this.take(isModel ? 4 : 3, "the firmware's name"))];
      this.firmware = String.fromCharCode(...name);
    });
    if (ERASE_COMMANDS.has(this.firmware)) return;
    const message = `the K150 on ${this.port.name} has the firmware ${JSON.stringify(this.firmware)}, whose commands picpy does not know`;
    throw new PicpyError("programmer", message, {
      hint: "picpy knows P18A and P018; write the file from 'picpy build' with the programmer's own software",
    });
  }

  private async enter(): Promise<void> {
    await this.leave();
    await this.ask([IN_COMMAND_MODE], "P", "the start of a command");
    this.state = "inCommand";
  }

  private async leave(): Promise<void> {
    await this.ask([COMMAND.leave], "Q", "the end of a command");
    this.state = "idle";
  }

  private async inCommandMode(work: () => Promise<void>): Promise<void> {
    await this.enter();
    await work();
    await this.leave();
  }

  /** Turning the voltages on is also what takes the chip back to address 0. */
  private async withVoltages<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.hold();
    this.state = "inCommand";
    const result = await work();
    this.state = "holding";
    await this.release();
    return result;
  }

  private send(bytes: readonly number[]): Promise<void> {
    return this.port.write(Uint8Array.from(bytes));
  }

  private async ask(bytes: readonly number[], wanted: string, what: string): Promise<void> {
    await this.send(bytes);
    const [reply] = await this.reader.take(1, SILENCE_MS);
    if (reply !== letters(wanted)[0]) throw this.failure(reply, what);
  }

  private async take(count: number, what: string, onBytes?: (have: number) => void): Promise<number[]> {
    const bytes = await this.reader.take(count, SILENCE_MS, onBytes);
    if (bytes.length === count) return bytes;
    const message = `short read of ${what}: the K150 on ${this.port.name} sent ${bytes.length} of ${count} bytes`;
    throw new PicpyError("programmer", message, { hint: "check the USB cable, and try again" });
  }

  private async expectWritten(wanted: readonly number[]): Promise<number> {
    const [reply] = await this.reader.take(1, SILENCE_MS);
    if (wanted.includes(reply)) return reply;
    if (reply !== NO) throw this.failure(reply, "the write");
    const address = Buffer.from(await this.take(2, "the failed address")).readUInt16BE();
    this.state = "holding";
    throw new PicpyError("verify", `the K150 could not write word ${formatHex(address)}`, {
      hint: "the chip may be worn out or badly seated, or its supply too low",
    });
  }

  private failure(reply: number | undefined, what: string): PicpyError {
    const how = reply === undefined ? "stopped answering at" : `answered ${formatHex(reply, 2)} to`;
    return new PicpyError("programmer", `the K150 on ${this.port.name} ${how} ${what}`, {
      hint: "unplug the programmer, plug it in and try again",
    });
  }
}
