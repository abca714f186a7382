import type { Chip } from "../chip/chip.ts";

/** Words by word address: flash from 0, then the ID words, the configuration word and one word per EEPROM cell. */
export type Image = Map<number, number>;

export const ID_ADDRESS = 0x2000;
export const ID_WORDS = 4;
export const DEVICE_ID_ADDRESS = 0x2006;
export const CONFIG_ADDRESS = 0x2007;
export const EEPROM_ADDRESS = 0x2100;
export const ERASED_WORD = 0x3fff;
export const ERASED_CELL = 0xff;

/** Whether an image for this chip can hold a word at the address. */
export function hasAddress(chip: Chip, address: number): boolean {
  const within = (first: number, count: number) => address >= first && address < first + count;
  return (
    within(0, chip.flashWords) ||
    within(ID_ADDRESS, ID_WORDS) ||
    address === CONFIG_ADDRESS ||
    within(EEPROM_ADDRESS, chip.eepromBytes)
  );
}
