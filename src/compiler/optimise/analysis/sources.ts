// Where values flow together: into block parameters, and into the summaries that stand for a routine's
// parameters and results and for the contents of variables and memories.
import type { Block, Instruction, Routine, Terminator, Value } from "../../ir/ir.ts";

/** One argument that flows into such a value. */
export interface Source {
  readonly user: Instruction | Terminator;
  readonly index: number;
  readonly block: Block;
}

/** The value that an argument flows into, if any. */
export function destinationOf(user: Instruction | Terminator, index: number, routine: Routine): Value | undefined {
  switch (user.op) {
    case "jump":
      return user.target.params[index];
    case "return":
      return routine.results[index];
    case "call":
      return user.callee.params[index];
    case "store":
      return user.variable.content;
    case "fill":
      return user.memory.content;
    case "storeItem":
      return index === 1 ? user.memory.content : undefined;
    default:
      return undefined;
  }
}

/** The summary that a value is read from, if any. */
export function summaryOf(value: Value): Value | undefined {
  const item = value.definition;
  if (item?.op === "call") return item.callee.results[item.results.indexOf(value)];
  return item?.op === "load" ? item.variable.content : item?.op === "loadItem" ? item.memory.content : undefined;
}

export function findSources(routines: readonly Routine[]): Map<Value, Source[]> {
  const sources = new Map<Value, Source[]>();
  for (const routine of routines) {
    for (const block of routine.blocks) {
      for (let at = 0; at <= block.instructions.length; at++) {
        const user = block.instructions[at] ?? block.exit;
        for (let index = 0; index < user.args.length; index++) {
          const destination = destinationOf(user, index, routine);
          if (!destination) continue;
          const known = sources.get(destination);
          if (known) known.push({ user, index, block });
          else sources.set(destination, [{ user, index, block }]);
        }
      }
    }
  }
  return sources;
}
