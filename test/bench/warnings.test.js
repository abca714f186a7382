import { join } from "node:path";
import { expect, test } from "vitest";
import { build, run } from "../../src/index.ts";
import { machineFor } from "../simulator/support.js";
import { scratch } from "../support/picpy.js";

const fileWith = (name, text) => join(scratch({ [name]: text }), name);
const DEAF =
  " #include <p16f877.inc>\n banksel SPBRG\n movlw .10\n movwf SPBRG\n bsf TXSTA, BRGH\n banksel RCSTA\n movlw 0x90\n movwf RCSTA\n goto $+1\n goto $-1\n end\n";

test("input overruns the UART only if it is not paced", async () => {
  const options = { input: "abcd", timeout: 0.01 };
  const file = fileWith("deaf.asm", DEAF);
  expect((await run(file, options)).warnings).toEqual([]);
  const { warnings } = await run(file, { ...options, pacing: false });
  expect(warnings).toMatchObject([{ type: "uart-overrun", file, line: expect.toBeOneOf([9, 10]) }]);
});

test("a warning in a HEX file gives the instruction's address", async () => {
  const { hex } = await build(fileWith("junk.asm", " nop\n movf 0x20, w\n goto $\n end\n"));
  const file = fileWith("junk.hex", hex);
  expect((await run(file)).warnings).toMatchObject([
    { file, line: null, message: expect.stringMatching(/ 0x0001\)$/) },
  ]);
});

test("a limit that falls in picpy's own routines names the user's line", async () => {
  const file = fileWith("main.py", "print('a')\nfor i in range(9):\n    print('a long line', i)\nprint('b', i)\n");
  expect((await run(file, { maxCycles: 20_000 })).error).toMatchObject({ file, line: 3 });
});

test("a warning knows its callers, also in translated code", () => {
  const machine = machineFor(
    "call outer | goto 0\nouter: call inner | return\ninner: btfsc PORTB, 0 | incf PORTD, f | return",
    {
      warnUnwritten: false,
    },
  );
  machine.pins.schedule([1, null].map((signal, step) => ({ pin: "RB0", signal, cycle: step * 200_000 })));
  machine.pins.drive("RD0", 0);
  machine.run(201_000);
  expect(machine.warnings).toMatchObject([{ kind: "floating-pin", address: 4, callers: [2, 0] }]);
});
