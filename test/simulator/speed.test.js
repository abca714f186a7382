// A machine that is run one cycle at a time can neither skip a loop nor enter translated code.
import { describe, expect, test } from "vitest";
import { Machine } from "../../src/simulator/machine.ts";
import { MAIN, randomProgram, seeded } from "./random-program.js";
import { boardOf, build, machineFor, peekAll, ran, writesTo } from "./support.js";

const PROGRAMS = Number(process.env.PICPY_SIMULATOR_PROGRAMS ?? 16);

const stateOf = (machine) => ({
  cycles: machine.cycles,
  pc: machine.pc,
  w: machine.w,
  digest: machine.digest,
  ram: peekAll(machine, 0, 0x200),
  profile: machine.profile?.join(),
  warnings: machine.warnings.map(({ kind, address, cycle }) => [kind, address, cycle]),
});

/** Keeps a running digest of what the machine shows the outside. */
function observed(machine) {
  machine.digest = 0;
  const note = (...numbers) => {
    for (const number of numbers) machine.digest = (Math.imul(machine.digest, 31) + 4 * number) | 0;
  };
  machine.uart.onByte = (byte) => note(byte, machine.cycles);
  machine.uart.sendPaced(Array.from({ length: 256 }, (_, byte) => byte));
  for (const pin of ["RA4", "RB0", "RB5", "RC2", "RC3", "RC6"]) {
    machine.pins.watch(pin, (level, cycle) => note(level ?? 2, cycle, machine.pc, machine.w));
  }
  return machine;
}

function expectSameAsStepping(make, stops) {
  const [fast, slow] = [make(), make()].map(observed);
  for (const stop of stops) {
    while (fast.cycles < stop) fast.run(stop);
    while (slow.cycles < stop) slow.run(slow.cycles + 1);
    expect(stateOf(fast)).toEqual(stateOf(slow));
  }
}

const withTimer = (option, intcon) => `goto start | org 4
  movwf 0x7c | swapf STATUS, w | movwf 0x7d | bcf INTCON, T0IF | movf 0x70, w | addwf 0x7e, f
  swapf 0x7d, w | movwf STATUS | swapf 0x7c, f | swapf 0x7c, w | retfie
start: put OPTION_REG, ${option} | put INTCON, ${intcon} | goto ${MAIN}`;

describe("translated code and skipped loops", () => {
  test.each(Array.from({ length: PROGRAMS }, (_, seed) => seed))("match stepping on random program %i", (seed) => {
    const random = seeded(seed);
    const kind = [{}, { timing: true }, { peripherals: true }, { peripherals: true }][seed % 4];
    const program = randomProgram(seed, { pieces: 4 + random(30), anyStatus: true, ...kind });
    const start = build(withTimer([0x08, 0x00, 0x03][random(3)], seed % 3 === 0 ? 0 : 0xa0)).image;
    const options = { seed, profile: random(2) === 0, warnUnwritten: seed % 5 === 0 };
    const make = () => new Machine(boardOf("16f877a"), new Map([...start, ...program]), options);
    expectSameAsStepping(make, [1000 + random(1000), 500_000, 500_001 + random(100), 700_000]);
  });

  test.each(Array.from({ length: PROGRAMS / 2 }, (_, seed) => seed))(
    "match stepping on flash full of noise %i",
    (seed) => {
      const random = seeded(seed);
      // Mostly file instructions, on the registers, so that every peripheral is put in states that nobody intends.
      const word = () => (random(8) === 0 ? random(0x4000) : random(0x2000) & (random(2) ? 0x3f9f : 0x3fff));
      const image = new Map(Array.from({ length: 0x2000 }, (_, address) => [address, word()])).set(0x2007, 0x3f76);
      const board = boardOf(["16f877a", "16f876"][seed % 2]);
      expectSameAsStepping(() => new Machine(board, image, { seed }), [5000, 400_000]);
    },
  );

  test.each([
    ["a nest with one head", "top: decfsz 0x20, f | goto top | decfsz 0x21, f | goto top | incf 0x22, f | goto top"],
    ["a nest with one tail", "top: decfsz 0x20, f | goto $+2 | decfsz 0x21, f | goto top | incf 0x22, f | goto top"],
    [
      "one routine called from two places",
      "top: call wait | call wait | incf 0x22, f | goto top\nwait: put 0x20, 3 | decfsz 0x20, f | goto $-1 | return",
    ],
    [
      "a counter that is also read",
      "top: btfsc 0x20, 6 | nop | btfsc 0x20, 7 | goto $+1 | decfsz 0x20, f | goto top | goto top",
    ],
    [
      "passes that differ only in their return address",
      "top: call pause | call pause | incf 0x22, f | goto top\npause: goto $+1 | return",
    ],
    ["a counter whose last pass is longer", "top: incfsz 0x20, f | goto top | nop | goto top"],
    ["a counter that is FSR", "top: movlw 7 | btfsc INDF, 0 | goto $+1 | decfsz FSR, f | goto top | goto top"],
    ["a polled timer flag", "put OPTION_REG, 2\ntop: await INTCON, T0IF | bcf INTCON, T0IF | incf 0x70, f | goto top"],
    [
      "a watchdog that is cleared in one loop and not the next",
      `__config _WDT_ON | put OPTION_REG, 0 | clrf 0x71
top: clrwdt | decfsz 0x70, f | goto top | decfsz 0x71, f | goto top | incf 0x72, f | nop | goto $-1`,
    ],
  ])("match stepping on %s", (_, source) => {
    expectSameAsStepping(() => machineFor(source, { profile: true }), [777, 100_001, 450_000]);
  });

  test("notice a listener that is added late", () => {
    const machine = machineFor("top: incf 0x20, f | goto top");
    machine.run(900_000);
    const writes = writesTo(machine, 0x20);
    machine.run(900_030);
    expect(writes).toHaveLength(10);
  });

  test("notice that flash has been rewritten", () => {
    const machine = ran(`org 0x200\nanswer: retlw 1 | org 0 | call many
      put EEADR, 0 | put EEADRH, 2 | put EEDATA, 2 | put EEDATH, 0x34 | put EECON1, 0x84
      movlw 0x55 | movwf EECON2 | movlw 0xaa | movwf EECON2 | bsf EECON1, WR | nop | nop
      clrf STATUS | call many | goto finish
many: clrf 0x70 | clrf 0x71
again: call answer | addwf 0x72, f | decfsz 0x70, f | goto again | decfsz 0x71, f | goto again | return
finish:`);
    expect(machine.w).toBe(2);
  });
});

describe("a week of simulated time, which could not be stepped through, passes in", () => {
  const WEEK = 7 * 24 * 3600 * 5e6;

  test("a delay nest, with timers running", () => {
    const counters = [0x70, 0x71, 0x72, 0x73, 0x74];
    const machine = machineFor(`put OPTION_REG, 8 | put T1CON, 1 | put T2CON, 4
      ${counters.map((counter) => `clrf ${counter}`).join(" | ")}
top: ${counters.map((counter) => `decfsz ${counter}, f | goto top`).join(" | ")} | goto $`);
    expect(machine.run(2 * WEEK)).toBe("halted");
    const nest = counters.reduce((inner) => 256 * (inner + 3) - 1, 0);
    expect(machine.cycles).toBe(12 + counters.length + nest);
  });

  test.each([
    ["a wait for input", "put RCSTA, 0x90 | await PIR1, RCIF"],
    [
      "a main loop with nothing to do",
      "clrf 0x20\ntop: call check | goto top\ncheck: movf 0x20, w | movwf 0x21 | return",
    ],
    ["sleep", "sleep"],
  ])("%s", (_, source) => {
    const machine = machineFor(source);
    expect(machine.run(WEEK)).toBe("limit");
    expect(machine.cycles - WEEK).toBeLessThan(2);
  });
});
