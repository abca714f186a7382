// The configuration word, by the names of its settings.
import type { Chip } from "../chip/chip.ts";
import { describeConfig } from "../chip/config.ts";
import { formatHex } from "../image/numerals.ts";

/** As in "WDTE=ON, LVP=OFF". */
export function listSettings(chip: Chip, word: number, names?: readonly string[]): string {
  const settings = describeConfig(chip, word);
  return (names ?? Object.keys(settings)).map((name) => `${name}=${settings[name]}`).join(", ");
}

export const showConfig = (chip: Chip, word: number) => `${formatHex(word)} (${listSettings(chip, word)})`;

/** The settings in which two words differ. Bits that the chip does not have belong to none. */
export function differingSettings(chip: Chip, a: number, b: number): string[] {
  return chip.config.filter(({ mask }) => (a ^ b) & mask).map(({ names }) => names[0]);
}

/** Whether a setting has any value but OFF. */
export const isOn = (chip: Chip, word: number, name: string) => describeConfig(chip, word)[name] !== "OFF";
