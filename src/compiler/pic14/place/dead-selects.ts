// A minimum cut gives a bank bit one level at each join, even where the next thing done with it is another select.
import type { Node, Op, Procedure } from "../machine.ts";

/** Drops the selects of one bit that are always followed by another before anything needs the bit. */
export function dropDeadSelects(
  procedures: readonly Procedure[],
  selects: ReadonlySet<Op>,
  needsBit: (op: Op) => boolean,
): void {
  if (selects.size === 0) return;
  const indifferent = new Set<Procedure | undefined>();
  const isUse = (op: Op) => (op.callee ? !indifferent.has(op.callee) : op.op === "return" || needsBit(op));
  for (const procedure of procedures) {
    const needing = new Set<Node>();
    const dead = new Set<Op>();
    const needsAtStart = ({ code, next }: Node) => {
      let isNeeded = next.some((node) => needing.has(node));
      for (let at = code.length - 1; at >= 0; at--) {
        const op = code[at];
        const isSelect = op.bit !== undefined && selects.has(op);
        if (isSelect) dead[isNeeded ? "delete" : "add"](op);
        isNeeded = !isSelect && ((isNeeded && !op.callee) || isUse(op));
      }
      return isNeeded;
    };
    for (let size = -1; size < needing.size; ) {
      size = needing.size;
      for (const node of procedure.nodes.toReversed()) if (needsAtStart(node)) needing.add(node);
    }
    for (const node of dead.size > 0 ? procedure.nodes : []) node.code = node.code.filter((op) => !dead.has(op));
    if (!needing.has(procedure.nodes[0])) indifferent.add(procedure);
  }
}
