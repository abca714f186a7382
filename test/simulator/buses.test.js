import { describe, expect, test } from "vitest";
import { edgesOf, gaps, machineFor, peekAll, ran, warningKinds } from "./support.js";

const DONE = "await PIR1, SSPIF | clrf PIR1";

/** A shift register that takes its input on one edge of RC3 and shows its next bit on the other. */
function spiSlave({ pins }, reply, takesOn) {
  const slave = { heard: 0, bits: 0 };
  const show = () => pins.drive("RC4", (reply >> (7 - slave.bits)) & 1);
  pins.watch("RC3", (level) => {
    if (level !== takesOn) return show();
    slave.heard = (slave.heard << 1) | pins.level("RC5");
    slave.bits++;
  });
  show();
  return slave;
}

describe("SPI", () => {
  test.each([
    [0, 1, 1],
    [0, 0, 0],
    [1, 1, 0],
    [1, 0, 1],
  ])("with CKP %i and CKE %i exchanges a byte with a slave that samples on edges to %i", (ckp, cke, takesOn) => {
    for (const [speed, late] of [0, 1, 2, 3].flatMap((speed) => [0, 0x80].map((late) => [speed, late]))) {
      const machine = machineFor(`put PR2, 9 | put T2CON, 4 | put SSPSTAT, ${late | (cke << 6)}
        put SSPCON, ${0x20 | (ckp << 4) | speed} | put TRISC, 0x10 | put SSPBUF, 0xc5 | ${DONE} | keep SSPBUF, 0x70 | goto $`);
      machine.run(20);
      const slave = spiSlave(machine, 0x6a, takesOn);
      const edges = edgesOf(machine, "RC3");
      machine.run(1000);
      expect([slave, machine.peek(0x70), machine.peek("SSPSTAT") & 1]).toEqual([{ heard: 0xc5, bits: 8 }, 0x6a, 0]);
      expect(gaps(edges)).toEqual(Array(15).fill([0.5, 2, 8, 10][speed]));
    }
  });

  test("ignores a write in the middle of a byte, and sets WCOL", () => {
    const machine = ran("put SSPCON, 0x22 | put SSPBUF, 1 | put SSPBUF, 2 | keep SSPBUF, 0x70");
    expect([machine.peek(0x70), machine.peek("SSPCON")]).toEqual([1, 0xa2]);
  });

  test("says that slave mode is not simulated", () => {
    expect(warningKinds(ran("put SSPCON, 0x24"))).toEqual(["not-simulated"]);
  });
});

/** Answers at address 0x50, sends `reply` when it is read, and notes all that happens on the bus. */
function i2cSlave({ pins }, reply) {
  const events = [];
  let [bit, byte, isFirst, sends, chosen] = [0, 0, true, false, false];
  const pullLow = (low) => pins.drive("RC4", low ? 0 : null);
  for (const pin of ["RC3", "RC4"]) pins.pull(pin, 1);
  pins.watch("RC4", (level) => {
    if (pins.level("RC3") !== 1) return;
    events.push(level ? "stop" : "start");
    [bit, byte, isFirst, sends] = [0, 0, true, false];
  });
  pins.watch("RC3", (level) => {
    if (level && bit++ < 8) byte = (byte << 1) | pins.level("RC4");
    else if (level) {
      events.push(byte, pins.level("RC4") ? "nack" : "ack");
      [sends, isFirst, bit, byte] = [isFirst && chosen && byte % 2 === 1, false, 0, 0];
    } else if (bit < 8) pullLow(sends && !((reply << bit) & 0x80));
    else {
      if (isFirst) chosen = byte >> 1 === 0x50;
      pullLow(chosen && !sends);
    }
  });
  return events;
}

describe("I2C", () => {
  const SET_UP = "put SSPADD, 49 | put SSPCON, 0x28";
  const command = (bit) => `banksel SSPCON2 | bsf SSPCON2, ${bit} | ${DONE}`;
  const write = (byte) => `put SSPBUF, ${byte} | ${DONE}`;

  test("writes, restarts and reads", () => {
    let events;
    const machine = ran(
      `${SET_UP} | ${command("SEN")} | ${write(0xa0)} | keep SSPCON2, 0x70 | ${write(7)} | ${command("RSEN")} | ${write(0xa1)}
      ${command("RCEN")} | keep SSPBUF, 0x71 | put SSPCON2, 1 << ACKDT | ${command("ACKEN")} | ${command("PEN")}`,
      { before: (machine) => (events = i2cSlave(machine, 0x9c)) },
    );
    expect(events).toEqual(["start", 0xa0, "ack", 7, "ack", "start", 0xa1, "ack", 0x9c, "nack", "stop"]);
    expect([...peekAll(machine, 0x70, 2), machine.peek("SSPSTAT"), machine.warnings]).toEqual([0, 0x9c, 0x10, []]);
  });

  test("runs at 100 kHz, waits while the clock is held, and notes that nobody answers", () => {
    const machine = machineFor(`${SET_UP} | ${command("SEN")} | ${write(0x42)} | goto $`);
    i2cSlave(machine, 0);
    const edges = edgesOf(machine, "RC3");
    machine.pins.watch("RC3", () => {
      if (edges.length !== 3) return;
      machine.pins.drive("RC3", 0);
      machine.at(machine.cycles + 200, () => machine.pins.drive("RC3", null));
    });
    expect([machine.run(2000), machine.peek("SSPCON2")]).toEqual(["halted", 0x40]);
    expect(gaps(edges).toSpliced(2, 1)).toEqual(Array(17).fill(25));
    expect(gaps(edges)[2]).toBeGreaterThanOrEqual(200);
  });

  test("collides on a bus with no pull-ups", () => {
    const machine = ran(`${SET_UP} | put SSPCON2, 1 << SEN`);
    expect([machine.peek("PIR2"), machine.peek("SSPCON2"), warningKinds(machine)]).toEqual([8, 0, ["floating-pin"]]);
  });
});
