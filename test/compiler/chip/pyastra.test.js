import { expect } from "vitest";
import { gaps, writesTo } from "../../simulator/support.js";
import { machineWith, programTest, refusals, valuesOf } from "./support.js";

const DIALECT = { dialect: "pyastra" };

/** The program is given 200 in EEDATA and 7 in EEADR, and writes its results to CCPR1L. */
function gives(title, source, expected, modules) {
  const check = (program) => {
    const machine = machineWith(program, { EEDATA: 200, EEADR: 7 });
    const values = valuesOf(machine, "CCPR1L");
    expect(machine.run(1e5)).toBe("halted");
    expect(values).toEqual(expected);
  };
  programTest(title, `a = EEDATA\nb = EEADR\n${source}\n`, check, { ...DIALECT, modules });
}

const results = (...expressions) => expressions.map((expression) => `CCPR1L = ${expression}`).join("\n");

gives(
  "every result is a byte that wraps",
  results(
    "(a + 100) / 2",
    "(b - 8) >> 1",
    "a * b % 10",
    "-b / 2",
    "~b / 2",
    "(a << 1) >> 1",
    "a + a < a",
    "b ** 3 / 2",
  ),
  [22, 127, 0, 124, 124, 72, 1, 43],
);
gives("constants wrap too", `c = 250\nc += 10\n${results("c", "(200 + 100) / 2", "7 / 2")}`, [4, 22, 3]);
gives("/ divides whole numbers", `${results("a / b", "a // b", "a % b")}\na /= 3\nCCPR1L = a`, [28, 28, 4, 66]);
gives(
  "variables and parameters are global",
  `def f(p):\n    a = p + 1\n    made = 9\nf(b)\n${results("a", "made", "p")}`,
  [8, 9, 7],
);
gives(
  "xrange, bits, fbin and halt need no import",
  `for i in xrange(5, b):\n    CCPR1L = i\na[0] = 1\na[b] = 0\n${results("a", "a[3]", "fbin('1000 0001')")}\nhalt()\nCCPR1L = 0`,
  [5, 6, 73, 1, 129],
);
gives(
  "asm counts in hexadecimal, makes variables, and takes the further arguments",
  `def f(p):\n    asm("""\n  movlw 10\n  addwf _p, w\n  movwf _fresh\n""", 3, ("fresh",))\nf(b)\nCCPR1L = fresh\nasm("  incf _a, f", 1)\nCCPR1L = a`,
  [23, 201],
);
gives(
  "asm works on a function's parameters",
  `def add(lo, hi, n):\n    asm("""\n\tmovf _n, w\n\taddwf _lo, f\n\tbtfss STATUS, C\n\tgoto done\n\tincf _hi, f\ndone\n""")\nadd(a, 1, a)\n${results("lo", "hi")}\nadd(1, 2, b)\n${results("lo", "hi")}`,
  [144, 2, 8, 2],
);
gives(
  "asm with one argument has its banks selected, also after skips",
  `asm("""
  movlw 3
  movwf PR2
again
  incf _a, f
  btfsc _a, 0
  incf EEADR, f     ; at 201 and 203
  decfsz PR2, f
  goto again
  btfss EEADR, 1
  btfsc PR2, 0
  clrf _a
wait: btfsc EECON1, WR
  goto $-1
""")
${results("a", "EEADR", "PR2")}`,
  [203, 9, 0],
);
refusals([['asm(" goto $+2\\n clrf TRISB\\n nop")', /would move this jump/]], DIALECT);
gives(
  "modules share their variables",
  `from maths import *\nsplit(a)\n${results("high", "low")}\nbase = 16\nsplit(a)\n${results("high", "low")}`,
  [20, 0, 12, 8],
  { "maths.py": "base = 10\ndef split(n):\n    high = n / base\n    low = n % base\n" },
);

programTest(
  "on_interrupt() is the handler",
  "n = 0\ndef on_interrupt():\n    n += 100\n    CCPR1L = n\n    INTCON[T0IF] = 0\nOPTION_REG = 0x88\nTMR0 = 0\nINTCON = 0xa0\n",
  (program) => {
    const machine = machineWith(program);
    const writes = writesTo(machine, "CCPR1L");
    machine.run(1100);
    expect(writes.map(([, value]) => value)).toEqual([100, 200, 44, 144]);
    expect(gaps(writes)).toEqual([256, 256, 256]);
  },
  DIALECT,
);

programTest(
  "an empty loop still waits",
  "while 1:\n    CCPR1L = 1\n    for i in xrange(0, 255):\n        pass\n",
  (program) => {
    const machine = machineWith(program);
    const writes = writesTo(machine, "CCPR1L");
    machine.run(5000);
    expect(gaps(writes)[0]).toBeGreaterThanOrEqual(3 * 255);
  },
  DIALECT,
);
