// The simulator beside gpsim: the same HEX file for the same number of cycles, each timed as a whole process.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PICPY = join(import.meta.dirname, "../bin/picpy.js");
const SOURCE = readFileSync(join(import.meta.dirname, "simulator.asm"), "utf8");
const CYCLES = 300e6;
const HOUR = 3600 * 5e6;

const NO_INTERRUPTS = { TIMER0: 0x08, INTERRUPTS: 0 };
const every = (cycles) => ({ TIMER0: cycles === 256 ? 0x08 : Math.log2(cycles / 512), INTERRUPTS: 0xa0 });
const LOADS = {
  "arithmetic, timers running": { COMPUTE: 1, ...NO_INTERRUPTS },
  "arithmetic, interrupt every 4096 cycles": { COMPUTE: 1, ...every(4096) },
  "arithmetic, interrupt every 256 cycles": { COMPUTE: 1, ...every(256) },
  "pins written every third cycle": { SHIFT_OUT: 1, ...NO_INTERRUPTS },
};
const HOURS = {
  "blinking, timers running": { BLINK: 1, ...NO_INTERRUPTS },
  "blinking, interrupt every 4096 cycles": { BLINK: 1, ...every(4096) },
};

/** The seconds that a command takes. Its output must show that it did the work. */
function timed(command, args, proof) {
  const started = performance.now();
  const { stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8", input: "" });
  if (error || !proof(stdout)) throw new Error(`${command} ${args.join(" ")} failed: ${error ?? stdout + stderr}`);
  return (performance.now() - started) / 1000;
}

function assembled(folder, constants) {
  const [source, hex] = ["load.asm", "load.hex"].map((name) => join(folder, name));
  const definitions = Object.entries(constants).map(([name, value]) => `${name} equ .${value}\n`);
  writeFileSync(source, definitions.join("") + SOURCE);
  timed(process.execPath, [PICPY, "asm", source, "-o", hex, "--json"], (json) => !JSON.parse(json).error);
  return hex;
}

function inPicpy(hex, cycles) {
  const args = [PICPY, "run", hex, "--max-cycles", `${cycles}`, "--json"];
  return timed(process.execPath, args, (json) => JSON.parse(json).cycles >= cycles);
}

function inGpsim(hex, cycles) {
  writeFileSync(`${hex}.stc`, `break c ${cycles}\nrun\ncycles\nquit\n`);
  const args = ["-i", "-p", "p16f877", "-c", `${hex}.stc`, hex];
  return timed("gpsim", args, (text) => Number(/(\d+) = 0x/.exec(text)?.[1]) >= cycles);
}

/** `table(title, rows)` prints a table whose first row is its heading. */
export function reportSimulator(table) {
  const folder = mkdtempSync(join(tmpdir(), "picpy-bench-"));
  try {
    const speeds = Object.entries(LOADS).map(([label, constants]) => {
      const hex = assembled(folder, constants);
      const [ours, theirs] = [inPicpy, inGpsim].map((run) => CYCLES / 1e6 / run(hex, CYCLES));
      return [label, Math.round(ours), Math.round(theirs), (ours / theirs).toFixed(1)];
    });
    table("Simulator: million cycles a second", [["load", "picpy", "gpsim", "ratio"], ...speeds]);
    const hours = Object.entries(HOURS).map(([label, constants]) => [
      label,
      inPicpy(assembled(folder, constants), HOUR).toFixed(1),
    ]);
    table("Simulator: an hour at 20 MHz", [["load", "seconds"], ...hours]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
