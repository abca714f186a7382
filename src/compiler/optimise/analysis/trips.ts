// How often a loop can run, and what that says of the sums that it keeps.
import { isArithmetic } from "../../ir/edit.ts";
import type { Loop } from "../../ir/graph.ts";
import { type Block, isConstant, type Operand, type Value } from "../../ir/ir.ts";
import {
  ANY,
  covers,
  EMPTY,
  exactly,
  intersect,
  isBounded,
  isEmpty,
  max,
  min,
  type Range,
  span,
  union,
} from "../../ir/range.ts";

const MOST_PASSES = 1n << 32n;

const add = (a: Range, b: Range) => (isEmpty(a) || isEmpty(b) ? EMPTY : span(a.lo + b.lo, a.hi + b.hi));

/** Works from the ranges that the analysis has found, for the blocks that it reached. */
export class Trips {
  private readonly homes = new Map<Value, Block>();
  private readonly loopAt: Map<Block, Loop>;
  private readonly drifts = new Map<Value, Range>();

  constructor(
    private readonly loops: readonly Loop[],
    private readonly leaves: (block: Block) => boolean,
  ) {
    this.loopAt = new Map(loops.map((loop) => [loop.header, loop]));
    for (const loop of loops)
      for (const block of loop.blocks) for (const param of block.params) this.homes.set(param, block);
  }

  /** Counts the passes of each loop, and narrows the ranges of its sums. Gives whether any became narrower. */
  bound(): boolean {
    let narrowed = false;
    for (const loop of this.loops.toReversed()) {
      const { header } = loop;
      const steps = header.params.map((_, index) => this.step(loop, index));
      const counts = header.params.map((param, index) => this.passesBy(loop, index, param.found, steps[index]));
      const passes = counts.reduce(min, header.passes === undefined ? MOST_PASSES : BigInt(header.passes));
      if (passes >= MOST_PASSES) continue;
      header.passes = Number(passes);
      header.params.forEach((param, index) => {
        const step = steps[index];
        if (!isBounded(step)) return;
        const drift = span((passes - 1n) * min(step.lo, 0n), (passes - 1n) * max(step.hi, 0n));
        this.drifts.set(param, drift);
        const start = this.reached(loop.entries).reduce((all, { exit }) => union(all, exit.seen[index]), EMPTY);
        const reach = add(start, drift);
        if (isEmpty(reach) || covers(reach, param.found)) return;
        param.range = intersect(param.range, reach);
        narrowed = true;
      });
    }
    return narrowed;
  }

  private reached(blocks: readonly Block[]): Block[] {
    return blocks.filter(this.leaves);
  }

  /** What one pass adds to a parameter of the header. */
  private step(loop: Loop, index: number): Range {
    const param = loop.header.params[index];
    const known = new Map<Value, Range>([[param, exactly(0n)]]);
    const along = (blocks: readonly Block[], at: number) =>
      this.reached(blocks).reduce((all, { exit }) => union(all, offset(exit.args[at])), EMPTY);
    const offset = (operand: Operand): Range => {
      if (isConstant(operand)) return ANY;
      const range = known.get(operand);
      if (range) return range;
      known.set(operand, ANY);
      // Long chains of updates are cut short, so that they cannot exhaust the stack.
      if (known.size < 1000) known.set(operand, measure(operand));
      return known.get(operand) ?? ANY;
    };
    const measure = (value: Value): Range => {
      const home = this.homes.get(value);
      if (home) {
        if (home === loop.header || !loop.blocks.has(home)) return ANY;
        const inner = this.loopAt.get(home);
        const at = home.params.indexOf(value);
        return inner ? add(along(inner.entries, at), this.drifts.get(value) ?? ANY) : along(home.predecessors, at);
      }
      const item = value.definition;
      if (!item || !isArithmetic(item) || item.results[0] !== value || item.seen.length < 2) return ANY;
      const [[a, b], [left, right]] = [item.args, item.seen];
      if (item.op === "add") return isBounded(offset(a)) ? add(offset(a), right) : add(offset(b), left);
      if (item.op === "sub") return add(offset(a), span(-right.hi, -right.lo));
      const keepsAll =
        item.op === "and"
          ? isConstant(b) && (left.bits & ~b) === 0n
          : item.op === "signed" && isConstant(b) && covers(span(-1n << (b - 1n), ~(-1n << (b - 1n))), left);
      return keepsAll || item.op === "atMost" || item.op === "atLeast" ? offset(a) : ANY;
    };
    return along(loop.latches, index);
  }

  /** A parameter limits the passes if it moves one way through a bounded range, or shrinks by a factor. */
  private passesBy(loop: Loop, index: number, range: Range, step: Range): bigint {
    if (isEmpty(step)) return 1n;
    if (!isBounded(range) || isEmpty(range)) return MOST_PASSES;
    if (step.lo > 0n || step.hi < 0n) return (range.hi - range.lo) / (step.lo > 0n ? step.lo : -step.hi) + 1n;
    const counts = this.reached(loop.latches).map(({ exit }) => {
      const next = exit.args[index];
      const item = isConstant(next) ? undefined : next.definition;
      const isQuotient = item?.op === "div" || (item?.op === "divmod" && item.results[0] === next);
      if (!item || (!isQuotient && item.op !== "shr") || item.args[0] !== loop.header.params[index]) return MOST_PASSES;
      const factor = isQuotient ? item.seen[1].lo : 1n << min(max(item.seen[1].lo, 0n), 64n);
      const stopsBeforeZero = exit.seen[index].lo > 0n;
      if (factor < 2n || (!stopsBeforeZero && item.seen[0].lo < 1n)) return MOST_PASSES;
      let passes = stopsBeforeZero ? 0n : 1n;
      for (let rest = range.hi; rest > 0n; rest /= factor) passes++;
      return max(passes, 1n);
    });
    return counts.reduce(max);
  }
}
