import { type Block, type Instruction, isConstant, type Operand, type Routine, type Value } from "../../ir/ir.ts";

/** Gives a test of whether nothing needs an operand after an instruction that uses it. */
export function findLastUses({ blocks }: Routine): (operand: Operand, item: Instruction) => boolean {
  const liveAtEnd = blocks.map(() => new Set<Operand>());
  const homes = new Map<Value, Block>();
  for (const block of blocks) {
    for (const param of block.params) homes.set(param, block);
    for (const { results } of block.instructions) for (const result of results) homes.set(result, block);
  }
  function markUse(value: Operand, block: Block): void {
    if (isConstant(value)) return;
    const work = [block];
    for (let from = work.pop(); from; from = work.pop()) {
      if (homes.get(value) === from) continue;
      for (const before of from.predecessors) {
        if (liveAtEnd[before.index].has(value)) continue;
        liveAtEnd[before.index].add(value);
        work.push(before);
      }
    }
  }
  for (const block of blocks)
    for (const { args } of [...block.instructions, block.exit]) for (const arg of args) markUse(arg, block);

  const dying = new Map<Instruction, Operand[]>();
  for (const { instructions, exit, index } of blocks) {
    const live = liveAtEnd[index];
    for (const arg of exit.args) live.add(arg);
    for (const item of instructions.toReversed()) {
      dying.set(
        item,
        item.args.filter((arg) => !isConstant(arg) && !live.has(arg)),
      );
      for (const arg of item.args) live.add(arg);
    }
  }
  return (operand, item) => dying.get(item)?.includes(operand) === true;
}
