// Parameters that are always a fraction of another, as `mean` is in a loop of `total += x - mean; mean = total >> 4`.
import {
  type Block,
  type Instruction,
  instruction,
  isConstant,
  type Operand,
  type Routine,
  type Value,
} from "../../ir/ir.ts";
import { fold } from "../../ir/operators.ts";
import { ANY, exactly } from "../../ir/range.ts";

export type Quotient = Instruction & { op: "shr" | "div" };

/** The division by a positive constant that gives the value, if there is one. */
export function quotientOf(value: Value): Quotient | undefined {
  const item = value.definition;
  if ((item?.op !== "shr" && item?.op !== "div") || item.results[0] !== value) return undefined;
  return isConstant(item.args[1]) && item.args[1] > 0n ? (item as Quotient) : undefined;
}

/** For each such parameter, an instruction that would compute it. These are no part of the routine. */
export function findQuotients(routine: Routine): Map<Value, Quotient> {
  const found = new Map<Value, Quotient>();
  const homes = new Map<Value, Block>();
  const divisionOf = (operand: Operand) =>
    isConstant(operand) ? undefined : operand.definition ? quotientOf(operand) : found.get(operand);
  for (const { exit } of routine.blocks) {
    if (exit.op !== "jump" || exit.args.length < 2) continue;
    const { params } = exit.target;
    exit.args.forEach((arg, index) => {
      const item = divisionOf(arg);
      const whole = item && params[exit.args.indexOf(item.args[0])];
      if (!item || !whole || found.has(params[index])) return;
      const guess = instruction({ op: item.op }, [whole, item.args[1]], [], item.origin);
      guess.seen = [ANY, exactly(item.args[1] as bigint)];
      found.set(params[index], guess);
      homes.set(params[index], exit.target);
    });
  }

  function holds([param, { op, args }]: [Value, Quotient]): boolean {
    const { params, predecessors } = homes.get(param) as Block;
    return predecessors.every(({ exit }) => {
      const [part, whole] = [exit.args[params.indexOf(param)], exit.args[params.indexOf(args[0] as Value)]];
      if (isConstant(whole)) return part === fold(op, whole, args[1] as bigint);
      const item = divisionOf(part);
      return item?.op === op && item.args[0] === whole && item.args[1] === args[1];
    });
  }
  // Guesses lean on each other around loops, so what is left when none fails holds by induction.
  for (let size = 0; size !== found.size; ) {
    size = found.size;
    for (const entry of found) if (!holds(entry)) found.delete(entry[0]);
  }
  return found;
}
