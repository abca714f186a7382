import { baudSetting, usableBauds } from "../../chip/baud.ts";
import type { Board } from "../../chip/chip.ts";
import { formatClock } from "../../chip/clock.ts";
import { configWord } from "../../chip/config.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import type { Image } from "../../image/image.ts";
import { formatHex } from "../../image/numerals.ts";
import { HELLO } from "../../wire/protocol.ts";
import { differingSettings, listSettings } from "../config-word.ts";
import { assembleFirmware, firmwareSource } from "../firmware-source.ts";
import { STUB_WORDS } from "../first-words.ts";
import * as protocol from "./protocol.ts";

export interface FirmwareOptions {
  /** The fastest that the clock allows, by default. */
  readonly baud?: number;
  /** The board's usual word, by default. */
  readonly config?: number;
}

const SLOWEST_CLOCK_HZ = 1e6;
/** The receive loop must keep up with bytes that come back to back. */
const LEAST_CYCLES_PER_BYTE = 64;
const CYCLES_PER_POLL_ROUND = 256 * 5;
const ADDRESS_AND_COUNT = 3;

function checkedBaud({ clockHz }: Board, wanted: number | undefined): number {
  const keepsUp = (baud: number) => protocol.RATES.includes(baud) && (clockHz / 4 / baud) * 10 >= LEAST_CYCLES_PER_BYTE;
  const rates = clockHz < SLOWEST_CLOCK_HZ ? [] : usableBauds(clockHz).filter(keepsUp);
  const baud = wanted ?? rates[0];
  if (rates.includes(baud)) return baud;
  const rate = wanted === undefined ? "" : ` at ${wanted} baud`;
  throw new PicpyError("usage", `the bootloader cannot run${rate} on a ${formatClock(clockHz)} clock`, {
    hint:
      rates.length > 0
        ? `on this clock it can use ${rates.join(", ")}`
        : `it needs a clock of at least ${formatClock(SLOWEST_CLOCK_HZ)} that gives a standard baud rate`,
  });
}

function checkedConfig(board: Board, wanted: number | undefined): number {
  const usual = configWord(board);
  if (wanted === undefined || !differingSettings(board.chip, wanted, usual).includes("WRT")) return wanted ?? usual;
  const [has, needs] = [wanted, usual].map((word) => listSettings(board.chip, word, ["WRT"]));
  throw new PicpyError("usage", `with ${has} in ${formatHex(wanted)}, the bootloader could not write a program`, {
    hint: `give a configuration word with ${needs}, such as ${formatHex(usual)}`,
  });
}

/** The bootloader's whole source for a board, which gpasm also takes. */
export function bootloaderSource(board: Board, options: FirmwareOptions = {}): string {
  const { chip, clockHz } = board;
  const { spbrg, highSpeed } = baudSetting(clockHz, checkedBaud(board, options.baud));
  const start = chip.flashWords - protocol.RESERVED_WORDS;
  const roundMs = (CYCLES_PER_POLL_ROUND * 4000) / clockHz;
  const tickPolls = Math.round(protocol.TICK_MS / roundMs);
  const constants = {
    VERSION: protocol.VERSION,
    HELLO,
    COMMAND_BASE: protocol.COMMAND_BASE,
    ...protocol.COMMAND_BITS,
    STATUS_DONE: protocol.STATUS.DONE,
    STATUS_REFUSED: protocol.STATUS.REFUSED,
    LONGEST_BODY: ADDRESS_AND_COUNT + 2 * protocol.CHUNK_WORDS,
    STUB_START: start,
    MARKER: start + STUB_WORDS,
    CODE_START: start + STUB_WORDS + protocol.MARKER_WORDS,
    DEVICE_ID: chip.deviceId,
    CLOCK_LOW: clockHz % 2 ** protocol.CLOCK_SPLIT,
    CLOCK_HIGH: clockHz >> protocol.CLOCK_SPLIT,
    CONFIG_WORD: checkedConfig(board, options.config),
    BAUD_DIVIDER: spbrg,
    BAUD_HIGH_SPEED: Number(highSpeed),
    TICK_POLLS: tickPolls,
    WINDOW_TICKS: Math.floor(protocol.WINDOW_MS / (tickPolls * roundMs)) - 1,
    GAP_TICKS: protocol.GAP_TICKS,
  };
  return firmwareSource("bootloader.asm", chip, constants);
}

export function bootloaderImage(board: Board, options: FirmwareOptions = {}): Image {
  return assembleFirmware(bootloaderSource(board, options), board.chip);
}
