// Computes each value once, and does not load an item that is already at hand.
import { isArithmetic, isPure, overflowFlag, type Replacements, replaceArguments, replaceUses } from "../ir/edit.ts";
import { orderBlocks, walkDominators } from "../ir/graph.ts";
import {
  type Block,
  hasMemory,
  hasOffset,
  type Instruction,
  isConstant,
  limitOf,
  type Memory,
  type Operand,
  type Routine,
  type Value,
} from "../ir/ir.ts";
import { OPERATORS } from "../ir/operators.ts";
import { bytesFor } from "../ir/range.ts";
import { wordsOf } from "./costs.ts";

/** Anything this cheap is better computed again than kept in RAM from another block. */
const CHEAP_WORDS = 2;

interface Computed {
  readonly value: Value;
  readonly block: Block;
}

interface Item {
  readonly memory: Memory;
  readonly key: string;
  readonly value: Operand;
}

export function shareValues(routine: Routine): void {
  orderBlocks(routine);
  const numbers = new Map<object, number>();
  const id = (of: Operand | Memory) =>
    typeof of === "bigint" ? `#${of}` : (numbers.get(of) ?? numbers.set(of, numbers.size).size - 1);
  const computed = new Map<string, Computed | undefined>();
  const itemsAtExit = new Map<Block, readonly Item[]>();
  const replacements: Replacements = new Map();

  function keyOf(item: Instruction): string {
    const args = item.args.map(id);
    if (hasOffset(item)) return `${id(item.memory)} ${args[0]} ${item.offset}`;
    return `${item.op} ${limitOf(item)} ${isArithmetic(item) && OPERATORS[item.op].commutes ? args.sort() : args}`;
  }

  /** A value that was computed under a mask, or outside a guard, may be too wide to stand in. */
  const canStandIn = (earlier: Operand, later: Value) =>
    isConstant(earlier) || bytesFor(earlier.range) <= Math.max(bytesFor(later.range), 4);

  walkDominators(routine.blocks[0], (block) => {
    let items = block.predecessors.length === 1 ? (itemsAtExit.get(block.predecessors[0]) ?? []) : [];
    const hidden: [string, Computed | undefined][] = [];
    block.instructions = block.instructions.filter((item) => {
      replaceArguments(item, replacements);
      if (overflowFlag(item)) return true;
      const [result] = item.results;
      let earlier: Operand | undefined;
      if (isArithmetic(item) || (isPure(item) && item.op === "loadItem")) {
        const key = keyOf(item);
        const known = computed.get(key);
        if (known && (known.block === block || wordsOf(item) > CHEAP_WORDS)) earlier = known.value;
        if (earlier === undefined) {
          hidden.push([key, known]);
          computed.set(key, { value: result, block });
        }
      } else if (hasMemory(item) && item.memory.isVolatile) {
        return true;
      } else if (item.op === "loadItem") {
        const key = keyOf(item);
        earlier = items.find((other) => other.key === key)?.value;
        items = [...items.slice(-8), { memory: item.memory, key, value: earlier ?? result }];
      } else if (hasMemory(item)) {
        items = items.filter(({ memory }) => memory !== item.memory);
        if (item.op === "storeItem") items = [...items, { memory: item.memory, key: keyOf(item), value: item.args[1] }];
      } else if (item.op === "call") {
        items = [];
      }
      if (earlier === undefined || !canStandIn(earlier, result)) return true;
      replacements.set(result, earlier);
      return false;
    });
    itemsAtExit.set(block, items);
    return () => {
      for (const [key, known] of hidden.reverse()) computed.set(key, known);
    };
  });
  replaceUses(routine, replacements);
}
