// A value that moves towards a target by a limited step, as in `v += max(-4, min(4, x - v))`. If the step lies
// between 0 and the gap on every way, the sum lies between the value and the target.
import { dominates, isLoopHeader } from "../../ir/graph.ts";
import { type Block, type Instruction, isConstant, type Operand, type Routine, type Value } from "../../ir/ir.ts";
import { resultRange } from "../../ir/operators.ts";
import { ANY, intersect, isBounded, isEmpty, type Range, union } from "../../ir/range.ts";
import type { Conditions } from "./conditions.ts";
import type { Homes } from "./homes.ts";
import { quotientOf } from "./quotients.ts";
import type { Landmarks } from "./widening.ts";

const DEEPEST = 4;
const MOST_WAYS = 4;

interface Ramp {
  readonly value: Value;
  readonly target: Operand;
  readonly step: Value;
  /** The subtraction of the two, in the order that makes its result the whole step. */
  readonly gap: Instruction;
  /** The values that the step is made from. */
  readonly links: readonly Value[];
  /** For those that are parameters: the ways into their blocks on which they were last seen not to overshoot. */
  readonly shortWays: Map<Value, Set<Block>>;
}

/** What a value is a fraction of. */
const wholeOf = (value: Value) => quotientOf(value)?.args[0];

export class Ramps {
  private readonly found = new Map<Instruction, Ramp>();
  private readonly atJoin = new Map<Block, [Ramp, Value][]>();

  constructor(
    routine: Routine,
    private readonly homes: Homes,
    private readonly conditions: Conditions,
    private readonly hasLeft: (block: Block) => boolean,
  ) {
    for (const block of routine.blocks) {
      for (const item of block.instructions) {
        if (item.op === "add" || item.op === "sub") this.survey(item, item.args[0], item.args[1]);
        if (item.op === "add") this.survey(item, item.args[1], item.args[0]);
      }
    }
  }

  private joinOf(value: Value): Block | undefined {
    const home = value.definition ? undefined : this.homes.of(value);
    return home && !isLoopHeader(home) && home.predecessors.length <= MOST_WAYS ? home : undefined;
  }

  private linksOf(operand: Operand | undefined, depth: number, links = new Set<Value>()): Set<Value> {
    if (operand === undefined || isConstant(operand) || links.has(operand)) return links;
    links.add(operand);
    if (depth === 0) return links;
    const join = this.joinOf(operand);
    const sources = join?.predecessors.map(({ exit }) => exit.args[join.params.indexOf(operand)]);
    for (const source of sources ?? [wholeOf(operand)]) this.linksOf(source, depth - 1, links);
    return links;
  }

  private survey(item: Instruction, value: Operand, step: Operand): void {
    if (isConstant(value) || isConstant(step) || !this.joinOf(step)) return;
    const side = item.op === "add" ? 1 : 0;
    const links = [...this.linksOf(step, DEEPEST)];
    const gap = links
      .map(({ definition }) => definition)
      .find((each) => each?.op === "sub" && !isConstant(each.args[side]) && this.homes.areSame(each.args[side], value));
    if (!gap) return;
    const start = this.homes.of(gap.results[0]) as Block;
    const ramp: Ramp = { value, target: gap.args[1 - side], step, gap, links, shortWays: new Map() };
    this.found.set(item, ramp);
    for (const link of links) {
      const join = this.joinOf(link);
      if (!join || join === start || !dominates(start, join)) continue;
      ramp.shortWays.set(link, new Set());
      this.atJoin.set(join, [...(this.atJoin.get(join) ?? []), [ramp, link]]);
    }
  }

  /** Whether it is known to lie between 0 and the gap wherever it can be used. */
  private isShort(ramp: Ramp, operand: Operand | undefined): boolean {
    if (operand === undefined || isConstant(operand)) return operand === 0n;
    if (operand === ramp.gap.results[0]) return true;
    const ways = ramp.shortWays.get(operand);
    if (!ways) return ramp.links.includes(operand) && this.isShort(ramp, wholeOf(operand));
    return (this.homes.of(operand) as Block).predecessors.every((from) => ways.has(from) || !this.hasLeft(from));
  }

  /** Whether the conditions that now hold put it between 0 and the link. */
  private liesBefore(operand: Operand, link: Value, { gap }: Ramp): boolean {
    const { conditions } = this;
    const range = conditions.rangeOf(operand);
    const whole = link === gap.results[0] ? conditions.difference(gap.args[0], gap.args[1]) : ANY;
    const apart = resultRange("sub", intersect(link.visible, whole), range);
    const rest = intersect(apart, conditions.difference(link, operand));
    return (range.lo >= 0n && rest.lo >= 0n) || (range.hi <= 0n && rest.hi <= 0n);
  }

  /** Looks at the steps while the conditions of a block that jumps to a join still hold. */
  leave(from: Block, join: Block): void {
    if (this.atJoin.size === 0) return;
    for (const [ramp, param] of this.atJoin.get(join) ?? []) {
      const passed = from.exit.args[join.params.indexOf(param)];
      const isAtHand = (link: Value) => dominates(this.homes.of(link) ?? join, from) && this.isShort(ramp, link);
      const isShort =
        this.isShort(ramp, passed) || ramp.links.some((link) => isAtHand(link) && this.liesBefore(passed, link, ramp));
      ramp.shortWays.get(param)?.[isShort ? "add" : "delete"](from);
    }
  }

  has(item: Instruction): boolean {
    return this.found.size > 0 && this.found.has(item);
  }

  /** Bounds the first result of an instruction, and tells the widening where it rests. */
  rangeOf(item: Instruction, landmarks: Landmarks): Range {
    const ramp = this.found.get(item);
    if (!ramp || !this.isShort(ramp, ramp.step)) return ANY;
    const target = this.conditions.rangeOf(ramp.target);
    if (isBounded(target) && !isEmpty(target)) landmarks.noteRest(item.results[0], target);
    const { lo, hi } = union(ramp.value.visible, target);
    return { lo, hi, bits: -1n };
  }
}
