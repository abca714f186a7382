// Which bytes, and which of W, C, Z and FSR, hold something that will be used. Calls are seen through.
import { postorder } from "../ir/graph.ts";
import { effectsOf } from "./effects.ts";
import { calleesOf, FIRST_SLOT, lastOf, type Node, type Op, orderNodes, type Procedure, type Unit } from "./machine.ts";
import { SlotSet } from "./slot-set.ts";

interface Summary {
  /** What it may read before writing, and what it may leave as it was. */
  readonly reads: SlotSet;
  readonly keeps: SlotSet;
  /** What it may write. */
  readonly writes: SlotSet;
  /** What any caller uses after it returns. */
  readonly wanted: SlotSet;
}

export class Liveness {
  readonly procedures: Procedure[];
  readonly size: number;
  private readonly summaries = new Map<Procedure, Summary>();
  private readonly ends = new Map<Node, SlotSet>();

  constructor(unit: Unit) {
    this.size = FIRST_SLOT + unit.slots.length;
    // Ordering drops the blocks that cannot be reached, and their calls with them.
    this.procedures = postorder(unit.roots, (procedure) => {
      orderNodes(procedure);
      return calleesOf(procedure);
    });
    const everything = new SlotSet(this.size);
    everything.words.fill(-1);
    for (const procedure of this.procedures) {
      const [writes, wanted] = [new SlotSet(this.size), new SlotSet(this.size)];
      for (const { code } of procedure.nodes) for (const op of code) this.addWrites(writes, op);
      const isMain = procedure === unit.main;
      const [reads, keeps] = isMain
        ? [wanted, wanted]
        : [this.solve(procedure, wanted), this.solve(procedure, everything)];
      this.summaries.set(procedure, { reads, keeps, writes, wanted });
    }
    for (const procedure of this.procedures.toReversed()) this.solve(procedure, this.summaryOf(procedure).wanted, true);
  }

  private summaryOf(procedure: Procedure): Summary {
    return this.summaries.get(procedure) as Summary;
  }

  /** Adds all that the instruction may write, through calls too. */
  addWrites(set: SlotSet, op: Op): void {
    const { defines, changes } = effectsOf(op);
    for (let i = 0; i < defines.length; i++) set.add(defines[i]);
    if (changes !== undefined) set.add(changes);
    if (op.callee) set.addAll(this.summaryOf(op.callee).writes);
  }

  readBy(procedure: Procedure): SlotSet {
    return this.summaryOf(procedure).reads;
  }

  writtenBy(procedure: Procedure): SlotSet {
    return this.summaryOf(procedure).writes;
  }

  /** Turns what is live after the instruction into what is live before it. */
  stepBack(live: SlotSet, op: Op): void {
    const { uses, defines } = effectsOf(op);
    if (op.callee) {
      const { reads, keeps } = this.summaryOf(op.callee);
      live.keepOnly(keeps);
      live.addAll(reads);
    }
    for (let i = 0; i < defines.length; i++) live.delete(defines[i]);
    for (let i = 0; i < uses.length; i++) live.add(uses[i]);
  }

  /** A fresh copy of what is live at the end of the block. */
  atEnd(node: Node): SlotSet {
    return (this.ends.get(node) as SlotSet).copy();
  }

  atStart(node: Node): SlotSet {
    const live = this.atEnd(node);
    for (let at = node.code.length - 1; at >= 0; at--) this.stepBack(live, node.code[at]);
    return live;
  }

  /** Gives what is live at the entry. The final solution also tells each callee what is wanted of it. */
  private solve({ nodes }: Procedure, atReturn: SlotSet, isFinal = false): SlotSet {
    const ends = nodes.map((node) => (lastOf(node)?.op === "return" ? atReturn.copy() : new SlotSet(this.size)));
    const isStale = new Uint8Array(nodes.length).fill(1);
    const live = new SlotSet(this.size);
    let entry = live;
    for (let index = nodes.length - 1; index >= 0; index--) {
      if (!isStale[index]) continue;
      isStale[index] = 0;
      const { code, previous } = nodes[index];
      live.become(ends[index]);
      for (let at = code.length - 1; at >= 0; at--) {
        const op = code[at];
        if (isFinal && op.callee) this.summaryOf(op.callee).wanted.addAll(live);
        this.stepBack(live, op);
      }
      if (index === 0) entry = live.copy();
      let resume = index;
      for (const before of previous) {
        if (!ends[before.index].addAll(live)) continue;
        isStale[before.index] = 1;
        resume = Math.max(resume, before.index + 1);
      }
      index = resume;
    }
    if (isFinal) for (const node of nodes) this.ends.set(node, ends[node.index]);
    return entry;
  }
}

/** For each slot, those that are live where it is written. Two slots conflict if either has the other. */
export function findConflicts(liveness: Liveness): SlotSet[] {
  const conflicts = Array.from({ length: liveness.size }, () => new SlotSet(liveness.size));
  for (const { nodes } of liveness.procedures) {
    for (const node of nodes) {
      const live = liveness.atEnd(node);
      for (const op of node.code.toReversed()) {
        const copied =
          op.op === "move" && op.from?.kind === "byte" && live.has(op.from.slot) ? op.from.slot : undefined;
        // A copy does not conflict with its source: they hold the same value.
        if (copied !== undefined) live.delete(copied);
        const { defines, changes } = effectsOf(op);
        for (const slot of defines) if (slot >= FIRST_SLOT) conflicts[slot].addAll(live);
        // A buffer that is only ever added to has no birth.
        if (changes !== undefined && changes >= FIRST_SLOT) conflicts[changes].addAll(live);
        liveness.stepBack(live, op);
      }
    }
  }
  return conflicts;
}
