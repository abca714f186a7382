import { expect } from "vitest";
import { count, machineWith, padding, prints, programTest, refusals, valuesOf } from "./support.js";

programTest(
  "globals are read and written, low byte first",
  `
small: u8 = 5
wide: u16 = 0x01FF
signed: i8 = 0
plain = 1
result: u8
asm("""
    swapf _small, f
    incf _wide, f
    btfsc STATUS, Z
    incf _wide + 1, f
    decf _signed, f
    bsf _plain + 2, 0
    movlw 10            ; decimal, and _nothing in a comment is no variable
    movwf _result
""")
print(small, wide, signed, plain, result)
`,
  prints("80 512 -1 65537 10\n"),
);

programTest(
  "locals and labels work in a function that is used twice",
  `
def mirrored(byte: u8) -> u8:
    result: u8 = 0
    left: u8 = 8
    asm("""
again:  rrf _byte, f
        rlf _result, f
        decfsz _left, f
        goto again
    """)
    return result
n = int(input())
print(mirrored(n), mirrored(3), mirrored(mirrored(n + 1)))
`,
  prints("160 192 6\n", "5"),
);

programTest(
  "a list is its items side by side",
  `
data = bytearray(b"abc")
words: list[u16] = [1, 2]
asm("""
    incf _data + 2, f
    incf _words + 3, f
    movlw _data
    movwf FSR
    bankisel _data
    decf INDF, f
""")
print(data[0], data[1], data[2], words[0], words[1])
`,
  prints("96 98 100 1 258\n"),
);

programTest(
  "variables are in reach without banksel, when RAM is nearly full",
  `
a = bytearray(78)
b = bytearray(78)
c = bytearray(78)
d = bytearray(78)
x: u8 = 1
y: u16 = 2
n = int(input())
for i in range(78):
    a[i] = b[i] = c[i] = d[i] = i + n
asm(" incf _x, f\\n incf _y + 1, f")
print(x, y, a[n] + b[n] + c[n] + d[n])
`,
  prints("2 258 24\n", "3"),
);

programTest(
  "lists in other banks are reached with banksel",
  `
a = bytearray(70)
b = bytearray(70)
c = bytearray(70)
asm("""
    banksel _a
    incf _a + 69, f
    banksel _b
    bsf _b + 69, 1
    banksel _c
    bsf _c + 69, 2
""")
print(sum(a), sum(b), sum(c), a[69], b[69], c[69])
`,
  prints("1 2 4 1 2 4\n"),
);

programTest(
  "it may leave any bank, page and pointer selected",
  `
b = bytearray(4)
for i in range(int(input())):
    b[i] = 1
    CCPR1L = i
    asm(" bsf STATUS, RP0\\n bsf STATUS, RP1\\n bsf STATUS, IRP\\n clrf FSR\\n movlw 0x18\\n movwf PCLATH")
    CCPR1L += 1
    b[i] += CCPR1L
    asm(" banksel PR2\\n movlw 9\\n movwf PR2")
    asm(" incf CCPR1L, f")
print(b[0], b[3], CCPR1L, PR2)
`,
  prints("2 5 5 9\n", "4"),
);

programTest(
  "it may call its own subroutines, and each line may be written without indent",
  `
x: u8 = 0
asm("call twice\\ncall twice\\ngoto over\\ntwice: incf _x, f\\nincf _x, f\\nreturn\\nover:")
asm("nop")
asm("")
print(x)
`,
  (program) => {
    prints("4\n")(program);
    expect(program.size.stack).toBeGreaterThan(0);
  },
);

programTest(
  "the handler's assembly shares a variable and leaves the main program's bank alone",
  `
ticks: u16 = 0
@interrupt
def tick():
    asm(" incfsz _ticks, f\\n goto $ + 2\\n incf _ticks + 1, f\\n banksel EECON1\\n bcf INTCON, T0IF")
OPTION_REG = 0x88
INTCON = 0xA0
while ticks < 300:
    pass
INTCON = 0
print(ticks)
`,
  prints("300\n"),
);

for (const before of [2030, 2036, 2041]) {
  const loop = `asm(" movlw 3\\n movwf _n\\nagain: incf _x, f\\n fill (nop), 9\\n decfsz _n, f\\n goto again")\nCCPR1L = x\n`;
  programTest(
    `a loop after ${before} words stays in one page`,
    `x: u8 = 0\nn: u8\n${padding("pad", before)}pad()\n${loop}${padding("more", 2020)}more()\n${loop.repeat(3)}`,
    (program) => {
      const machine = machineWith(program);
      const values = valuesOf(machine, "CCPR1L");
      expect(machine.run(1e4)).toBe("halted");
      expect(values).toEqual(count(4, (n) => 3 * n + 3));
    },
  );
}

refusals([
  ['asm(" movlf 5")', /in asm\(\): .*movlf/],
  ['asm(" incf _missing, f")', /_missing/],
  ['asm("one: nop")\nasm(" goto one")', /one/],
  ['asm(" goto 500")', /jumps out of its own text/],
  ['asm(" org 100\\n nop")', /places words elsewhere/],
  ['asm(" __config 0x3FFF")', /places words elsewhere/],
  ['asm(" nop" if PORTB else " clrw")', /known at compile time/],
  ['s = "text"\nasm(" incf _s, f")', /cannot use 's'/],
  ['b = bytearray(200)\nasm(" incf _b, f")', /does not fit in one bank/],
  ['asm(" btfss PORTB, 0")', /jumps out of its own text/],
  ['a = bytearray(70)\nb = bytearray(70)\nasm(" incf _a, f\\n incf _b, f")', /bank 0 has no room for _[ab]/],
  ['asm(" return")', /returns without having been called/],
  ['asm(" call one\\n goto over\\none: call two\\ntwo: return\\nover:")', /calls are nested/],
  ['asm("top: fill (nop), 2100\\n goto top")', /page/],
]);
