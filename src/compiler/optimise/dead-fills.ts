// A memory need not be filled when it is made if a loop stores every item before anything reads one.
import { dominates, findLoops, type Loop, orderBlocks, routinesOf } from "../ir/graph.ts";
import { type Block, type Instruction, instruction, type Memory, type Program, type Routine } from "../ir/ir.ts";
import { findCounter } from "./counters.ts";

/** The block that is reached only once the loop has stored every item of the memory, if there is one. */
function afterFullStore(loop: Loop, memory: Memory): Block | undefined {
  const counter = findCounter(loop);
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
    const readers = new Map<Memory, Set<Block>>();
    const writers = new Map<Memory, Set<Loop>>();
    for (const block of routine.blocks)
      for (const memory of block.instructions.flatMap(readBy))
        readers.set(memory, (readers.get(memory) ?? new Set<Block>()).add(block));
    reads.set(routine, new Set(readers.keys()));
    for (const loop of findLoops(routine))
      for (const { instructions } of loop.blocks)
        for (const item of instructions)
          if (item.op === "storeItem")
            writers.set(item.memory, (writers.get(item.memory) ?? new Set<Loop>()).add(loop));
    for (const home of routine.blocks) {
      home.instructions = home.instructions.map((item) => {
        if (item.op !== "fill" || item.memory.isReadOutside || item.memory.isVolatile) return item;
        const { memory } = item;
        const isDead = [...(writers.get(memory) ?? [])].some((loop) => {
          const filled = !loop.blocks.has(home) && dominates(home, loop.header) && afterFullStore(loop, memory);
          return filled && [...(readers.get(memory) ?? [])].every((reader) => dominates(filled, reader));
        });
        return isDead ? instruction({ op: "create", memory }, [], [], item.origin) : item;
      });
    }
  }
}
