import { describe, expect, test } from "vitest";
import { clean, complaints, runWith } from "./support.js";

describe("a DS18B20", () => {
  const probe = (settings) => ({ type: "ds18b20", pin: "RB0", ...settings });
  const PRELUDE = `
from onewire import exchange, reset, slot
def tell(data):
    reset()
    for byte in data:
        exchange(byte)
def hear(count):
    for _ in range(count):
        print(exchange())
`;
  const talk = (parts, source) => runWith(parts, PRELUDE + source);
  const bytesIn = ({ output }) => output.trim().split("\n").map(Number);

  // The pairs are rows of the data sheet's table of temperatures.
  test.for([
    [25.0625, 0x0191],
    [-0.5, 0xfff8],
    [-55, 0xfc90],
  ])("converts %d °C in 750 ms", async ([temperature, word]) => {
    const source = "tell(b'\\xcc\\x44')\nwhile not slot(1):\n    pass\ntell(b'\\xcc\\xbe')\nhear(2)";
    const result = await talk({ probe: probe({ temperature }) }, source);
    expect(result).toMatchObject(clean({ output: `${word & 255}\n${word >> 8}\n` }));
    expect(result.cycles / 5e6).toBeCloseTo(0.755, 2);
  });

  test("gives the power-on scratchpad of a real one, and a warning, if it is read too soon", async () => {
    const result = await talk({ probe: probe() }, "tell(b'\\xcc\\x44')\ntell(b'\\xcc\\xbe')\nhear(9)");
    expect(bytesIn(result)).toEqual([0x50, 0x05, 0x4b, 0x46, 0x7f, 0xff, 0x0c, 0x10, 0x1c]);
    expect(complaints(result)).toEqual([expect.stringMatching(/wait for a conversion .* at least 750 ms/)]);
  });

  test("is quicker and coarser at 9 bits", async () => {
    const source = "tell(b'\\xcc\\x4e\\0\\0\\x1f')\ntell(b'\\xcc\\x44')\ndelay_us(93750)\ntell(b'\\xcc\\xbe')\nhear(2)";
    expect(await talk({ probe: probe({ temperature: 1.6875 }) }, source)).toMatchObject(clean({ output: "24\n0\n" }));
  });

  test("shares a pin: a search finds the one that it steers to, which alone then answers", async () => {
    const source = `
tell(b'\\xcc\\x44')
delay_us(750000)
rom = bytearray(8)
for choice in range(2):
    tell(b'\\xf0')
    for bit in range(64):
        one = slot(1)
        if slot(1) == one:
            one = choice
        slot(one)
        rom[bit >> 3] = rom[bit >> 3] >> 1 | one << 7
    tell(b'\\x55')
    for byte in rom:
        print(byte)
        exchange(byte)
    exchange(0xBE)
    hear(1)`;
    const result = await talk(
      { a: probe({ serial: 2, temperature: 1 }), b: probe({ serial: 3, temperature: 2 }) },
      source,
    );
    expect(result.warnings).toEqual([]);
    expect(bytesIn(result)).toEqual([...result.parts.a.rom, 16, ...result.parts.b.rom, 32]);
    expect(result.parts.a.rom.slice(0, 7)).toEqual([0x28, 2, 0, 0, 0, 0, 0]);
  });

  const low = (us) => `TRISB[0] = 0\ndelay_us(${us})\nTRISB[0] = 1\n`;
  test.for([
    ["assert not reset(400)", /reset pulse is 40.* at least 480 µs/],
    [`assert reset()\n${low(20)}`, /low pulse of a 1 .* at most 15 µs/],
    [`reset()\n${low(40)}`, /low pulse of a 0 .* at least 60 µs/],
    [`reset()\n${low(2)}delay_us(30)\n${low(2)}`, /a slot with its recovery/],
    [`tell(b'\\x33')\n${low(2)}delay_us(20)\nprint(PORTB[0])`, /to reading the pin .* at most 15 µs/],
    ["tell(b'\\x44')", /^probe: 0x44 follows a reset, but is no ROM command/],
  ])("warns of %j", async ([source, message]) => {
    const result = await talk({ probe: probe() }, source);
    expect([result.status, ...complaints(result)]).toEqual(["ok", expect.stringMatching(message)]);
  });
});

const PULSE_WIDTH = `
def width():
    """Of the next high pulse on RB1, in cycles."""
    TMR1H = TMR1L = 0
    while not PORTB[1]:
        pass
    T1CON = 1
    while PORTB[1]:
        pass
    T1CON = 0
    return TMR1H << 8 | TMR1L
PORTB = 0
`;

describe("a DHT22", () => {
  const measure = (settings, source) =>
    runWith(
      { air: { type: "dht22", pin: "RB1", ...settings } },
      `${PULSE_WIDTH}
data = bytearray(5)
def start(low_us):
    TRISB[1] = 0
    delay_us(low_us)
    TRISB[1] = 1
def read():
    start(1000)
    while PORTB[1]:
        pass
    width()
    for bit in range(40):
        data[bit >> 3] = (data[bit >> 3] << 1 | (width() > 240)) & 255
${source}`,
      { read: ["data"] },
    );

  // The data sheet's own examples.
  test.for([
    [{ humidity: 65.2, temperature: 35.1 }, [0x02, 0x8c, 0x01, 0x5f, 0xee]],
    [{ humidity: 0, temperature: -10.1 }, [0, 0, 0x80, 0x65, 0xe5]],
  ])("sends %j", async ([inputs, data]) => {
    expect(await measure(inputs, "delay_us(1000000)\nread()")).toMatchObject(clean({ variables: { data } }));
  });

  test.for([
    ["read()", /after power-on .* at least 1 s/, 1],
    ["delay_us(1000000)\nread()\ndelay_us(1000000)\nread()", /one reading to the next .* at least 2 s/, 2],
    ["delay_us(1000000)\nstart(500)", /start pulse .* at least 800 µs/, 0],
  ])("warns of %j", async ([source, message, measurements]) => {
    const result = await measure({}, source);
    expect([result.parts.air.measurements, ...complaints(result)]).toEqual([
      measurements,
      expect.stringMatching(message),
    ]);
  });
});

describe("an HC-SR04", () => {
  const range = (settings, source) =>
    runWith(
      { sonar: { type: "hc-sr04", trigger: "RB0", echo: "RB1", ...settings } },
      `${PULSE_WIDTH}TRISB[0] = 0\ndef trigger(us):\n    PORTB[0] = 1\n    delay_us(us)\n    PORTB[0] = 0\n${source}`,
      { clock: "4MHz" },
    );

  test("echoes for 58 µs a centimetre, and for 38 ms from nothing", async () => {
    const changes = [
      { at: 0.05, distance: 400 },
      { at: 0.12, distance: 500 },
    ];
    const source = "for _ in range(3):\n    trigger(10)\n    print((width() + 29) * 10 // 582)\n    delay_us(60000)";
    expect(await range({ distance: 12, changes }, source)).toMatchObject(clean({ output: "12\n400\n653\n" }));
  });

  test.for([
    ["trigger(5)", /trigger pulse is 6 µs, and must be at least 10 µs/, 0],
    ["trigger(10)\nwidth()\ntrigger(10)", /one measurement to the next .* at least 60 ms/, 2],
  ])("warns of %j", async ([source, message, measurements]) => {
    const result = await range({}, source);
    expect([result.parts.sonar.measurements, ...complaints(result)]).toEqual([
      measurements,
      expect.stringMatching(message),
    ]);
  });
});

test("a potentiometer and an LM35 reach the converter", async () => {
  const parts = {
    knob: { type: "potentiometer", pin: "AN0", position: 0.25, changes: [{ at: 0.01, position: 1 }] },
    heat: { type: "lm35", pin: "AN1", temperature: 62.5 },
  };
  const source = `
ADCON1 = 0x80
for channel in (0, 1, 0):
    ADCON0 = 0x81 | channel << 3
    delay_us(4000)
    ADCON0[GO] = 1
    while ADCON0[GO]:
        pass
    print(ADRESH << 8 | ADRESL)`;
  expect(await runWith(parts, source)).toMatchObject(clean({ output: "256\n128\n1023\n" }));
});
