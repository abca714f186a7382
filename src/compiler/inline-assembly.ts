// The text of one `asm("...")`. It is assembled by itself, so that its labels and directives stay its own.
import { assemble } from "../assembler/assemble.ts";
import type { Chip } from "../chip/chip.ts";
import { decode, type Instruction } from "../chip/encoding.ts";
import { INSTRUCTIONS } from "../chip/instructions.ts";
import { PicpyError } from "../diagnostics/errors.ts";
import type { Origin } from "./ir/ir.ts";

export interface AssembledWord {
  readonly word: number;
  /** The line of the text that made it. */
  readonly text: string;
}

/** The bits of STATUS below this are flags, and the rest select banks. */
const FIRST_BANK_BIT = 5;

export class InlineAssembly {
  readonly length: number;
  readonly jumps: boolean;
  readonly calls: boolean;
  readonly changesBank: boolean;
  readonly changesPage: boolean;
  readonly changesPointer: boolean;
  private readonly lines: string[];

  /** `names` are the `_name`s that stand for variables. */
  constructor(
    text: string,
    names: readonly string[],
    private readonly chip: Chip,
    private readonly radix: "dec" | "hex",
    private readonly origin: Origin,
  ) {
    this.lines = text.split(/\r\n|\r|\n/);
    const words = this.assembleAt(0, Object.fromEntries(names.map((name) => [name, chip.banks[0].first])));
    const instructions = words.flatMap(({ word }) => decode(word) ?? []);
    const writes = (name: string) => (instruction: Instruction) => {
      const { form, writesFile } = INSTRUCTIONS[instruction.mnemonic];
      return (
        (writesFile || (form === "fd" && instruction.selector === 1)) &&
        instruction.operand === chip.registers.get(name)?.addresses[0]
      );
    };
    const jumps = instructions.filter(({ mnemonic }) => INSTRUCTIONS[mnemonic].form === "a");
    if (jumps.some(({ operand }) => operand > words.length))
      this.refuse("it jumps out of its own text", "keep each jump and its label in one asm()");
    this.length = words.length;
    this.jumps = jumps.length > 0;
    this.calls = jumps.some(({ mnemonic }) => mnemonic === "call");
    this.changesBank = instructions
      .filter(writes("STATUS"))
      .some(({ mnemonic, selector }) => INSTRUCTIONS[mnemonic].form !== "fb" || selector >= FIRST_BANK_BIT);
    this.changesPointer = instructions.some(writes("FSR"));
    this.changesPage = instructions.some(writes("PCLATH"));
  }

  private refuse(message: string, hint?: string): never {
    throw new PicpyError("source", `in asm(): ${message}`, { place: this.origin, hint });
  }

  assembleAt(start: number, defines: Readonly<Record<string, number>>): AssembledWord[] {
    const { chip, lines } = this;
    const heading = [
      ` list p=${chip.name}`,
      ` #include <p${chip.name}.inc>`,
      ` radix ${this.radix}`,
      ` org 0x${start.toString(16)}`,
    ];
    const textAt = (line = 0) => lines[line - heading.length - 1]?.trim() ?? "";
    let assembled: ReturnType<typeof assemble>;
    try {
      assembled = assemble(
        { path: this.origin.file, text: [...heading, ...lines, " end"].join("\n") },
        { chip, defines },
      );
    } catch (error) {
      if (!(error instanceof PicpyError)) throw error;
      this.refuse(
        `${error.message}, at '${textAt(error.place?.line)}'`,
        error.hint ?? "a Python variable x is _x, and labels belong to one asm()",
      );
    }
    const { image } = assembled;
    const addresses = Array.from({ length: image.size }, (_, index) => start + index);
    if (!addresses.every((address) => image.has(address)))
      this.refuse("it places words elsewhere", "leave out org and __config; config() sets the configuration word");
    return addresses.map((address) => ({
      word: image.get(address) ?? 0,
      text: textAt(assembled.lines.get(address)?.line),
    }));
  }
}
