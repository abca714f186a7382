// Evaluates one Python expression on the simulated chip, for many operands that arrive at run time.
import { DEFAULT_BOARD } from "../../src/chip/boards.ts";
import { Machine } from "../../src/simulator/machine.ts";
import { describeFault } from "../../src/wire/faults.ts";
import { readStopRecord } from "../../src/wire/marks.ts";
import { compileProgram } from "../support/firmware.js";

const MOST_CYCLES = 1e6;
/** Also long enough for the UART to send its last bytes. */
const SLICE = 20_000;
/** The number of no expression. */
const IDLE = 255;
const OPERANDS = ["EEDATA", "EEADR", "SSPADD", "ADRESL", "CCPR1L", "CCPR1H", "CCPR2L", "CCPR2H"];
const word = (registers) => registers.map((name, index) => `${name} << ${8 * index}`).join(" | ");

const STORE_RESULT = OPERANDS.slice(0, 4).map((name, index) => `${name} = result >> ${8 * index}`);

/** The operands are `a` and `b` as floats, and `m` and `n` as signed integers. Registers carry them in and out. */
const programFor = (statements) => `
import math
from picpy import i32
while True:
    PORTE = 0
    m = i32(${word(OPERANDS.slice(0, 4))})
    n = i32(${word(OPERANDS.slice(4))})
    a = math._from_bits(m)
    b = math._from_bits(n)
    ${statements.map((text, index) => `if PR2 == ${index}: ${text}`).join("\n    ")}
`;

const STATEMENTS = {
  float: (expression) => `result = math._bits(${expression}); ${STORE_RESULT.join("; ")}`,
  // The test makes the whole integer count, so that one that is too large raises.
  int: (expression) => `result = ${expression}; PORTD = result < 0; ${STORE_RESULT.join("; ")}`,
  text: (expression) => `print(${expression})`,
};

/**
 * `run(expression, pairs)` gives a result for each pair of words: its 32 bits, its text, or the `{ type, message }` of
 * an exception.
 */
export function onChip(expressions, { gives = "float", ...options } = {}) {
  const { image, size } = compileProgram(programFor(expressions.map(STATEMENTS[gives])), { verify: false, ...options });
  const addresses = OPERANDS.map((name) => DEFAULT_BOARD.chip.registers.get(name).addresses[0]);
  const machine = new Machine(DEFAULT_BOARD, image, { warnUnwritten: false });
  let onPass;
  machine.onWrite("PORTE", () => onPass());

  function run(expression, pairs) {
    const [results, cycles] = [[], []];
    let [started, printed] = [undefined, ""];
    const finish = (result) => {
      results.push(result);
      cycles.push(machine.cycles - started);
      started = undefined;
    };
    machine.uart.onByte = (byte) => {
      printed += String.fromCharCode(byte);
    };
    onPass = () => {
      if (started !== undefined)
        finish(addresses.slice(0, 4).reduceRight((bits, at) => bits * 256 + machine.peek(at), 0));
      const pair = pairs[results.length];
      machine.poke("PR2", pair ? expressions.indexOf(expression) : IDLE);
      if (!pair) return;
      for (let i = 0; i < 8; i++) machine.poke(addresses[i], pair[i >> 2] >> (8 * (i & 3)));
      started = machine.cycles;
    };
    while (results.length < pairs.length) {
      if (machine.run(machine.cycles + SLICE) === "halted") {
        finish(describeFault(readStopRecord(machine.word(machine.pc + 1), machine.word(machine.pc + 2)).fault));
        machine.reset();
      }
      if (machine.cycles - started > MOST_CYCLES) throw new Error(`${expression} hangs on ${pairs[results.length]}`);
    }
    machine.run(machine.cycles + SLICE);
    return { results: gives === "text" ? printed.split("\n").slice(0, -1) : results, cycles };
  }
  return { size, run };
}
