import { describe, expect, test } from "vitest";
import { BOARD_NAMES, findBoard, parseBoard } from "../../src/chip/boards.ts";
import { withParts } from "../../src/chip/parts.ts";
import { Machine } from "../../src/simulator/machine.ts";
import { boardOf, build, edgesOf } from "../simulator/support.js";
import { clean, runWith } from "./support.js";

const machineWith = (parts, source = "") => new Machine(withParts(boardOf(), parts), build(`${source}\n goto $`).image);

describe("an LED", () => {
  test("counts its flashes and its time", async () => {
    const source = `
PORTB = 2
TRISB = 0
for _ in range(int(input())):
    PORTB = 1
    delay_us(1000)
    PORTB = 2
    delay_us(3000)
PORTB = 0`;
    const parts = { up: { type: "led", pin: "B0" }, down: { type: "led", pin: "B1", active: "low" } };
    const up = { type: "led", on: false, flashes: 3, seconds: expect.closeTo(0.003, 5) };
    expect(await runWith(parts, source, { input: "3" })).toMatchObject(
      clean({ parts: { up, down: { on: true, flashes: 4 } } }),
    );
  });

  test("is not lit by a pull-up, so a reset puts it out", () => {
    const parts = { lamp: { type: "led", pin: "RB0" }, up: { type: "resistor", pin: "RB0" } };
    const machine = machineWith(parts, "put PORTB, 1 | put TRISB, 0");
    const seen = [() => {}, () => machine.run(100), () => machine.reset()].map((step) => {
      step();
      return machine.parts.read("lamp").on;
    });
    expect(seen).toEqual([false, true, false]);
  });
});

describe("a button", () => {
  test("wakes a sleeping chip", async () => {
    const key = { type: "button", pin: "RB0", active: "high", changes: [{ at: 2, pressed: true }] };
    const result = await runWith({ key }, "\nprint(PORTB[0])\ndelay_us(1000)\nINTCON = 0x10\nsleep()\nprint(PORTB[0])");
    expect(result).toMatchObject(clean({ output: "0\n1\n", parts: { key: { pressed: true } } }));
    expect(result.cycles / 5e6).toBeCloseTo(2, 2);
  });

  test("bounces for the time that it is given", () => {
    const machine = machineWith({ key: { type: "button", pin: "RB0", bounce: 0.002 } });
    const edges = edgesOf(machine, "RB0");
    machine.parts.set("key", { pressed: true });
    while (machine.run(50_000) !== "limit");
    expect(edges.map(([, level]) => level)).toEqual([0, 1, 0, 1, 0, 1, 0]);
    expect(edges.at(-1)[0]).toBeCloseTo(10_000);
  });

  test("with no resistor leaves its pin to float", async () => {
    const { warnings } = await runWith({ key: { type: "button", pin: "RB0", resistor: false } }, "\nprint(PORTB[0])");
    expect(warnings).toMatchObject([{ type: "floating-pin", line: 2 }]);
  });
});

test.for(BOARD_NAMES)("on the board %s, ports B to E can be driven freely, and every LED lights", (name) => {
  const board = findBoard(name);
  const ports = [..."BCDE"].map((port) => `put PORT${port}, 0 | put TRIS${port}, 0 | put PORT${port}, 255`);
  const machine = new Machine(
    board,
    build(`put ADCON1, 6 | ${ports.join(" | ")} | put TRISA, 0xfe | put PORTA, 1 | goto $`).image,
  );
  machine.run(1000);
  expect(machine.warnings).toEqual([]);
  expect(Object.values(machine.parts.readAll()).filter(({ type, on }) => type === "led" && !on)).toEqual([]);
});

test("options change, remove and add to a board's parts, by the board's names for pins", () => {
  const board = findBoard("picdem2-plus");
  const { parts } = withParts(board, { pot: { position: 1 }, lcd: false, beep: { type: "LED", pin: "buzzer" } });
  expect([parts.get("pot"), parts.get("lcd"), parts.get("beep")]).toMatchObject([
    { pin: "RA0", position: 1 },
    undefined,
    { pin: "RC2" },
  ]);
  expect(board.parts.get("pot").position).toBe(0.5);
});

test.for([
  ['type = "dht2"', /unknown type 'dht2'/],
  ['type = "led"\npin = "RF0"', /no pin 'RF0'/],
  ['type = "led"\npin = "RB0"\ncolour = "red"', /cannot take 'colour'/],
  ['type = "lm35"\npin = "AN0"\ntemperature = 151', /bad 'temperature'/],
  ['type = "tm1637"\nclk = "RB0"\ndio = "B0"', /wired to RB0 twice/],
  ['type = "hd44780-i2c"\nrows = 4\ncolumns = 40', /holds 80 characters/],
  ['type = "button"\npin = "RB0"\nchanges = [{ pressed = true }]', /needs 'at'/],
])("a board file's part %j is refused at its last line", ([settings, message]) => {
  const text = `inherits = "default"\n[parts.mine]\n${settings}`;
  const place = { file: "mine.toml", line: text.split("\n").length };
  expect(() => parseBoard({ path: "mine.toml", text })).toThrow(
    expect.objectContaining({ code: "usage", message: expect.stringMatching(message), place }),
  );
});

test("a part is refused an input that it lacks, and a chip that lacks its pin", async () => {
  const { parts } = machineWith({ key: { type: "button", pin: "RB0" } });
  expect(() => parts.set("key", { pin: "RB1" })).toThrow(/cannot take 'pin'/);
  expect(() => parts.read("kye")).toThrow(/no part 'kye'/);
  await expect(runWith({}, "", { board: "picdem2-plus", chip: "16f876" })).rejects.toThrow(/'lcd' cannot be wired/);
});
