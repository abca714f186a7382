// Decides what can overflow. It runs once, before any optional pass, so that optimising never changes what raises.
import { type Diagnostic, PicpyError } from "../../diagnostics/errors.ts";
import { isArithmetic } from "../ir/edit.ts";
import { instructionsOf, routinesOf } from "../ir/graph.ts";
import {
  hasMemory,
  hasVariable,
  type Instruction,
  instruction,
  isConstant,
  limitOf,
  type Origin,
  type Program,
  RUNTIME_FOLDER,
  Value,
} from "../ir/ir.ts";
import { OPERATORS } from "../ir/operators.ts";
import { bitLength, isBounded, isEmpty, signedBytes } from "../ir/range.ts";
import { analyseDemand } from "./analysis/demand.ts";
import { analyseRanges, RangeAnalysis } from "./analysis/ranges.ts";

const USUAL_BYTES = 4;
const WIDEST_BYTES = 8;
/** Room for a signed result of unsigned 64-bit operands. */
const WIDEST_LIMIT = WIDEST_BYTES + 1;
/** The compiler's own arithmetic may multiply two such values. */
const WIDEST_EXACT = 2 * WIDEST_LIMIT;

type Limited = Instruction & { limit?: number };

function needsLimit(item: Instruction): item is Limited {
  const canGrow = item.op === "input" || (isArithmetic(item) && OPERATORS[item.op].grows && !item.isExact);
  return canGrow === true && item.results[0].bytes > WIDEST_BYTES;
}

/** A limit is never narrower than an operand. A shift's count and an exponent do not add to the result's digits. */
function operandBytes(item: Instruction): number {
  const operands = item.op === "shl" || item.op === "pow" ? item.seen.slice(0, 1) : item.seen;
  return Math.max(USUAL_BYTES, ...operands.filter((range) => !isEmpty(range)).map(signedBytes));
}

function refuseWide(item: Instruction): never {
  throw new PicpyError("source", "a value here needs more than 64 bits", {
    place: item.origin,
    hint: "mask it, as in & 0xFFFFFFFF, or use smaller constants",
  });
}

/** Without checks, what would overflow wraps. */
function wrapInstead(program: Program, limited: ReadonlySet<Instruction>): void {
  for (const block of routinesOf(program).flatMap((routine) => routine.blocks)) {
    block.instructions = block.instructions.flatMap((item: Limited) => {
      if (!limited.has(item) || item.limit === undefined) return [item];
      const whole = new Value();
      const wrap = instruction({ op: "signed" }, [whole, BigInt(8 * item.limit)], item.results, item.origin);
      item.limit = undefined;
      return [instruction(item, item.args, [whole], item.origin), wrap];
    });
  }
}

/** Gives a limit to each result that has no proved bound and is used whole. */
export function fixWidths(program: Program, hasChecks: boolean): Diagnostic[] {
  analyseRanges(program, 2);
  analyseDemand(program);
  const limited = routinesOf(program).flatMap(instructionsOf).filter(needsLimit);
  if (limited.length === 0) return [];
  const unbounded = namesWiderThan(program, WIDEST_BYTES);
  for (const item of limited) item.limit = USUAL_BYTES;
  for (let isSettled = false; !isSettled; ) {
    const analysis = new RangeAnalysis(program);
    const tooNarrow = limited.filter((item) => item.seen.every(isBounded) && operandBytes(item) > (item.limit ?? 0));
    for (const item of tooNarrow) {
      item.limit = operandBytes(item);
      if (item.limit > WIDEST_LIMIT) refuseWide(item);
    }
    isSettled = tooNarrow.length === 0;
    if (isSettled && !hasChecks) wrapInstead(program, new Set(limited));
    if (isSettled && (!hasChecks || analysis.commit())) analyseRanges(program);
  }
  return fallbackNotes([...namesWiderThan(program, USUAL_BYTES - 1)].filter((name) => unbounded.has(name)));
}

export function refuseWideValues(program: Program): void {
  for (const item of routinesOf(program).flatMap(instructionsOf)) {
    const isWide = item.results.some(({ bytes }) => bytes > WIDEST_EXACT);
    const isTakenWhole = limitOf(item) !== undefined || ["div", "mod", "divmod", "shr"].includes(item.op);
    const hasWideConstant = item.args.some((arg) => isConstant(arg) && bitLength(arg) > 8 * WIDEST_EXACT);
    if (isWide || (isTakenWhole && hasWideConstant)) refuseWide(item);
  }
}

/** The user's own variables and lists that are now this wide, with what they hold. */
function namesWiderThan(program: Program, bytes: number): Set<string> {
  const named: [string | undefined, Value][] = [];
  const isUsers = ({ file }: Origin) => !file.startsWith(RUNTIME_FOLDER);
  const note = (values: readonly Value[]) =>
    named.push(...values.map((value): [string | undefined, Value] => [value.name, value]));
  for (const routine of routinesOf(program).filter(({ origin }) => isUsers(origin))) {
    note(routine.params);
    for (const block of routine.blocks) if (isUsers(block.exit.origin)) note(block.params);
    for (const item of instructionsOf(routine).filter(({ origin }) => isUsers(origin))) {
      note(item.results);
      if (hasVariable(item)) named.push([item.variable.name, item.variable.content]);
      if (hasMemory(item)) named.push([item.memory.name, item.memory.content]);
    }
  }
  return new Set(named.flatMap(([name, value]) => (name !== undefined && value.bytes > bytes ? [name] : [])));
}

function fallbackNotes(names: readonly string[]): Diagnostic[] {
  const message = `no bound was proved for ${names.join(", ")}; each is signed 32-bit and checked, unless you declare a type such as u8`;
  return names.length === 0 ? [] : [{ message }];
}
