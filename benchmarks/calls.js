// What tests and calls cost: the time of a suite, the time of a call, and the words of the server.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, open } from "../dist/index.js";

const PICPY = join(import.meta.dirname, "../bin/picpy.js");
const TIMED_RUNS = 5;
const TESTS = 100;
const CALLS = 200;

const LOGIC = `
def add(a, b):
    return a + b

def clamp(value, low, high):
    return low if value < low else high if value > high else value
`;
const ADD = "def add(a: u16, b: u16) -> u16:\n    return a + b\n";
const HEAD = "from picpy import export, interrupt, poll, u16\n";
const HANDLER = "@interrupt\ndef tick():\n    INTCON[T0IF] = 0\nINTCON = 0xA0\n";
/** Each with its server, and without: then the function takes its arguments from ports. */
const USE = "PORTB = add(TMR1H << 8 | TMR1L, PORTC << 8 | PORTD) >> 4\n";
const SERVERS = {
  "at the end": [`@export\n${ADD}`, ADD + USE],
  "at poll()": [`@export\n${ADD}while True:\n    poll()\n`, `${ADD}while True:\n    ${USE}`],
  "at poll(), with a handler": [
    `${HANDLER}@export\n${ADD}while True:\n    poll()\n`,
    `${HANDLER}${ADD}while True:\n    ${USE}`,
  ],
};

function suiteSeconds(folder) {
  const body = (n) => (n % 2 ? `add(${n}, 3) == ${n + 3}` : `clamp(${n}, 10, 40) == ${Math.min(Math.max(n, 10), 40)}`);
  const tests = Array.from({ length: TESTS }, (_, n) => `def test_${n}():\n    assert ${body(n)}\n`);
  writeFileSync(join(folder, "logic.py"), LOGIC);
  writeFileSync(join(folder, "test_logic.py"), ["from logic import add, clamp\n", ...tests].join("\n"));
  const times = Array.from({ length: TIMED_RUNS }, () => {
    const started = performance.now();
    const { stdout } = spawnSync(process.execPath, [PICPY, "test", "--json"], { cwd: folder, encoding: "utf8" });
    if (JSON.parse(stdout).summary?.passed !== TESTS) throw new Error(`the tests did not pass: ${stdout}`);
    return (performance.now() - started) / 1000;
  });
  return times.sort((a, b) => a - b)[TIMED_RUNS >> 1];
}

/** Simulated milliseconds from the first bit of a request to the last bit of its reply. */
async function callTimes(file) {
  const chip = await open(file);
  await chip.call("add", 0, 0);
  const times = [];
  for (let n = 0; n < CALLS; n++) {
    const [a, b, began] = [(n * 40503) & 0xffff, (n * 331) & 0xffff, chip.seconds];
    if ((await chip.call("add", a, b)) !== ((a + b) & 0xffff)) throw new Error(`add(${a}, ${b}) is wrong`);
    times.push((chip.seconds - began) * 1000);
  }
  await chip.close();
  return [times.reduce((sum, time) => sum + time) / CALLS, Math.max(...times)].map((time) => time.toFixed(2));
}

/** `table(title, rows)` prints a table whose first row is its heading. */
export async function reportCalls(table) {
  const folder = mkdtempSync(join(tmpdir(), "picpy-bench-"));
  const file = join(folder, "main.py");
  const sizeOf = (text) => {
    writeFileSync(file, HEAD + text);
    return build(file).then(({ size }) => size);
  };
  try {
    const rows = [];
    for (const [label, [served, plain]] of Object.entries(SERVERS)) {
      const [without, withServer] = [await sizeOf(plain), await sizeOf(served)];
      rows.push([label, withServer.words - without.words, withServer.ram - without.ram, ...(await callTimes(file))]);
    }
    const heading = ["calls are served", "words added", "RAM added", "mean ms", "worst ms"];
    table("add(u16, u16) at 20 MHz and 115200 baud", [heading, ...rows]);
    table(`picpy test, median of ${TIMED_RUNS} runs`, [
      ["tests", "seconds"],
      [TESTS, suiteSeconds(folder).toFixed(2)],
    ]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
