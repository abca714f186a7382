// A memory need not be filled when it is made if a loop stores every item before anything reads one.
import { dominates, findLoops, instructionsOf, type Loop, orderBlocks, routinesOf } from "../ir/graph.ts";
import { type Block, type Instruction, instruction, type Memory, type Program, type Routine } from "../ir/ir.ts";
import { findCounter } from "./counters.ts";

/** The block that is reached only once the loop has stored every item of the memory, if there is one. */
function afterFullStore(loop: Loop, loops: readonly Loop[], memory: Memory): Block | undefined {
  const counter = findCounter(loop, loops);
  if (!counter?.testsNext || counter.tests !== BigInt(memory.length)) return undefined;
  const { start, step, position, tester, test } = counter;
  if (!(start === 0n && step === 1n) && !(start === BigInt(memory.length - 1) && step === -1n)) return undefined;
  const storesItem = (item: Instruction) =>
    item.op === "storeItem" && item.memory === memory && item.args[0] === position && item.offset === 0;
  return [...loop.blocks].some((block) => dominates(block, tester) && block.instructions.some(storesItem))
    ? test.no
    : undefined;
}

export function dropDeadFills(program: Program): void {
  const reads = new Map<Routine, Set<Memory>>();
  const readBy = (item: Instruction) =>
    item.op === "loadItem" ? [item.memory] : item.op === "call" ? [...(reads.get(item.callee) ?? [])] : [];
  for (const routine of routinesOf(program)) {
    orderBlocks(routine);
    reads.set(routine, new Set(instructionsOf(routine).flatMap(readBy)));
    const loops = findLoops(routine);
    for (const home of routine.blocks) {
      home.instructions = home.instructions.map((item) => {
        if (item.op !== "fill" || item.memory.isReadOutside || item.memory.isVolatile) return item;
        const { memory } = item;
        const readers = routine.blocks.filter((block) =>
          block.instructions.some((other) => readBy(other).includes(memory)),
        );
        const isDead = loops.some((loop) => {
          const filled =
            dominates(home, loop.header) && !loop.blocks.has(home) ? afterFullStore(loop, loops, memory) : undefined;
          return filled && readers.every((reader) => dominates(filled, reader));
        });
        return isDead ? instruction({ op: "create", memory }, [], [], item.origin) : item;
      });
    }
  }
}
