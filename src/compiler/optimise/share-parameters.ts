// Parameters of one block that always hold the same value become one, also where they feed each other round loops.
import { type Replacements, replaceUses } from "../ir/edit.ts";
import { orderBlocks } from "../ir/graph.ts";
import type { Operand, Routine, Value } from "../ir/ir.ts";
import { bytesFor } from "../ir/range.ts";

export function shareParameters(routine: Routine): void {
  orderBlocks(routine);
  const blocks = routine.blocks.filter(({ params }) => params.length > 1);
  const numbers = new Map<Operand, number>();
  // All start as equal to the first of their block, and are told apart until nothing changes.
  let leaders = new Map<Operand, Value>(blocks.flatMap(({ params }) => params.map((param) => [param, params[0]])));
  for (let changed = true; changed; ) {
    changed = false;
    const next = new Map<Operand, Value>();
    const numberOf = (operand: Operand) => numbers.get(operand) ?? numbers.set(operand, numbers.size).size - 1;
    for (const { params, predecessors } of blocks) {
      const firsts = new Map<string, Value>();
      params.forEach((param, index) => {
        const args = predecessors.map(({ exit }) => exit.args[index]);
        const key = [param, ...args].map((operand) => numberOf(leaders.get(operand) ?? operand)).join();
        const leader = firsts.get(key) ?? param;
        firsts.set(key, leader);
        next.set(param, leader);
        changed ||= leader !== leaders.get(param);
      });
    }
    leaders = next;
  }
  const replacements: Replacements = new Map();
  for (const param of blocks.flatMap(({ params }) => params)) {
    const leader = leaders.get(param);
    if (leader && leader !== param && bytesFor(leader.range) <= bytesFor(param.range)) replacements.set(param, leader);
  }
  replaceUses(routine, replacements);
}
