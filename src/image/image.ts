/** Words by word address: flash from 0, then the ID words, the configuration word and one word per EEPROM cell. */
export type Image = Map<number, number>;

export const ID_ADDRESS = 0x2000;
export const ID_WORDS = 4;
export const CONFIG_ADDRESS = 0x2007;
export const EEPROM_ADDRESS = 0x2100;
export const ERASED_WORD = 0x3fff;
