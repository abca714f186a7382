// Differences that outlast a join: after `if a > b: a, b = b, a`, `b - a` is not negative whichever way was taken.
import { isLoopHeader } from "../../ir/graph.ts";
import { type Block, isConstant, type Operand, type Routine, UNDEFINED, type Value } from "../../ir/ir.ts";
import { resultRange } from "../../ir/operators.ts";
import { EMPTY, intersect, type Range, union } from "../../ir/range.ts";
import type { Conditions } from "./conditions.ts";
import type { Homes } from "./homes.ts";

/** How many joins a difference is followed back through. */
const DEEPEST = 3;
const MOST_PAIRS = 8;

/** Two values, of which the later is a parameter of the join, and `a - b` on each way in. */
interface Pair {
  readonly a: Value;
  readonly b: Value;
  readonly differences: Map<Block, Range>;
}

function passedBy({ exit }: Block, join: Block, value: Value): Operand {
  const index = join.params.indexOf(value);
  return index < 0 ? value : exit.args[index];
}

/** Follows only the pairs that the routine goes on to subtract. */
export class Joins {
  private readonly pairs = new Map<Block, Pair[]>();

  constructor(
    routine: Routine,
    private readonly homes: Homes,
    private readonly conditions: Conditions,
  ) {
    for (const block of routine.blocks)
      for (const { op, args } of block.instructions) if (op === "sub") this.follow(args[0], args[1], DEEPEST);
  }

  private follow(a: Operand, b: Operand, depth: number): void {
    if (isConstant(a) || isConstant(b) || a === b || (a.definition && b.definition)) return;
    if (a === UNDEFINED || b === UNDEFINED) return;
    const [first, second] = [this.homes.of(a), this.homes.of(b)];
    const join = (first?.index ?? -1) > (second?.index ?? -1) ? first : second;
    if (!join || isLoopHeader(join) || (first === join && a.definition) || (second === join && b.definition)) return;
    const pairs = this.pairs.get(join) ?? [];
    if (pairs.length === MOST_PAIRS || pairs.some((pair) => pair.a === a && pair.b === b)) return;
    this.pairs.set(join, [...pairs, { a, b, differences: new Map() }]);
    if (depth === 1) return;
    for (const from of join.predecessors) this.follow(passedBy(from, join, a), passedBy(from, join, b), depth - 1);
  }

  /** Notes the differences while the conditions of a block that jumps to a join still hold. */
  leave(from: Block, join: Block): void {
    if (this.pairs.size === 0) return;
    const { conditions } = this;
    for (const pair of this.pairs.get(join) ?? []) {
      const [a, b] = [passedBy(from, join, pair.a), passedBy(from, join, pair.b)];
      const apart = resultRange("sub", conditions.rangeOf(a), conditions.rangeOf(b));
      pair.differences.set(from, intersect(apart, conditions.difference(a, b)));
    }
  }

  enter(join: Block, hasLeft: (block: Block) => boolean): void {
    if (this.pairs.size === 0) return;
    for (const { a, b, differences } of this.pairs.get(join) ?? []) {
      const ways = join.predecessors.filter(hasLeft).map((from) => differences.get(from) as Range);
      this.conditions.assumeDifference(a, b, ways.reduce(union, EMPTY));
    }
  }
}
