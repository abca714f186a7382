import { describe, expect, test } from "vitest";
import { Machine } from "../../src/simulator/machine.ts";
import { boardOf, machineFor, peekAll, ran, warningKinds, writesTo } from "./support.js";

describe("memory", () => {
  test("starts as junk that the seed chooses", () => {
    const junk = (seed) => peekAll(new Machine(boardOf(), new Map(), { seed }), 0x20, 0x60);
    expect(junk(1)).toEqual(junk(1));
    expect(junk(1)).not.toEqual(junk(2));
    expect(new Set(junk(0)).size).toBeGreaterThan(60);
  });

  test("has four banks that share their last 16 bytes", () => {
    const machine = ran("put 0x20, 1 | put 0xa0, 2 | put 0x120, 3 | put 0x1a0, 4 | put 0x1f5, 5");
    expect([0x20, 0xa0, 0x120, 0x1a0, 0x75, 0xf5].map((address) => machine.peek(address))).toEqual([1, 2, 3, 4, 5, 5]);
  });

  test.each([
    ["INDF through itself", "clrf FSR | movlw 9 | movwf INDF | movf INDF, w", "16f877"],
    ["an address with nothing at it", "put 0x8f, 9 | movf 0x0f, w", "16f877"],
    ["port D of a 28-pin chip", "put 0x88, 9 | movf 0x08, w", "16f876"],
  ])("reads 0 from %s", (_, program, chip) => {
    expect(ran(program, { chip }).w).toBe(0);
  });

  test("keeps the flags from an instruction that both sets flags and stores to STATUS", () => {
    expect(ran("put STATUS, 0x23 | clrf STATUS").peek("STATUS")).toBe(0x1f);
    expect(ran("put STATUS, 0 | movlw 3 | iorwf STATUS, f").peek("STATUS")).toBe(0x18);
  });

  test("takes the old option and tris instructions", () => {
    const machine = ran("movlw 0x47 | dw 0x62, 0x66");
    expect([machine.peek("OPTION_REG"), machine.peek("TRISB")]).toEqual([0x47, 0x47]);
  });
});

describe("the program counter", () => {
  test("takes no carry from a write to PCL", () => {
    const machine = machineFor("movlw 3 | goto table | org 0xfe\ntable: addwf PCL, f");
    machine.run(5);
    expect([machine.cycles, machine.pc]).toEqual([5, 2]);
  });

  test("returns through a stack of eight levels, which a ninth call overwrites", () => {
    const program = (depth) => `put 0x70, ${depth} | call deeper | goto $
deeper: decfsz 0x70, f | call deeper | return`;
    const [fits, overflows] = [8, 9].map((depth) => machineFor(program(depth)));
    expect([fits.run(1000), fits.warnings]).toEqual(["halted", []]);
    expect(overflows.run(1000)).toBe("limit");
    expect(overflows.warnings.map(({ kind, address }) => [kind, address])).toEqual([
      ["stack-overflow", 7],
      ["stack-underflow", 8],
    ]);
  });

  test("is followed into erased flash, with one warning that names the way in", () => {
    const machine = machineFor("nop | nop | goto 0x100");
    machine.run(1e6);
    expect(machine.warnings).toMatchObject([{ kind: "erased-flash", address: 2, message: /at 0x0100/ }]);
  });
});

describe("RAM that was never written", () => {
  test.each([
    "movf 0x20, w",
    "decfsz 0x20, f | nop",
    "bsf 0x20, 1 | btfsc 0x20, 2 | nop",
    "put FSR, 0x20 | movf INDF, w",
    "clrf 0x20 | banksel 0xa0 | movf 0x20, w",
    `${Array(7).fill("rlf 0x20, f").join(" | ")} | movf 0x20, w`,
  ])("is warned of in %s", (program) => {
    expect(warningKinds(ran(program))).toEqual(["unwritten-ram"]);
    expect(ran(program, { warnUnwritten: false }).warnings).toEqual([]);
  });

  test.each([
    "bsf 0x20, 1 | btfsc 0x20, 1 | nop",
    "bcf 0x20, 0 | swapf 0x20, f | movf 0x20, w | andlw 0x10",
    `${Array(8).fill("rrf 0x20, f").join(" | ")} | movf 0x20, w`,
  ])("is not warned of in %s, which uses none of its junk", (program) => {
    expect(ran(program).warnings).toEqual([]);
  });
});

describe("a run", () => {
  test("reports a halt once, and then idles to the limit", () => {
    const machine = machineFor("nop | goto $");
    expect([machine.run(Infinity), machine.pc, machine.cycles]).toEqual(["halted", 1, 1]);
    expect([machine.run(1001), machine.cycles]).toEqual(["limit", 1001]);
  });

  test.each([
    ["an interrupt", "put INTCON, 0x90 | goto $"],
    ["the watchdog", "__config _WDT_ON | goto $"],
  ])("does not halt while %s could end the loop", (_, program) => {
    expect(machineFor(program).run(1000)).toBe("limit");
  });

  test("tells listeners of writes through every mirror, and can be stopped by them", () => {
    const machine = machineFor("put PORTB, 1 | put 0x106, 2 | put PORTD, 3 | nop | goto $");
    const writes = writesTo(machine, "PORTB");
    machine.onWrite("PORTD", () => machine.stop());
    expect([machine.run(100), machine.cycles]).toEqual(["stopped", 12]);
    expect(writes).toEqual([
      [3, 1],
      [7, 2],
    ]);
  });

  test("calls actions in the order of their times, unless they are cancelled", () => {
    const machine = machineFor("nop | goto 0");
    const times = Array.from({ length: 200 }, (_, index) => (index * 7919) % 1000);
    const called = [];
    const cancels = times.map((time) => machine.at(time, () => called.push(time)));
    for (const cancel of cancels.slice(100)) cancel();
    machine.run(1000);
    expect(called).toEqual(times.slice(0, 100).sort((a, b) => a - b));
  });

  test("refuses what it cannot mean", () => {
    const machine = machineFor("goto $", { chip: "16f876" });
    expect(() => machine.peek("PORTD")).toThrow("the 16f876 has no register or address 'PORTD'");
    expect(() => machine.poke(0x200, 0)).toThrow("no register or address");
    expect(() => machine.run(Number.NaN)).toThrow("not a cycle limit");
  });
});
