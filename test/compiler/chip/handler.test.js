import { describe, expect } from "vitest";
import { edgesOf, gaps, writesTo } from "../../simulator/support.js";
import { runCompiled } from "../../support/firmware.js";
import { machineWith, padding, prints, programTest, refusals, valuesOf } from "./support.js";

/** An interrupt every 256 cycles. */
const TIMER = "OPTION_REG = 0x88\nTMR0 = 0\nINTCON = 0xA0";
const handler = (...lines) =>
  `@interrupt\ndef tick():\n${[...lines, "INTCON[T0IF] = 0"].map((line) => `    ${line}\n`).join("")}`;

describe("the handler saves only what it disturbs", () => {
  const saves = (title, source, names) =>
    programTest(title, `${source}${TIMER}`, ({ emit }) => {
      const stores = emit.asm().matchAll(/movwf\s+\w*saved_(w|status|pclath|fsr)\b/g);
      expect([...stores].map(([, name]) => name).sort()).toEqual(names);
    });
  saves("nothing, to clear a flag", handler(), []);
  saves("W and STATUS, to reach a port", handler("PORTB ^= 1"), ["status", "w"]);
  saves("FSR, to index", `b = bytearray(8)\n${handler("b[PORTB & 7] = 1", "PORTC = b[PORTD & 7]")}`, [
    "fsr",
    "status",
    "w",
  ]);
  saves("PCLATH, if the main program's assembly writes it", `${handler()}asm("movlw 1\\nmovwf PCLATH")\n`, [
    "pclath",
    "status",
    "w",
  ]);
  saves("nothing, if that only clears PCLATH", `${handler()}asm("clrf PCLATH")\n`, []);
  saves("PCLATH, in a long program", `${padding("a", 1500)}${padding("b", 1500)}a()\n${handler("b()")}`, [
    "pclath",
    "status",
    "w",
  ]);
});

describe("after the last line", () => {
  for (const [title, last] of [
    ["with no UART", "pass"],
    ["with a UART", "print('started')"],
    ["at halt()", "halt()"],
  ]) {
    programTest(`interrupts are still served, ${title}`, `${handler("CCPR2L = 1")}${TIMER}\n${last}`, (program) => {
      const machine = machineWith(program);
      const ticks = writesTo(machine, "CCPR2L");
      expect(machine.run(100 * 256 + 128)).toBe("limit");
      expect(gaps(ticks)).toEqual(Array(99).fill(256));
    });
  }
  programTest(
    "halt() in the handler ends the program",
    `n = 0\n${handler("global n", "n += 1", "if n == 3:", "    print('three')", "    halt()")}${TIMER}`,
    prints("three\n"),
  );
});

describe("an exception turns interrupts off", () => {
  const failing = "PORTC = 1 // EEDATA";
  for (const first of ["pass", "print('go')"]) {
    const places = {
      "the main program": [`${handler("CCPR2L = 1")}${TIMER}\ndelay_cycles(600)\n${failing}`, 12],
      "the handler": [`${handler("CCPR2L = 1", failing)}${TIMER}\nwhile True: pass`, 7],
    };
    for (const [place, [source, line]] of Object.entries(places)) {
      programTest(`in ${place}, after ${first}`, `EEDATA = 0\n${first}\n${source}`, (program) => {
        const { error, machine } = runCompiled(program, { maxCycles: 1e5 });
        expect(error).toMatchObject({ type: "ZeroDivisionError", line });
        const ticks = valuesOf(machine, "CCPR2L");
        machine.run(machine.cycles + 2000);
        expect(ticks).toEqual([]);
        expect(machine.peek("INTCON") >> 7).toBe(0);
      });
    }
  }
});

describe("critical()", () => {
  const source = `
def show():
    print(INTCON[GIE], end="")
def early(n):
    with critical():
        with critical():
            if n:
                return INTCON[GIE] + 5
        show()
    return 7
${handler()}
for level in (1, 0):
    INTCON[GIE] = level
    for n in range(int(input())):
        show()
        with critical():
            show()
            if n == 0:
                continue
            if n == 2:
                break
            with critical():
                show()
            show()
        print(end="-")
    show()
    for n in range(2):
        print("", early(n), end="")
        show()
    print()
`;
  programTest(
    "restores what it found after continue, break, return and nesting",
    source,
    prints("101000-1010 71 51\n000000-0000 70 50\n", "9\n9\n"),
  );
  programTest(
    "puts an interrupt off, and does not lose it",
    `${handler("CCPR2L = 1")}${TIMER}\nwith critical():\n    delay_cycles(800)\n    CCPR2L = 2\nCCPR2L = 3\nINTCON = 0`,
    (program) => {
      const machine = machineWith(program);
      const order = valuesOf(machine, "CCPR2L");
      machine.run(2000);
      expect(order).toEqual([2, 1, 3]);
    },
  );
});

describe("sleep()", () => {
  programTest(
    "waits for a pin, and the handler runs before the next line",
    "@interrupt\ndef woken():\n    INTCON[INTF] = 0\n    CCPR2L = 1\nINTCON = 0x90\nwhile True:\n    sleep()\n    CCPR2L = 2",
    (program) => {
      const machine = machineWith(program);
      const writes = writesTo(machine, "CCPR2L");
      machine.pins.schedule([0, 1, 0, 1].map((signal, at) => ({ pin: "RB0", signal, cycle: at * 1e6 })));
      machine.run(5e6);
      expect(writes.map(([cycle, value]) => [Math.floor(cycle / 1000), value])).toEqual([
        [1000, 1],
        [1000, 2],
        [3000, 1],
        [3000, 2],
      ]);
    },
  );
  programTest(
    "is ended by the watchdog",
    "config(WDTE=True)\nOPTION_REG = 0x88\nPORTB = 0\nTRISB = 0\nwhile True:\n    sleep()\n    PORTB ^= 1",
    (program) => {
      const machine = machineWith(program);
      const edges = edgesOf(machine, "RB0");
      machine.run(machine.cyclesIn(0.1));
      expect(gaps(edges).map((cycles) => Math.round(cycles / 5000))).toEqual([18, 18, 18, 18, 18]);
    },
  );
  programTest(
    "lets what was printed go out first",
    "from picpy import sleep\nprint('good night')\nsleep()",
    (program) => expect(runCompiled(program, { maxCycles: 1e5 }).output).toBe("good night\n"),
  );
});

refusals([
  ["def f(n): pass\ninterrupt(f)", /takes no arguments/],
  ["def f(): pass\ndef g(): pass\ninterrupt(f)\ninterrupt(g)", /one interrupt handler, and f\(\) is it/],
  ["interrupt(5)", /takes a function/],
  ["with 5: pass", /cannot be used in a with/],
]);

programTest(
  "a handler that prints a byte has room for three digits only",
  `${handler("print(TMR1L)")}${TIMER}`,
  ({ size }) => expect(size.ram).toBeLessThan(16),
);

describe("the handler does not see a list's later contents", () => {
  const watcher = `seen = 0\n${handler("global seen", "seen = limits[0]")}`;
  const change = "delay_us(500)\nfirst = seen\nlimits[0] = 2\ndelay_us(500)\nprint(first, seen)";
  const starts = {
    "a function enables interrupts": `limits = [1]\ndef start():\n    ${TIMER.replaceAll("\n", "\n    ")}\nstart()`,
    "the list is made after they are enabled": `${TIMER}\nlimits = [1]`,
  };
  for (const [title, start] of Object.entries(starts))
    programTest(title, `${watcher}${start}\n${change}`, (program) =>
      expect(runCompiled(program, { maxCycles: 1e5 }).output).toBe("1 2\n"),
    );
});

programTest(
  "an exception in the handler is reported, whatever bank the main program is in",
  `n: u8 = 0\n${handler("global n", "n += 1", "assert n < 5")}print("go")\n${TIMER}\nwhile True:\n    EEADR = EEDATA`,
  (program) =>
    expect(runCompiled(program, { maxCycles: 1e5 }).error).toMatchObject({ type: "AssertionError", line: 7 }),
);
