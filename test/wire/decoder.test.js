import fc from "fast-check";
import { expect, test } from "vitest";
import { FrameDecoder } from "../../src/wire/decoder.ts";
import { readMark, readStopRecord } from "../../src/wire/marks.ts";

function decode(parts, valueBytes) {
  const text = [];
  const events = [];
  const decoder = new FrameDecoder(
    {
      text: (byte) => text.push(byte),
      ready: () => events.push("ready"),
      values: (bytes) => events.push(bytes),
      stopped: (ending) => events.push(ending),
    },
    valueBytes,
  );
  for (const byte of parts.flatMap((part) => (typeof part === "string" ? [...Buffer.from(part)] : part)))
    decoder.push(byte);
  return { text: Buffer.from(text).toString(), events };
}

test("any text passes whole, and is never taken for a frame", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(decode([text, 0xfc, text, 0xf8])).toEqual({ text: text + text, events: ["ready", { kind: "end" }] });
    }),
    { seed: 1 },
  );
});

test("an exception has its message, file and line, and frames' bytes may look like frames", () => {
  expect(decode(["a", 0xfa, "trop chaud é", 0xfd, 0xf8, 0xf9, 0xfb, 2, 1, 0xf9, 34, 0xfc], 2)).toEqual({
    text: "a",
    events: [[0xf8, 0xf9], { kind: "raise", fault: 34, file: 2, line: 0x1fc, message: "trop chaud é" }],
  });
});

test("values may take no bytes", () => {
  expect(decode([0xfd, 0xf8], 0).events).toEqual([[], { kind: "end" }]);
});

test("only picpy's ID words are a mark", () => {
  expect(readMark([0xb, 1, 1, 1])).toEqual({ version: 1, sendsFrames: true });
  expect(readMark([0x3ffb, 0x3ff1, 0x3ff2, 0x3ff0])).toEqual({ version: 2, sendsFrames: false });
  expect(readMark([0x3fff, 0x3fff, 0x3fff, 0x3fff])).toBeUndefined();
  expect(readMark([undefined, undefined, undefined, undefined])).toBeUndefined();
});

test("a stop record is told from code and from erased flash", () => {
  expect(readStopRecord(0x3f00, 0x3fff)).toEqual({ kind: "end" });
  expect(readStopRecord(0x3f05, 300)).toMatchObject({ kind: "raise", fault: 5, line: 300 });
  expect(readStopRecord(0x3e05, 300)).toBeUndefined();
  expect(readStopRecord(0x3fff, 0x3fff)).toBeUndefined();
});
