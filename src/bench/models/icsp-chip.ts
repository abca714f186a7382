// A chip as its programming pins show it, after Microchip's specifications DS39025 and DS39589.
import type { Chip } from "../../chip/chip.ts";
import { findConfigField } from "../../chip/config.ts";
import {
  CONFIG_ADDRESS,
  DEVICE_ID_ADDRESS,
  EEPROM_ADDRESS,
  ERASED_CELL,
  ERASED_WORD,
  ID_ADDRESS,
  ID_WORDS,
  type Image,
} from "../../image/image.ts";
import { isOn } from "../../programmer/config-word.ts";
import { erasedWords } from "../../programmer/contents.ts";
import { isASeries } from "../../programmer/icsp/driver.ts";

export const ICSP = {
  loadConfig: 0x00,
  loadFlash: 0x02,
  loadEeprom: 0x03,
  readFlash: 0x04,
  readEeprom: 0x05,
  next: 0x06,
  eraseAndProgram: 0x08,
  programOnly: 0x18,
  endProgramming: 0x17,
  bulkSetUp1: 0x01,
  bulkSetUp2: 0x07,
  chipErase: 0x1f,
} as const;

const REVISION = 0x07;
const A_SERIES_LATCHES = 8;
const SPACE_WORDS = 0x2000;

export class IcspChip {
  /** What is not here is erased. */
  memory: Image = new Map();
  /** False in an empty socket. */
  isPresent = true;
  /** Called before the chip enters programming mode. */
  onEnter?: () => void;
  private mode: "running" | "highVoltage" | "lowVoltage" = "running";
  private address = 0;
  private readonly latches: number[];
  private eepromLatch?: number;
  private bulkSteps = 0;
  private isProgramming = false;

  constructor(readonly type: Chip) {
    this.latches = erasedWords(isASeries(type) ? A_SERIES_LATCHES : 1);
  }

  get isRunning(): boolean {
    return this.mode === "running";
  }

  word(address: number): number {
    return this.memory.get(address) ?? (address < EEPROM_ADDRESS ? ERASED_WORD : ERASED_CELL);
  }

  enter(mode: "highVoltage" | "lowVoltage"): void {
    this.onEnter?.();
    this.mode = this.isPresent && (mode === "highVoltage" || this.has("LVP")) ? mode : "running";
    this.address = 0;
    this.bulkSteps = 0;
    this.latches.fill(ERASED_WORD);
  }

  leave(): void {
    this.mode = "running";
  }

  /** Gives what the data pin carries back. A command that the chip does not have does nothing. */
  command(code: number, data = ERASED_WORD): number {
    if (this.isRunning) return 0;
    if (code === ICSP.readFlash) return this.readWord();
    if (code === ICSP.readEeprom) return this.has("CPD") ? 0 : this.word(this.cell);
    if (code === ICSP.loadConfig) this.address = ID_ADDRESS;
    if (code === ICSP.loadConfig || code === ICSP.loadFlash) {
      this.latches[this.address % this.latches.length] = data & ERASED_WORD;
      this.eepromLatch = undefined;
    } else if (code === ICSP.loadEeprom) this.eepromLatch = data & ERASED_CELL;
    else if (code === ICSP.next) this.address = (this.address & SPACE_WORDS) | ((this.address + 1) % SPACE_WORDS);
    else if (isASeries(this.type)) this.runASeries(code);
    else this.runPlain(code);
    return 0;
  }

  private runASeries(code: number): void {
    if (code === ICSP.eraseAndProgram) this.program(true);
    else if (code === ICSP.endProgramming) {
      if (this.isProgramming) this.program(false);
      this.latches.fill(ERASED_WORD);
    } else if (code === ICSP.chipErase) {
      this.erase((address) => this.address >= ID_ADDRESS || address < ID_ADDRESS || address >= CONFIG_ADDRESS);
    }
    this.isProgramming = code === ICSP.programOnly;
  }

  private runPlain(code: number): void {
    if (code === ICSP.bulkSetUp1 || code === ICSP.bulkSetUp2) this.bulkSteps = (this.bulkSteps + 1) % 4;
    else if (code === ICSP.programOnly) this.program(false);
    else if (code !== ICSP.eraseAndProgram) return;
    else if (this.bulkSteps !== 2) this.program(true);
    else if (this.address === CONFIG_ADDRESS) {
      const isLocked = this.has("CP") || this.has("CPD");
      this.erase((address) => isLocked || address < EEPROM_ADDRESS);
    } else if (this.eepromLatch !== undefined) this.erase((address) => !this.has("CPD") && address >= EEPROM_ADDRESS);
    else this.erase((address) => !this.has("CP") && address < ID_ADDRESS);
  }

  private get cell(): number {
    return EEPROM_ADDRESS + (this.address % this.type.eepromBytes);
  }

  private has(setting: string): boolean {
    return isOn(this.type, this.word(CONFIG_ADDRESS), setting);
  }

  private readWord(): number {
    const { address, type } = this;
    if (address === DEVICE_ID_ADDRESS) return type.deviceId | REVISION;
    if (address === CONFIG_ADDRESS) return this.word(address) | (ERASED_WORD & ~type.configMask);
    return address < ID_ADDRESS && this.has("CP") ? 0 : this.word(address);
  }

  private erase(isErased: (address: number) => boolean): void {
    this.memory = new Map([...this.memory].filter(([address]) => !isErased(address)));
  }

  /** Without the erase, bits only go from 1 to 0. */
  private program(erases: boolean): void {
    const { address, latches, type } = this;
    const store = (at: number, word: number) => this.memory.set(at, erases ? word : word & this.word(at));
    const maskOf = (name: string) => findConfigField(type, name).mask;
    if (this.eepromLatch !== undefined) {
      if (!this.has("CPD")) store(this.cell, this.eepromLatch);
    } else if (address === CONFIG_ADDRESS) {
      const locks = ~this.word(address) & (maskOf("CP") | maskOf("CPD"));
      store(address, (latches[address % latches.length] & ~locks) | (this.mode === "lowVoltage" ? maskOf("LVP") : 0));
    } else if (address >= ID_ADDRESS || !this.has("CP")) {
      const first = address - (address % latches.length);
      for (const [index, word] of latches.entries())
        if (first + index < ID_ADDRESS + ID_WORDS) store(first + index, word);
    }
  }
}
