import { assemble } from "../../src/assembler/assemble.ts";
import { boardWithBootloader } from "../../src/bench/models/simulated-board.ts";
import { SimulatedPort } from "../../src/bench/models/simulated-port.ts";
import { findChip } from "../../src/chip/chips.ts";
import { Bootloader } from "../../src/programmer/picpy/bootloader.ts";
import { planFor } from "../../src/programmer/picpy/plan.ts";
import { writePlan } from "../../src/programmer/picpy/write.ts";

export const boardOf = (chip = "16f877a", clockHz = 20e6) => ({ name: "test", chip: findChip(chip), clockHz });

export const imageOf = (text) => assemble({ path: "test.asm", text }, { chip: findChip("16f877") }).image;

/** The image of a short program on one line: "|" starts an instruction, and "|@" a label. */
export const source = (text) =>
  imageOf(` #include <p16f877.inc>\n${text.replaceAll("|", "\n ").replaceAll(" @", "")}\n end`);

/** A port with a new simulated board behind it. */
export const newPort = (board = boardOf()) => new SimulatedPort(boardWithBootloader(board));

export const connectTo = (port, options) => Bootloader.connect(port, { likelyBauds: [115200], ...options });

/** Writes an image without starting it. */
export async function writeImage(port, image, { isPicpy = false, ...options } = {}) {
  const bootloader = await connectTo(port, options);
  return { bootloader, written: await writePlan(bootloader, planFor(image, bootloader.identity, isPicpy)) };
}

/** Writes an image and starts it. Gives the number of words that had to be written. */
export async function flashImage(port, image, options) {
  const { bootloader, written } = await writeImage(port, image, options);
  await bootloader.start();
  return written;
}

/** All that the board sends in that much simulated time, a character a byte. */
export async function listen(port, ms) {
  const bytes = [];
  for (const end = port.now() + ms; port.now() < end; ) bytes.push(...(await port.read(end - port.now())));
  return String.fromCharCode(...bytes);
}

/** Repeatable numbers from 0 up to 1. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
