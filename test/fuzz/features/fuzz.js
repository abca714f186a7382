import { render } from "../code.js";
import { BAUD, compare, DOES_NOT_FIT, withinTime } from "../judge.js";
import { shrink } from "../shrink.js";
import { generate } from "./generate.js";

const MAX_CYCLES = 20e6;
/** What a generated program may raise. Anything else means that the generator, or shrinking, has broken it. */
const FAULTS = /^(?:Fault|Coded|(?:Assertion|Index|Key|Value|ZeroDivision|EOF)Error)$/;
const BROKEN = /^(?:Name|UnboundLocal|Type|Attribute|Recursion)Error\b/m;
/** Seeds take these in turn. */
const SETTINGS = [{ optimise: "size" }, { optimise: "speed" }, { optimise: "size", skipPasses: ["evaluate"] }];

const isFair = ({ status, error, output }) => (status === "ok" || FAULTS.test(error?.type)) && !BROKEN.test(output);
const written = ({ statements, lines }) => ({ text: render(statements), input: `${lines.join("\n")}\n` });
const gistOf = ({ message }) => message.split("\n")[0].replace(/\d+/g, "N");

/** An exception of the program's own class is reported with its name in the message. */
function withOwnClass(result) {
  const own = result.error?.type === "Exception" && /^\w+/.exec(result.error.message);
  return own ? { ...result, error: { ...result.error, type: own[0] } } : result;
}

/** Holds `compileAndRun` to CPython on generated programs that use classes, exceptions, text and the like. */
export class FeatureFuzzer {
  constructor(cpython, compileAndRun, milliseconds) {
    Object.assign(this, { cpython, compileAndRun, milliseconds });
  }

  async judge(program, settings) {
    const source = written(program);
    const expected = await this.cpython.run({ ...source, plain: true });
    const verdict = isFair(expected)
      ? this.verdict(source, expected, settings)
      : { outcome: "unfair", kind: expected.error?.type, detail: JSON.stringify(expected.error) };
    return { ...verdict, ...source, ...settings, expected };
  }

  verdict({ text, input }, expected, settings) {
    try {
      const options = { input, baud: BAUD, maxCycles: MAX_CYCLES, ...settings };
      const actual = withOwnClass(withinTime(() => this.compileAndRun(text, options), this.milliseconds));
      if (actual.error?.type !== "MemoryError") return compare(actual, expected);
      return { outcome: "full", kind: "MemoryError", detail: `MemoryError at line ${actual.error.line}` };
    } catch (error) {
      if (error.code !== "source") return { outcome: "failed", kind: `crash: ${gistOf(error)}`, detail: error.stack };
      const outcome = DOES_NOT_FIT.test(error.message) ? "too big" : "refused";
      return { outcome, kind: gistOf(error), detail: `line ${error.place?.line}: ${error.message}` };
    }
  }

  /** `{ outcome, optimise, kind, detail, text, input, expected }`. */
  check(seed) {
    return this.judge(generate(seed), SETTINGS[seed % SETTINGS.length]);
  }

  /** The same result, on the smallest program found within the time. */
  async shrink(seed, first, seconds = 60) {
    const deadline = performance.now() + seconds * 1000;
    let smallest = first;
    await shrink(generate(seed), async (program) => {
      const result = performance.now() < deadline && (await this.judge(program, SETTINGS[seed % SETTINGS.length]));
      if (result.kind === first.kind) smallest = result;
      return result.kind === first.kind;
    });
    return smallest;
  }
}
