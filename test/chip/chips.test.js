import { describe, expect, test } from "vitest";
import { baudSetting, defaultBaud } from "../../src/chip/baud.ts";
import { BOARD_NAMES, DEFAULT_BOARD, findBoard, parseBoard } from "../../src/chip/boards.ts";
import { chipWithDeviceId, findChip } from "../../src/chip/chips.ts";
import { parseClock } from "../../src/chip/clock.ts";
import { configWord, describeConfig } from "../../src/chip/config.ts";

const refusedWith = (details) => expect.objectContaining(details);
const hinting = (pattern) => refusedWith({ hint: expect.stringMatching(pattern) });

describe("chips", () => {
  test.each(["PIC16F877A", "p16f877a", " 16F877A", "16LF877A"])("%j is found", (name) => {
    expect(findChip(name).name).toBe("16f877a");
  });

  test("a misspelt one gets a suggestion", () => {
    expect(() => findChip("16f787a")).toThrow(hinting(/did you mean '16f877a'/));
  });

  test("a device ID finds its chip, whatever the revision", () => {
    const names = [0x09a6, 0x09e0, 0x0e27, 0x0e08, 0x3fff].map((id) => chipWithDeviceId(id)?.name);
    expect(names).toEqual(["16f877", "16f876", "16f877a", "16f876a", undefined]);
  });

  test("parts add their bits to a register", () => {
    const implemented = (chip, register) => findChip(chip).registers.get(register).implemented;
    expect([implemented("16f876", "PIR1"), implemented("16f877", "PIR1")]).toEqual([0x7f, 0xff]);
    expect([implemented("16f877", "ADCON1"), implemented("16f877a", "ADCON1")]).toEqual([0x8f, 0xcf]);
  });

  test("reset values become masks", () => {
    const { registers } = findChip("16f877");
    expect(registers.get("STATUS")).toMatchObject({ powerOn: 0x18, unknownAtPowerOn: 7, writable: 0xe7 });
    expect(registers.get("T1CON")).toMatchObject({ powerOn: 0, unknownAtPowerOn: 0, keptOnReset: 0x3f });
  });

  test("a bit with a bar has its data-sheet name too, but not in the header", () => {
    const { bits, headerNames } = findChip("16f877");
    expect([bits.get("RBPU"), bits.get("NOT_RBPU"), headerNames.get("RBPU")]).toEqual([7, 7, undefined]);
  });

  test("pins know their port and analog channel", () => {
    const { pins } = findChip("16f877");
    expect([pins.size, findChip("16f876").pins.size]).toEqual([33, 22]);
    expect(["RA3", "RA4", "RA5", "RE2"].map((name) => pins.get(name).analogChannel)).toEqual([3, undefined, 4, 7]);
    expect(pins.get("RA4")).toMatchObject({
      bit: 4,
      openDrain: true,
      port: { name: "PORTA" },
      tris: { name: "TRISA" },
    });
  });
});

describe("boards", () => {
  const board = (text) => parseBoard({ path: "bench\\Meter.TOML", text });

  test("the default is a 16F877 at 20 MHz, and all the others load", () => {
    expect(DEFAULT_BOARD).toMatchObject({ chip: { name: "16f877" }, clockHz: 20e6 });
    expect(BOARD_NAMES.map((name) => findBoard(name).name)).toEqual(BOARD_NAMES);
    expect(() => findBoard("breadbord-4mhz")).toThrow(hinting(/'breadboard-4mhz'/));
  });

  test("a file inherits what it does not say", () => {
    const meter = board('\uFEFFinherits = "breadboard-4mhz"\r\nchip = "PIC16F876A"');
    expect(meter).toMatchObject({ name: "Meter", chip: { name: "16f876a" }, clockHz: 4e6 });
  });

  test.each([
    ['chip = "16f877"\nclok = "4MHz"', 2, /unknown setting 'clok'/],
    ['chip = "16f877"\nclock = "fast"', 2, /not a clock frequency/],
    ['chip = "16f877"\nclock = 4 MHz', 2, /TOML/],
    ["clock = 4000000\nchip = 877", 2, /bad 'chip'/],
    ['chip = "16f877"', 1, /no clock/],
    ['\ninherits = "nothing"', 2, /unknown board/],
  ])("%j is refused", (text, line, message) => {
    const place = expect.objectContaining({ file: "bench\\Meter.TOML", line });
    expect(() => board(text)).toThrow(refusedWith({ place, message: expect.stringMatching(message) }));
  });
});

test.each([
  ["20 MHz", 20e6],
  ["4mhz", 4e6],
  ["3.6864M", 3686400],
  ["32.768 kHz", 32768],
  ["8_000_000", 8e6],
  [4e6, 4e6],
])("the clock %j is %i Hz", (text, hertz) => expect(parseClock(text)).toBe(hertz));

test.each(["", "20", "4,5 MHz", "-4MHz", "48MHz"])("the clock %j is refused", (text) => {
  expect(() => parseClock(text)).toThrow(hinting(/20MHz/));
});

describe("baud rates", () => {
  test.each([
    [20e6, 115200, 10, true],
    [20e6, 9600, 129, true],
    [20e6, 2400, 129, false],
    [16e6, 57600, 16, true],
    [4e6, 19200, 12, true],
  ])("%i Hz gives %i baud", (clock, baud, spbrg, highSpeed) => {
    expect(baudSetting(clock, baud)).toEqual({ spbrg, highSpeed });
  });

  test("the default is the fastest within 2.5%", () => {
    expect([20e6, 16e6, 8e6, 4e6].map(defaultBaud)).toEqual([115200, 57600, 38400, 19200]);
  });

  test("a worse one is refused, with those that work", () => {
    expect(() => baudSetting(4e6, 115200)).toThrow(/8.5% off/);
    expect(() => baudSetting(20e6, 300)).toThrow(hinting(/115200, .*1200$/));
    expect(() => baudSetting(20e6, Number.NaN)).toThrow(/not a baud rate/);
  });
});

describe("the configuration word", () => {
  const on = (name, clockHz = 20e6) => ({ name, chip: findChip(name), clockHz });

  test.each(["16f877", "16f877a"])("boots a plain %s", (name) => {
    expect([20e6, 4e6, 32768].map((clock) => configWord(on(name, clock)))).toEqual([0x3f72, 0x3f71, 0x3f70]);
  });

  test.each([
    ["16f877", { WDTE: true }, 0x3f76],
    ["16f877", { WDT: 1, LVP: "on" }, 0x3ff6],
    ["16f877", { PWRTE: false, BODEN: false }, 0x3f3a],
    ["16f877", { FOSC: "XT" }, 0x3f71],
    ["16f877", { CP: true }, 0x0f42],
    ["16f877a", { CP: true, WRT: 256 }, 0x1d72],
  ])("on the %s, %j", (name, settings, word) => expect(configWord(on(name), settings)).toBe(word));

  test("a wrong name or value is refused, as is a 0 that would switch protection on", () => {
    expect(() => configWord(DEFAULT_BOARD, { WDTF: true })).toThrow(hinting(/'WDTE'/));
    expect(() => configWord(DEFAULT_BOARD, { FOSC: true })).toThrow(hinting(/"LP", "XT", "HS", "RC"/));
    expect(() => configWord(DEFAULT_BOARD, { CP: 0 })).toThrow(/CP cannot be 0/);
  });

  test("is described by name", () => {
    expect(describeConfig(findChip("16f877a"), 0x2f4a)).toMatchObject({ FOSC: "HS", PWRTE: "OFF", CP: "OFF" });
    expect(describeConfig(findChip("16f877"), 0x2f4a).CP).toBe("INVALID");
  });
});
