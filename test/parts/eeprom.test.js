import { expect, test } from "vitest";
import { clean, complaints, runWith } from "./support.js";

const PRELUDE = `
import i2c
def begin(data):
    i2c.start()
    for byte in data:
        i2c.send(byte)
def write(data):
    begin(data)
    i2c.stop()
def answers(address):
    i2c.start()
    answered = i2c.send(address)
    i2c.stop()
    return answered
def read(data, count):
    begin(data)
    i2c.restart()
    i2c.send(data[0] | 1)
    for at in range(count):
        print(i2c.receive(at == count - 1))
    i2c.stop()
i2c.setup(12)
`;
const use = (settings, source) => runWith({ store: { type: "24cxx", ...settings } }, PRELUDE + source);

test("a large one takes two address bytes, and is silent for the 5 ms of a write", async () => {
  const source = "write((0xA6, 1, 0, 7, 8))\nwhile not answers(0xA6):\n    pass\nread((0xA6, 0, 255), 4)";
  const result = await use({ kilobits: 256, address: 0x53 }, source);
  expect(result).toMatchObject(clean({ output: "255\n7\n8\n255\n" }));
  expect(result.parts.store.bytes).toEqual([...Array(256).fill(255), 7, 8]);
  expect(result.cycles).toBeGreaterThan(25_000);
});

test("a small one has a bus address for each 256 bytes, and a read wraps at its end", async () => {
  const source = "print(answers(0xA2), answers(0xA4))\nwrite((0xA2, 255, 9))\ndelay_us(5000)\nread((0xA2, 255), 2)";
  expect(await use({ kilobits: 4, bytes: [42] }, source)).toMatchObject(clean({ output: "True False\n9\n42\n" }));
});

test.for([
  ["write((0xA0, 7, 1, 2))", /passes the end of a page of 8 bytes/, [2, 255, 255, 255, 255, 255, 255, 1]],
  ["write((0xA0, 0, 1))\nwrite((0xA0, 1, 2))", /wait after a write .* at least 5 ms/, [1]],
  ["begin((0xA0, 0, 1))\ni2c.restart()\ni2c.stop()", /nothing is stored/, []],
])("warns of %j", async ([source, message, bytes]) => {
  const result = await use({ kilobits: 2 }, source);
  expect([result.parts.store.bytes, ...complaints(result)]).toEqual([bytes, expect.stringMatching(message)]);
});

test("warns of a bus that is faster than 400 kHz", async () => {
  expect(complaints(await use({ kilobits: 2 }, "i2c.setup(4)\nanswers(0xA0)"))).toContain(
    "store: the period of SCL, for 400 kHz, is 1 µs, and must be at least 2.5 µs",
  );
});
