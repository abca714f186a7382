import { dominates, orderBlocks, routinesOf, successors, usersIn } from "./graph.ts";
import { type Block, isConstant, type Program, type Routine, UNDEFINED, type Value } from "./ir.ts";

function* faultsOf(routine: Routine): Generator<string> {
  orderBlocks(routine);
  const [entry] = routine.blocks;
  if (entry.predecessors.length > 0) yield "a jump leads to the entry";
  const homes = new Map<Value, Block>(routine.params.map((param) => [param, entry]));
  for (const block of routine.blocks) {
    for (const param of block.params) homes.set(param, block);
    for (const user of usersIn(block)) {
      for (const arg of user.args) {
        if (isConstant(arg) || arg === UNDEFINED) continue;
        const home = homes.get(arg);
        if (!home || !dominates(home, block)) yield `${user.op} in block${block.index} uses a value not yet defined`;
      }
      if (!("results" in user)) continue;
      for (const result of user.results) {
        if (homes.has(result) || result.definition !== user) yield `${user.op} does not own its result`;
        homes.set(result, block);
      }
      if (user.op !== "call") continue;
      const { params, results, name } = user.callee;
      if (params.length !== user.args.length || results.length !== user.results.length) yield `a wrong call of ${name}`;
    }
    const { exit } = block;
    if (exit.op === "return" && exit.args.length !== routine.results.length) yield "a wrong number of results";
    for (const next of successors(block)) {
      if (next.params.length !== (exit.op === "jump" ? exit.args.length : 0))
        yield `wrong arguments for block${next.index}`;
      if (exit.op === "branch" && next.predecessors.length > 1) yield `a branch shares block${next.index}`;
      if (next.index <= block.index && !dominates(next, block)) yield `a loop is entered beside block${next.index}`;
    }
  }
}

/** Throws if the IR breaks its own rules. */
export function verifyProgram(program: Program, after: string): void {
  for (const routine of routinesOf(program)) {
    for (const fault of faultsOf(routine)) throw new Error(`after ${after}, in ${routine.name}: ${fault}`);
  }
}
