// Files as people save and type them give the clean file's result, or a message that names the cause.
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../src/index.ts";
import { programFile } from "../../src/project/settings.ts";
import { scratch } from "../support/picpy.js";

const PROJECT = {
  "picpy.toml": '# réglages\nboard = "boards/mine.toml"\ninclude = ["more/lib"]\noptimise = "speed"\n',
  "boards/mine.toml": 'chip = "16f877a"\nclock = "4 MHz"\n',
  "more/lib/aidé.py": 'def greet():\n    # café\n    print("""é\nb""")\n',
  "main.py": "import aidé\nif PORTB[0]:\n    aidé.greet()\n",
  "blink.asm": '; café\n    #include "p16f877a.inc"\nagain:\n    comf PORTB, f\n    goto again\n    end\n',
};

const inEach = (change) => Object.fromEntries(Object.entries(PROJECT).map(([name, text]) => [name, change(text)]));
const renamed = (change) => Object.fromEntries(Object.entries(PROJECT).map(([name, text]) => [change(name), text]));
const replacing = (from, to) => inEach((text) => text.replaceAll(from, to));

async function hexOf(files) {
  const folder = scratch(files);
  const assembly = Object.keys(files).find((name) => /asm$/i.test(name));
  return [(await build(programFile(folder))).hex, (await build(join(folder, assembly))).hex];
}

test.each([
  ["CRLF", replacing("\n", "\r\n")],
  ["CR", replacing("\n", "\r")],
  ["a BOM", inEach((text) => `\uFEFF${text}`)],
  ["tabs", replacing("    ", "\t")],
  ["a form feed", inEach((text) => `\f\n${text}`)],
  ["no last newline", inEach((text) => text.trimEnd())],
  ["upper-case extensions", renamed((name) => name.replace(/\.(py|asm)$|picpy.toml/, (end) => end.toUpperCase()))],
  ["accents stored as macOS does", renamed((name) => name.normalize("NFD"))],
  ["backslashes", replacing(/"(\w+)\/(.*?)"/g, "'$1\\$2'")],
  ["4mhz", replacing("4 MHz", "4mhz")],
  ["the chip's marking", replacing('"16f877a"', '"PIC16F877A-I/P"')],
  ["a choice in capitals", replacing("speed", "Speed")],
])("%s changes nothing", async (_, files) => {
  const clean = await hexOf(PROJECT);
  expect(clean).toEqual([expect.stringMatching(/^:/), expect.stringMatching(/^:/)]);
  expect(await hexOf(files)).toEqual(clean);
});

test.each([
  ["port = COM3", "put text in quotes"],
  ["clock = 20MHz", "put text in quotes"],
  ["chip = “16f877”", "plain quotes"],
  ['chip\u00a0= "16f877"', "no-break space"],
  ['board = "C:\\Users\\me\\mine.toml"', "backslash"],
  ['include = ["lib\\new"]', "backslash"],
  ['include = "lib"', "must be a list"],
  ['baud = "9600"', "without quotes"],
  ['optimise = "sped"', "did you mean 'speed'?"],
  ['main = "mian.py"', "did you mean 'main.py'?"],
  [Buffer.from('\uFEFFchip = "16f877"', "utf16le"), "is UTF-16"],
])("the setting %s is explained", async (text, cause) => {
  const error = await hexOf({ ...PROJECT, "picpy.toml": text }).catch((thrown) => thrown);
  expect(`${error.message} ${error.hint}`).toContain(cause);
});

test.each(["mian.py", "main", "Main.pyy"])("the file %s is taken for main.py", async (name) => {
  await expect(build(join(scratch(PROJECT), name))).rejects.toMatchObject({
    hint: expect.stringContaining("did you mean 'main.py'?"),
  });
});
