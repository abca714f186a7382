// Peels every pass off a short counted loop, where the time saved is worth the words.
import { copyBlocks } from "../ir/edit.ts";
import { findLoops, type Loop, orderBlocks, routinesOf, usersIn } from "../ir/graph.ts";
import { Block, isConstant, jump, type Program, type Routine, type Value } from "../ir/ir.ts";
import { estimate, frequencies, wordsOfBlocks } from "./costs.ts";
import { type Counter, definedIn, findCounter } from "./counters.ts";
import { demote, promoteLocals } from "./promote.ts";
import { splitEdges } from "./tidy.ts";

const MOST_PASSES = 16n;
/** What a loop's own counting takes. */
const LOOP_WORDS = 4;
const LOOP_CYCLES = 3;

/** Puts the loop's results in locals, so that each copy of its body can set them. */
function demoteEscaping(routine: Routine, loop: Loop): void {
  const inside = definedIn(loop);
  const outside = routine.blocks.filter((block) => !loop.blocks.has(block));
  const used = outside
    .flatMap(usersIn)
    .flatMap(({ args }) => args.filter((arg): arg is Value => !isConstant(arg) && inside.has(arg)));
  demote(routine, new Set(used));
}

function peelAll(routine: Routine, loop: Loop, { tester, test }: Counter, tests: bigint): void {
  demoteEscaping(routine, loop);
  let [from] = loop.entries;
  for (let pass = 1n; pass <= tests; pass++) {
    const copies = copyBlocks(loop.blocks, new Map());
    const copyOf = (block: Block) => copies.get(block) ?? new Block(test.origin);
    copyOf(loop.header).passes = undefined;
    copyOf(tester).exit = jump(pass < tests ? copyOf(test.yes) : test.no, [], test.origin);
    from.exit = jump(copyOf(loop.header), from.exit.args, from.exit.origin);
    from = copyOf(loop.latches[0]);
  }
  splitEdges(routine);
  promoteLocals(routine);
}

/** Unrolls where that is no larger, or where it saves `worth` of the time for each share of size. */
export function unrollLoops(program: Program, worth: number): void {
  const frequency = frequencies(program);
  const whole = estimate(program, frequency);
  for (const routine of routinesOf(program)) {
    const isWorthIt = (loop: Loop, { tests }: Counter) => {
      if (tests === undefined || tests > MOST_PASSES) return false;
      if ([...loop.blocks].some((block) => block.instructions.some(({ op }) => op === "wait"))) return false;
      const body = Math.max(wordsOfBlocks(loop.blocks) - 2 * LOOP_WORDS, 1);
      const growth = (Number(tests) - 1) * body - LOOP_WORDS;
      const saving = ((frequency.get(loop.header) ?? 0) * LOOP_CYCLES) / whole.cycles;
      return growth <= 0 || saving > (worth * growth) / whole.words;
    };
    for (let changed = true; changed; ) {
      changed = false;
      orderBlocks(routine);
      const loops = findLoops(routine);
      for (const loop of loops.toReversed()) {
        const counter = findCounter(loop, loops);
        if (!counter || !isWorthIt(loop, counter)) continue;
        peelAll(routine, loop, counter, counter.tests ?? 0n);
        changed = true;
        break;
      }
    }
  }
}
