import { describe, expect, test } from "vitest";
import { planFor } from "../../src/programmer/picpy/plan.ts";
import { Machine } from "../../src/simulator/machine.ts";
import { boardOf, flashImage, listen, newPort, source } from "../support/simulated-bench.js";

const identity = { chip: boardOf().chip, clockHz: 20e6, config: 0x3f72, start: 0x1ec8 };

describe("a program does the same from the stub as from word 0", () => {
  test.each([
    ["with a plain jump", "|clrf 0x70|goto main|org 0x10|@main: incf 0x70, f|goto $"],
    ["that runs on into word 4", "|movlw 5|movwf 0x70|addlw 0xff|rlf 0x70, f|addwf 0x70, f|goto $"],
    ["with a skip in word 3", "|clrf 0x70|nop|nop|btfsc 0x70, 0|bsf 0x70, 1|bsf 0x70, 2|goto $"],
    ["that starts at word 3", "|goto 3|org 3|movlw 9|movwf 0x70|goto $"],
    ["that starts with erased words", "|org 4|movlw 9|movwf 0x70|goto $"],
    ["that jumps to another page", "|pagesel far|goto far|org 0x1000|@far: movlw 3|movwf 0x70|goto $"],
    ["that chooses a page for word 4", "|movlw 4|nop|nop|bsf PCLATH, 3|goto far|org 0x802|@far: movwf 0x70|goto $"],
    ["with a call in word 3", "|nop|pagesel far|call far|movwf 0x70|clrf PCLATH|goto $|org 0x810|@far: retlw 7"],
    ["with a call in word 1", "|nop|call near|addlw 1|nop|movwf 0x70|goto $|@near: retlw 7"],
  ])("%s", async (_, text) => {
    const image = source(text);
    const bare = new Machine(boardOf(), image);
    expect(bare.run(1000)).toBe("halted");
    const port = newPort();
    await flashImage(port, image);
    await listen(port, 30);
    expect([port.machine.pc, port.machine.peek(0x70)]).toEqual([bare.pc, bare.peek(0x70)]);
  });
});

test.each([
  ["a loop through word 1", "|nop|@again: incf PORTB, f|nop|nop|goto again", "0x0004 jumps to word 1"],
  ["a loop through word 0", "|incf PORTB, f|goto 0", "0x0001 jumps to word 0"],
  ["a call from another page", "|nop|nop|goto 4|org 0x800|pagesel 1|call 1", "0x0802 jumps to word 1"],
  ["a computed jump", "|addwf PCL, f|goto 4", "use PCL"],
  ["code where the bootloader is", "|goto 4|org 0x1ec8|nop", "the bootloader holds the flash from 0x1EC8"],
  ["a watchdog that the chip has off", "|__config 0x3f76|goto 4", "asks for WDTE=ON, but the chip has WDTE=OFF"],
])("%s is refused", (_, text, message) => {
  expect(() => planFor(source(text), identity, false)).toThrow(message);
});

test("erased words over the bootloader, and a jump to word 0 as a restart, are allowed", () => {
  const { flash } = planFor(source("|goto 4|org 4|goto 0|org 0x1f00|dw 0x3fff"), identity, false);
  expect(flash.map(({ address, words }) => [address, words.length])).toEqual([
    [4, 4],
    [0x1ec8, 8],
  ]);
});

test("another setting is a warning for another tool's file, and a refusal with a remedy for picpy's", () => {
  const image = source("|__config 0x3f32|goto 4");
  expect(planFor(image, identity, false).warnings).toEqual([expect.stringContaining("BOREN=OFF")]);
  expect(() => planFor(image, identity, true)).toThrow(
    expect.objectContaining({ hint: expect.stringContaining("--config 0x3F32") }),
  );
});

test("a program that looks for a watchdog reset gets a warning", () => {
  const { warnings } = planFor(source("|goto 4|org 4|btfsc STATUS, NOT_TO|goto $"), identity, false);
  expect(warnings).toEqual([expect.stringContaining("0x0004 tests NOT_TO")]);
});
