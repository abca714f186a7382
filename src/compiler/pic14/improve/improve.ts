// The passes over PIC instructions, before they have addresses.
import { Liveness } from "../liveness.ts";
import type { Procedure, Unit } from "../machine.ts";
import { flattenDiamonds, improveBranches, shareAroundCalls, straighten } from "./branches.ts";
import { coalesce, compactSlots, expandMoves, expandPointers } from "./coalesce.ts";
import { peephole } from "./peephole.ts";
import { track } from "./track.ts";

type Pass = (unit: Unit) => boolean;

function withLiveness(run: (procedure: Procedure, liveness: Liveness, unit: Unit) => boolean): Pass {
  return (unit) => {
    const liveness = new Liveness(unit);
    return liveness.procedures.filter((procedure) => run(procedure, liveness, unit)).length > 0;
  };
}

/** These are repeated, since each makes work for the others. */
const PASSES: Readonly<Record<string, Pass>> = {
  track: withLiveness((procedure, liveness, unit) => track(unit, procedure, liveness)),
  peephole: withLiveness(peephole),
  branches: (unit) => unit.procedures().filter((procedure) => improveBranches(unit, procedure)).length > 0,
  "share-around-calls": shareAroundCalls,
};

const ROUNDS_WITH_POINTERS = 1;
const MOST_ROUNDS = 4;

export function improve(unit: Unit, skipped: readonly string[]): void {
  const passes = Object.entries(PASSES).filter(([name]) => !skipped.includes(name));
  for (const procedure of unit.procedures()) straighten(procedure);
  if (!skipped.includes("coalesce")) coalesce(unit);
  expandMoves(unit);
  for (let round = 0, changed = true; round < MOST_ROUNDS && (changed || round <= ROUNDS_WITH_POINTERS); round++) {
    if (round === ROUNDS_WITH_POINTERS) expandPointers(unit);
    if (round === 1) compactSlots(unit);
    changed = passes.filter(([, run]) => run(unit)).length > 0;
  }
  for (const procedure of unit.procedures()) flattenDiamonds(unit, procedure);
  compactSlots(unit);
}
