import { describeConfig } from "../../chip/config.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { CONFIG_ADDRESS, EEPROM_ADDRESS, ERASED_WORD, type Image } from "../../image/image.ts";
import { formatHex } from "../../image/numerals.ts";
import type { Run } from "./bootloader.ts";
import type { Identity } from "./connect.ts";
import { BLOCK_WORDS, VECTOR_WORDS } from "./protocol.ts";
import { stubFor } from "./stub.ts";

/** What an image asks of a chip with the bootloader. */
export interface Plan {
  /** The program from word 4 and its stub, or nothing if the image holds only EEPROM. */
  readonly flash: readonly Run[];
  /** Bytes by image address. */
  readonly eeprom: Image;
  /** Whether they are only first contents, for cells that are still erased. */
  readonly eepromDefaults: boolean;
  readonly warnings: readonly string[];
}

/** Other tools' files differ from the bootloader in settings that they do not need, but this one always matters. */
const VITAL_SETTING = "WDTE";

function checkConfig(wanted: number | undefined, { chip, config }: Identity, isPicpy: boolean): string[] {
  if (wanted === undefined) return [];
  const [asked, present] = [wanted, config].map((word) => describeConfig(chip, word));
  const names = Object.keys(asked).filter((name) => asked[name] !== present[name]);
  if (names.length === 0) return [];
  const list = (settings: Record<string, string>) => names.map((name) => `${name}=${settings[name]}`).join(", ");
  const message = `the program asks for ${list(asked)}, but the chip has ${list(present)}, which a bootloader cannot change`;
  if (!isPicpy && !names.includes(VITAL_SETTING)) return [message];
  throw new PicpyError("hex", message, {
    hint: `use an ICSP programmer to write the program, or the file from 'picpy bootloader --config ${formatHex(wanted)} -o boot.hex'`,
  });
}

/** Refuses, before anything is written, an image that could not run under this bootloader. */
export function planFor(image: Image, identity: Identity, isPicpy: boolean): Plan {
  const { chip, start } = identity;
  const entries = [...image];
  const eeprom = new Map(entries.filter(([address]) => address >= EEPROM_ADDRESS));
  const used = entries.filter(([address, word]) => address < chip.flashWords && word !== ERASED_WORD);
  if (used.length === 0) return { flash: [], eeprom, eepromDefaults: isPicpy, warnings: [] };

  const last = Math.max(...used.map(([address]) => address));
  if (last >= start) {
    const message = `the program reaches ${formatHex(last)}, but the bootloader holds the flash from ${formatHex(start)}`;
    throw new PicpyError("hex", message, { hint: "make it smaller, or write it with an ICSP programmer" });
  }
  const warnings = checkConfig(image.get(CONFIG_ADDRESS), identity, isPicpy);
  const length = Math.ceil((last + 1) / BLOCK_WORDS) * BLOCK_WORDS;
  const words = Array.from({ length }, (_, address) => image.get(address) ?? ERASED_WORD);
  const flash = [
    { address: VECTOR_WORDS, words: words.slice(VECTOR_WORDS) },
    { address: start, words: stubFor(words, isPicpy) },
  ];
  return { flash, eeprom, eepromDefaults: isPicpy, warnings };
}
