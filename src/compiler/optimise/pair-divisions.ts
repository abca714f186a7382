// `//` and `%` of the same operands become one division.
import { overflowFlag } from "../ir/edit.ts";
import { orderBlocks, walkDominators } from "../ir/graph.ts";
import { type Block, type Instruction, instruction, limitOf, type Routine } from "../ir/ir.ts";
import { resultRange } from "../ir/operators.ts";
import { bytesFor } from "../ir/range.ts";

export function pairDivisions(routine: Routine): void {
  orderBlocks(routine);
  const unpaired: { item: Instruction; block: Block }[] = [];
  walkDominators(routine.blocks[0], (block) => {
    for (const item of [...block.instructions]) {
      if ((item.op !== "div" && item.op !== "mod") || overflowFlag(item)) continue;
      // A check cannot move up past what lies between.
      const at =
        limitOf(item) !== undefined
          ? -1
          : unpaired.findLastIndex(
              (other) => other.item.op !== item.op && other.item.args.every((arg, i) => arg === item.args[i]),
            );
      const first = unpaired[at];
      const [result] = item.results;
      // It is now computed where the first is, and what later branches said of it does not hold there.
      const range = first && resultRange(item.op, first.item.seen[0], first.item.seen[1]);
      if (!first || bytesFor(range) > Math.max(bytesFor(result.range), 4)) {
        unpaired.push({ item, block });
        continue;
      }
      unpaired.splice(at, 1);
      if (first.block !== block) result.range = range;
      const results = item.op === "mod" ? [first.item.results[0], result] : [result, first.item.results[0]];
      const both = instruction(
        { op: "divmod", limit: limitOf(first.item) },
        first.item.args,
        results,
        first.item.origin,
      );
      both.seen = first.item.seen;
      first.block.instructions[first.block.instructions.indexOf(first.item)] = both;
      block.instructions.splice(block.instructions.indexOf(item), 1);
    }
    return () => {
      while (unpaired.at(-1)?.block === block) unpaired.pop();
    };
  });
}
