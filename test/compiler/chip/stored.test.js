// The configuration word and the EEPROM.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CONFIG_ADDRESS } from "../../../src/image/image.ts";
import { run } from "../../../src/index.ts";
import { runCompiled } from "../../support/firmware.js";
import { scratch, serveForTest } from "../../support/picpy.js";
import { prints, programTest, refusals } from "./support.js";

describe("config()", () => {
  const word = (source, expected) =>
    programTest(source, source, ({ image }) => expect(image.get(CONFIG_ADDRESS).toString(16)).toBe(expected));
  word("config()", "3f72");
  word("config(WDTE=True)", "3f76");
  word('config(FOSC="XT", PWRTE=False); config(BOREN=False, PWRTE=False)', "3f39");
  refusals([
    ["config(WDT_TIMER=True)", /WDT_TIMER/],
    ['config(FOSC="fast")', /fast/],
    ["config(WDTE=True)\nconfig(WDTE=False)", /set otherwise/],
    ["config(WDTE=PORTB[0])", /compile time/],
  ]);
  test("the bootloader refuses a program that needs another word", async () => {
    const file = join(scratch({ "main.py": "from picpy import config\nconfig(WDTE=True)" }), "main.py");
    await expect(run(file, { port: "sim" })).rejects.toThrow(/WDTE/);
  });
});

describe("eeprom", () => {
  programTest(
    "acts as a bytearray of 256",
    `
eeprom.default(1, b"hi")
n = int(input())
eeprom[n] = 7
eeprom[n] += 1
eeprom[-1] = n
print(len(eeprom), eeprom[0], eeprom[2], eeprom[n], eeprom[255], eeprom[n - 256], sum(eeprom), 8 in eeprom)
total = 0
for byte in eeprom:
    total += byte != 255
print(total)
`,
    prints(`256 255 105 8 9 8 ${252 * 255 + 104 + 105 + 8 + 9} True\n4\n`, "9"),
  );
  programTest("raises as a bytearray does", "eeprom[int(input())] = int(input())", (program) => {
    const raised = (input) => runCompiled(program, { input }).error?.type;
    expect(["1\n256", "1\n-257", "256\n1", "-1\n1", "255\n-256"].map(raised)).toEqual([
      "IndexError",
      "IndexError",
      "ValueError",
      "ValueError",
      undefined,
    ]);
  });
  refusals([
    ["eeprom.default(255, [1, 2])", /no cell 256/],
    ["eeprom.default(0, [256])", /does not fit/],
    ["eeprom.default(0, 1)\neeprom.default(0, 2)", /another default/],
    ["eeprom.default(0, PORTB)", /compile time|iterable/],
  ]);

  const COUNTER =
    "from picpy import eeprom\neeprom.default(3, [10, 20])\nprint(eeprom[3], eeprom[4])\neeprom[3] += 1\n";
  async function expectKept(optionsIn) {
    const folder = scratch({ "a.py": COUNTER, "b.py": `${COUNTER}eeprom.default(5, 30)\nprint(eeprom[5])` });
    const outputs = [];
    for (const name of ["a.py", "a.py", "b.py"])
      outputs.push((await run(join(folder, name), optionsIn(folder))).output);
    expect(outputs).toEqual(["10 20\n", "11 20\n", "12 20\n30\n"]);
    return folder;
  }
  test("a default fills only a cell that the --eeprom file has not set", async () => {
    const folder = await expectKept((root) => ({ eeprom: join(root, "cells") }));
    expect([...readFileSync(join(folder, "cells")).subarray(2, 7)]).toEqual([255, 13, 20, 30, 255]);
  });
  test("a default fills only a cell that the board has not set", async () => {
    const { port } = await serveForTest(["--tcp", "0"]);
    await expectKept(() => ({ port }));
  });
  test("a default reaches a new board", async () => {
    const file = join(scratch({ "main.py": COUNTER }), "main.py");
    expect(await run(file, { port: "sim" })).toMatchObject({ status: "ok", output: "10 20\n" });
  });
});

programTest("fbin() reads binary digits", "print(fbin('0101 0101'), fbin('1_0000_0000'))", prints("85 256\n"));
refusals([["fbin('012')", /only the digits 0 and 1/]]);
