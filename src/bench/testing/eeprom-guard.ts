// Keeps a real board's EEPROM as it was found.
import runtimeFiles from "bundled:firmware-runtime";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decode } from "../../chip/encoding.ts";
import { compile } from "../../compiler/compile.ts";
import { BANK_BYTES } from "../../compiler/inline-assembly.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { writeHex } from "../../image/hex.ts";
import { EEPROM_ADDRESS } from "../../image/image.ts";
import { imageOfEeprom } from "../../programmer/contents.ts";
import { writeWhole } from "../../project/files.ts";
import { WIRE_VERSION } from "../../wire/protocol.ts";
import type { Connection, Target } from "../board/connection.ts";
import type { Program } from "../program.ts";
import { OpenChip } from "../remote/chip.ts";

/** No cell changes without a store to EECON2. A store to its address in another bank only costs a needless check. */
function mayChangeEeprom({ image, board }: Program): boolean {
  const key = (board.chip.registers.get("EECON2")?.addresses[0] ?? 0) % BANK_BYTES;
  return [...image].some(([address, word]) => {
    const instruction = decode(word);
    return address >= EEPROM_ADDRESS || (instruction?.mnemonic === "movwf" && instruction.operand === key);
  });
}

export class EepromGuard {
  private original?: readonly number[];
  /** With the present image's defaults. Undefined if it cannot change a cell, or the programmer cannot read. */
  private baseline?: readonly number[];
  private canRead = true;

  constructor(
    private readonly connection: Connection,
    private readonly target: Target,
    private readonly baud: number,
  ) {}

  /** Writes a program, whose tests then find the cells that the board had. */
  async load(program: Program): Promise<readonly string[]> {
    const isAtRisk = mayChangeEeprom(program);
    await this.restore();
    if (isAtRisk) this.original = await this.read();
    const { warnings } = await this.connection.write(program);
    if (isAtRisk && this.canRead) this.baseline = await this.connection.readEeprom();
    return warnings;
  }

  /** Takes back what the last test wrote. */
  async refresh(): Promise<void> {
    if (this.baseline) await this.connection.writeEeprom(this.baseline);
  }

  async restore(): Promise<void> {
    const { original } = this;
    this.original = this.baseline = undefined;
    if (!original) return;
    try {
      if (this.canRead) return await this.connection.writeEeprom(original);
      await this.withKeeper((chip) => Promise.all(original.map((byte, cell) => chip.call("put", cell, byte))));
    } catch (error) {
      if (!(error instanceof PicpyError)) throw error;
      const path = join(tmpdir(), `picpy-eeprom-${this.connection.name.replace(/\W+/g, "-")}-${Date.now()}.hex`);
      writeWhole(path, writeHex(imageOfEeprom(original)));
      throw new PicpyError(error.code, `the EEPROM could not be put back: ${error.message}`, {
        hint: `its contents are in ${path}, which 'picpy flash' writes to the board`,
      });
    }
  }

  private async read(): Promise<readonly number[]> {
    this.canRead = !(await this.connection.programmer()).isBlind;
    if (this.canRead) return this.connection.readEeprom();
    const cells = Array.from({ length: this.target.board.chip.eepromBytes }, (_, cell) => cell);
    return this.withKeeper((chip) => Promise.all(cells.map((cell) => chip.call<number>("get", cell))));
  }

  private async withKeeper<Result>(work: (chip: OpenChip) => Promise<Result>): Promise<Result> {
    const { connection, target, baud } = this;
    const source = { path: "the EEPROM's keeper", text: runtimeFiles["python/eeprom_keeper.py"] };
    const compiled = compile(source, { ...target, baud, optimise: "size", checks: true, findSource: () => undefined });
    const mark = { version: WIRE_VERSION, sendsFrames: true };
    const program: Program = {
      ...compiled,
      file: source.path,
      language: "py",
      board: target.board,
      mark,
      warnings: [],
    };
    await connection.write(program);
    const endpoint = { port: await connection.start(baud), baud, machine: connection.machine, isFresh: true };
    const bench = {
      name: connection.name,
      flashed: true,
      endpoint,
      restart: async () => endpoint,
      close: async () => {},
    };
    const chip = new OpenChip(program, bench);
    return work(chip).finally(() => chip.close());
  }
}
