// The picpy bootloader beside Tiny Bootloader, in simulated time. TINY_HEX adds a real Tiny, built for a 16F877A at 20 MHz.
import { importBundled } from "../test/support/bundled.js";

const BOARDS = [
  ["16f877a", 20e6],
  ["16f877", 20e6],
  ["16f877a", 4e6],
  ["16f877", 4e6],
];
const BOOTLOADERS = { picpy: "picpy", "Tiny stand-in, 100 words": 100, "Tiny stand-in, 84 words": 84 };

export async function reportFlashing(table) {
  const { flashTimes } = await importBundled("support/flash-times.js");
  const rows = [["board and bootloader", "floor", "blank chip", "ratio", "other program", "ratio", "one word of 4096"]];
  for (const [index, [chip, clockHz]] of BOARDS.entries()) {
    const real = index === 0 && process.env.TINY_HEX ? { "Tiny itself": process.env.TINY_HEX } : {};
    for (const [name, bootloader] of Object.entries({ ...BOOTLOADERS, ...real })) {
      const { floor, ontoBlank, overAnother, edit } = await flashTimes(bootloader, chip, clockHz);
      const figures = [floor, ontoBlank, ontoBlank / floor, overAnother, overAnother / floor, edit];
      rows.push([`${chip}, ${clockHz / 1e6} MHz, ${name}`, ...figures.map((figure) => figure.toFixed(2))]);
    }
  }
  table("Flashing 7880 words, and an edit, in simulated seconds", rows);
}
