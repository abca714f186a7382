// Sums that hold a fraction of one value, as `level + ((x - level) >> 3)` does. Ranges alone see two unrelated
// levels there, and so a sum that grows for ever.
import { type Instruction, isConstant, type Operand, type Routine, type Value } from "../../ir/ir.ts";
import { ANY, covers, exactly, intersect, isBounded, isEmpty, liesIn, type Range, span } from "../../ir/range.ts";
import type { Homes } from "./homes.ts";
import { flat, ITSELF, type Line, over, plus, rangeAt, restOf, times } from "./lines.ts";
import { findQuotients } from "./quotients.ts";
import type { Landmarks } from "./widening.ts";

const DEEPEST = 6;
const MOST_LINES = 8;
const FARTHEST_SHIFT = 64n;

/** A result as an expression in `base`. An operand that does not lead there is left out, and counts as its range. */
interface Formula {
  readonly item: Instruction;
  readonly operands: readonly Part[];
}
type Part = Formula | "base" | undefined;

interface Filter {
  readonly base: Value;
  readonly formula: Formula;
  /** Whether the result may become the next `base`. */
  readonly isFedBack: boolean;
}

const divides = ({ op }: Instruction) => op === "shr" || op === "div" || op === "divmod";

/** How many of its operands, from the first, a line can be followed through. */
function linearOperands({ op, args }: Instruction): number {
  if (op === "add" || op === "sub" || op === "mul") return 2;
  if (op === "shl" || op === "shr" || op === "div" || op === "divmod") return 1;
  return (op === "and" || op === "signed") && isConstant(args[1]) ? 1 : 0;
}

const isUsable = (range: Range) => isBounded(range) && !isEmpty(range);

function linesOf({ item, operands }: Formula): readonly Line[] | undefined {
  const [left, right] = item.seen;
  const operand = (index: number) => {
    const part = operands[index];
    if (part === "base") return ITSELF;
    const lines = part && linesOf(part);
    if (lines && lines.length <= MOST_LINES) return lines;
    return isUsable(item.seen[index]) ? flat(item.seen[index]) : undefined;
  };
  if (item.op === "mul") {
    const at = operands[0] ? 0 : 1;
    const lines = operand(at);
    return lines && isUsable(item.seen[1 - at]) ? times(lines, item.seen[1 - at]) : undefined;
  }
  const a = operand(0);
  if (!a) return undefined;
  if (item.op === "add" || item.op === "sub") {
    const b = operand(1);
    return b && plus(a, item.op === "add" ? b : times(b, exactly(-1n)));
  }
  if (!isUsable(right)) return undefined;
  if (item.op === "and") return (left.bits & ~right.lo) === 0n ? a : undefined;
  if (item.op === "signed")
    return covers(span(-1n << (right.lo - 1n), ~(-1n << (right.lo - 1n))), left) ? a : undefined;
  if (item.op === "div" || item.op === "divmod") return right.lo > 0n ? over(a, right) : undefined;
  if (!liesIn(right, span(0n, FARTHEST_SHIFT))) return undefined;
  return (item.op === "shl" ? times : over)(a, span(1n << right.lo, 1n << right.hi));
}

export class Filters {
  private readonly found = new Map<Instruction, Filter[]>();
  private readonly quotients: ReadonlyMap<Value, Instruction>;

  constructor(
    routine: Routine,
    private readonly homes: Homes,
    private readonly landmarks: Landmarks,
  ) {
    this.quotients = findQuotients(routine);
    // Only what is made from a quotient is looked at, and only within a few steps of it.
    const steps = new Map<Operand, number>();
    for (const param of this.quotients.keys()) steps.set(param, 0);
    for (const block of routine.blocks) {
      for (const item of block.instructions) {
        if (steps.size === 0 && !divides(item)) continue;
        let distance = divides(item) ? 0 : DEEPEST;
        for (let i = 0; i < linearOperands(item); i++) {
          const arg = item.args[i];
          if (!isConstant(arg)) distance = Math.min(distance, (steps.get(arg) ?? DEEPEST) + 1);
        }
        if (distance >= DEEPEST) continue;
        steps.set(item.results[0], distance);
        if (item.op === "add" || item.op === "sub" || divides(item)) this.survey(item);
      }
    }
  }

  private stepOf(value: Value): Instruction | undefined {
    const item = value.definition;
    if (!item) return this.quotients.get(value);
    return item.results[0] === value && linearOperands(item) > 0 ? item : undefined;
  }

  /** The operand and those that it is made of, each before its own parts. */
  private partsOf(operand: Operand, depth: number, parts: Value[] = []): Value[] {
    if (isConstant(operand)) return parts;
    parts.push(operand);
    const item = depth > 1 ? this.stepOf(operand) : undefined;
    if (item) for (let i = 0; i < linearOperands(item); i++) this.partsOf(item.args[i], depth - 1, parts);
    return parts;
  }

  private survey(item: Instruction): void {
    const [result] = item.results;
    const parts = this.partsOf(result, DEEPEST + 1).slice(1);
    const earlier = parts.findLast((part) => this.landmarks.areAkin(part, result));
    const repeated = parts.find((part, at) => parts.some((other, i) => i > at && this.homes.areSame(part, other)));
    const filters: Filter[] = [];
    for (const base of new Set([earlier, repeated])) {
      const formula = base && this.formulaOf(result, base, DEEPEST + 1);
      if (base && typeof formula === "object") filters.push({ base, formula, isFedBack: base === earlier });
    }
    if (filters.length > 0) this.found.set(item, filters);
  }

  private formulaOf(operand: Operand, base: Value, depth: number): Part {
    if (isConstant(operand)) return undefined;
    if (depth <= DEEPEST && this.homes.areSame(operand, base)) return "base";
    const item = depth > 1 ? this.stepOf(operand) : undefined;
    if (!item) return undefined;
    const operands = item.args.slice(0, linearOperands(item)).map((arg) => this.formulaOf(arg, base, depth - 1));
    return operands.some(Boolean) ? { item, operands } : undefined;
  }

  has(item: Instruction): boolean {
    return this.found.size > 0 && this.found.has(item);
  }

  /** Bounds the first result of an instruction that has just been looked at, and tells the widening where it rests. */
  rangeOf(item: Instruction): Range {
    let range = ANY;
    for (const { base, formula, isFedBack } of this.found.get(item) ?? []) {
      const lines = linesOf(formula);
      if (!lines) continue;
      range = intersect(range, rangeAt(lines, base.visible));
      if (isFedBack) this.landmarks.noteRest(item.results[0], restOf(lines));
    }
    return range;
  }
}
