import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveSettings } from "../../src/project/settings.ts";
import { includeFinder, moduleFinder } from "../../src/project/sources.ts";
import { scratch } from "../support/picpy.js";

function settingsIn(files, choices = {}, environment = {}) {
  const { board, ...rest } = resolveSettings(choices, join(scratch(files), "src/main.py"), environment);
  return { chip: board.chip.name, clockHz: board.clockHz, ...rest };
}

const PROJECT = { "picpy.toml": 'chip = "PIC16F877A"\nclock = "8 MHz"\nport = "COM3"\nbaud = 9600\n' };

test("the default is a PIC16F877 at 20 MHz, and nothing is stated", () => {
  expect(settingsIn({})).toMatchObject({ chip: "16f877", clockHz: 20e6, stated: new Set(), optimise: "size" });
});

test("picpy.toml is found above the file, also with a BOM and CRLF", () => {
  const saved = { "picpy.toml": `\uFEFF${PROJECT["picpy.toml"].replaceAll("\n", "\r\n")}` };
  expect(settingsIn(saved)).toMatchObject({ chip: "16f877a", clockHz: 8e6, port: "COM3", baud: 9600 });
});

test("a flag beats the environment, which beats picpy.toml", () => {
  const environment = { PICPY_PORT: "COM4", PICPY_BOARD: "breadboard-4mhz" };
  expect(settingsIn(PROJECT, {}, environment)).toMatchObject({ chip: "16f877", clockHz: 4e6, port: "COM4" });
  expect(settingsIn(PROJECT, { port: "sim", board: "default" }, environment)).toMatchObject({
    clockHz: 20e6,
    port: "sim",
  });
  expect(settingsIn(PROJECT, { clock: "16mhz" })).toMatchObject({ chip: "16f877a", clockHz: 16e6 });
});

test("paths in picpy.toml start at its folder", () => {
  const files = {
    "picpy.toml": 'board = "hw/mine.toml"\ninclude = ["vendor"]',
    "hw/mine.toml": 'chip = "16f876"\nclock = "4 MHz"',
    "vendor/a.py": "",
  };
  expect(settingsIn(files)).toMatchObject({
    chip: "16f876",
    clockHz: 4e6,
    include: [expect.stringMatching(/vendor$/)],
  });
});

test.each([
  ['\nclok = "4 MHz"', "unknown setting 'clok'"],
  ['\nclock = "fast"', "not a clock frequency"],
  ['\nboard = "nothing"', "unknown board"],
  ['\ninclude = ["nowhere"]', "no folder 'nowhere'"],
  ['\nreset = "make reset"', "bad 'reset'"],
])("a bad setting is refused with its line: %j", (text, message) => {
  expect(() => settingsIn({ "picpy.toml": text })).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), place: expect.objectContaining({ line: 2 }) }),
  );
});

test("an import is found in the file's folder, then its lib/, then the other folders", () => {
  const folder = scratch({ "a.py": "own", "lib/a.py": "", "lib/b.py": "lib", "x/b.py": "", "x/p/c.py": "other" });
  const find = moduleFinder(join(folder, "main.py"), [join(folder, "x")]);
  expect(["a.py", "b.py", "p/c.py", "d.py", "lib"].map((name) => find(name)?.text)).toEqual([
    "own",
    "lib",
    "other",
    undefined,
    undefined,
  ]);
});

test("Python that is not UTF-8 is refused with its line", () => {
  const folder = scratch({ "a.py": Buffer.from('x = 1\nprint("é")', "latin1") });
  expect(() => moduleFinder(join(folder, "main.py"), [])("a.py")).toThrow(
    expect.objectContaining({ code: "source", place: expect.objectContaining({ line: 2 }) }),
  );
});

test("an include is found as Windows would find it", () => {
  const folder = scratch({ "inc/Delay.INC": "found" });
  expect(includeFinder([])("inc\\delay.inc", join(folder, "main.asm")).text).toBe("found");
});
