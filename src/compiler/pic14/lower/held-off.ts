// Finds the instructions that no interrupt can reach, because the program has cleared GIE.
import { instructionsOf } from "../../ir/graph.ts";
import type { Block, Instruction, Routine } from "../../ir/ir.ts";

const GIE = 7;

const writesGie = (item: Instruction) =>
  (item.op === "write" || (item.op === "writeBit" && item.bit === GIE)) && item.register.name === "INTCON";

const mayEnable = (item: Instruction): boolean =>
  writesGie(item) || item.op === "assembly" || (item.op === "call" && callMayEnable(item.callee));

const answers = new WeakMap<Routine, boolean>();

function callMayEnable(callee: Routine): boolean {
  const answer = answers.get(callee) ?? instructionsOf(callee).some(mayEnable);
  answers.set(callee, answer);
  return answer;
}

/** `startsOff`: GIE is clear where the routine starts, as after a reset. */
export function heldOff(routine: Routine, startsOff: boolean): ReadonlySet<Instruction> {
  const held = new Set<Instruction>();
  const endsOn = new Set<Block>();
  for (let known = -1; known < endsOn.size; ) {
    known = endsOn.size;
    held.clear();
    for (const block of routine.blocks) {
      let isOff = (startsOff || block.index > 0) && !block.predecessors.some((other) => endsOn.has(other));
      for (const item of block.instructions) {
        if (mayEnable(item)) isOff = writesGie(item) && item.args[0] === 0n;
        if (isOff) held.add(item);
      }
      if (!isOff) endsOn.add(block);
    }
  }
  return held;
}
