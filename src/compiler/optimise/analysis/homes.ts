// Where a routine's values are defined, and which of them are the same number under two names.
import { plainDefinition } from "../../ir/edit.ts";
import { calleesOf, instructionsOf, postorder } from "../../ir/graph.ts";
import {
  type Block,
  hasMemory,
  type Instruction,
  isConstant,
  type Memory,
  type Operand,
  type Routine,
  type Value,
} from "../../ir/ir.ts";

const DEEPEST = 3;

const writes = (item: Instruction, memory: Memory) =>
  hasMemory(item) && item.op !== "loadItem" && item.memory === memory;

function mayChange(item: Instruction, memory: Memory): boolean {
  if (item.op !== "call") return writes(item, memory);
  return postorder([item.callee], calleesOf).some((callee) => instructionsOf(callee).some((at) => writes(at, memory)));
}

/** Most routines are never asked about, so nothing is worked out before it is needed. */
export class Homes {
  private blocks?: Map<Value, Block>;

  constructor(private readonly routine: Routine) {}

  /** A routine's parameter has none. */
  of(operand: Operand): Block | undefined {
    if (isConstant(operand)) return undefined;
    if (!this.blocks) {
      this.blocks = new Map();
      for (const block of this.routine.blocks) {
        for (const param of block.params) this.blocks.set(param, block);
        for (const item of block.instructions) for (const result of item.results) this.blocks.set(result, block);
      }
    }
    return this.blocks.get(operand);
  }

  /** Whether the two are equal wherever both can be used: one value, or one item of a list read twice. */
  areSame(a: Value, b: Value): boolean {
    if (a === b) return true;
    const [first, second] = [a.definition, b.definition];
    if (first?.op !== "loadItem" || second?.op !== "loadItem") return false;
    const { memory } = first;
    if (memory !== second.memory || memory.isVolatile || memory.content.isOpen) return false;
    if (first.offset !== second.offset || !this.areSameIndex(first.args[0], second.args[0], DEEPEST)) return false;
    const [here, there] = [this.of(a), this.of(b)] as Block[];
    const order = here.index - there.index || here.instructions.indexOf(first) - here.instructions.indexOf(second);
    const between = order < 0 ? this.between(first, here, second, there) : this.between(second, there, first, here);
    return !between.some((item) => mayChange(item, memory));
  }

  /** An index that is written twice is also computed twice. */
  private areSameIndex(left: Operand, right: Operand, depth: number): boolean {
    const [a, b] = [this.original(left), this.original(right)];
    if (a === b) return true;
    const [first, second] = [plainDefinition(a), plainDefinition(b)];
    if (depth === 0 || !first || first.op !== second?.op) return false;
    return first.args.every((arg, at) => this.areSameIndex(arg, second.args[at], depth - 1));
  }

  /** A parameter is a copy once all but one way into its block are found dead, as those for a negative index are. */
  private original(operand: Operand): Operand {
    const home = isConstant(operand) || operand.definition ? undefined : this.of(operand);
    if (home?.predecessors.length !== 1) return operand;
    return this.original(home.predecessors[0].exit.args[home.params.indexOf(operand as Value)]);
  }

  /** All that can run after the last `first` and before `second`, which it dominates. */
  private between(first: Instruction, start: Block, second: Instruction, end: Block): Instruction[] {
    const [from, to] = [start.instructions.indexOf(first), end.instructions.indexOf(second)];
    if (start === end) return start.instructions.slice(from, to);
    const passed = postorder(end.predecessors, (block) => (block === start ? [] : block.predecessors));
    const inside = passed.flatMap((block) => block.instructions.slice(block === start ? from : 0));
    return [...inside, ...end.instructions.slice(0, to)];
  }
}
