// Gives the two sides of a copy one byte wherever their lives allow, so that `x += y` happens in place.
import { forgetEffects } from "../effects.ts";
import { findConflicts, Liveness } from "../liveness.ts";
import type { Byte, File, Op, Unit } from "../machine.ts";

function everyOp(unit: Unit): Op[] {
  return unit.procedures().flatMap(({ nodes }) => nodes.flatMap(({ code }) => code));
}

export function rewriteOps(unit: Unit, rewrite: (op: Op) => Op | Op[]): void {
  for (const { nodes } of unit.procedures()) for (const node of nodes) node.code = node.code.flatMap(rewrite);
}

/** Numbers the slots that are still in use from the start again. */
export function compactSlots(unit: Unit): void {
  const used = new Set<unknown>();
  for (const { file, from, array, uses = [], defines = [] } of everyOp(unit)) {
    for (const item of [file, from, array, file && "array" in file ? file.array : undefined, ...uses, ...defines])
      used.add(item);
  }
  for (const slot of unit.slots.splice(0)) if (used.has(slot) || slot.isPinned) unit.add(slot);
  forgetEffects();
}

const nameRank = ({ name, isGlobal }: Byte) => (name === undefined ? 0 : isGlobal ? 3 : name.includes(".") ? 1 : 2);

function coalesceOnce(unit: Unit): boolean {
  const liveness = new Liveness(unit);
  const conflicts = findConflicts(unit, liveness);
  const named = new Set<unknown>(everyOp(unit).flatMap(({ uses = [], defines = [] }) => [...uses, ...defines]));
  const isFree = (file: File | undefined): file is Byte => file?.kind === "byte" && !file.isPinned && !named.has(file);
  const moves = liveness.procedures.flatMap(({ nodes }) =>
    nodes.flatMap(({ code, weight }) => code.filter(({ op }) => op === "move").map((op) => ({ op, weight }))),
  );
  const groups = new Map<File | undefined, Byte[]>();
  const clash = (a: Byte[], b: Byte[]) => b.some(({ slot }) => conflicts[a[0].slot].has(slot));
  for (const { op } of moves.sort((a, b) => b.weight - a.weight)) {
    if (!isFree(op.file) || !isFree(op.from)) continue;
    const [a, b] = [op.file, op.from].map((byte) => groups.get(byte) ?? [byte]).sort((x, y) => y.length - x.length);
    if (a[0] === b[0] || clash(a, b) || clash(b, a)) continue;
    conflicts[a[0].slot].addAll(conflicts[b[0].slot]);
    if (nameRank(b[0]) > nameRank(a[0]))
      Object.assign(a[0], { name: b[0].name, part: b[0].part, isGlobal: b[0].isGlobal });
    for (const byte of b) a.push(byte);
    for (const byte of [a[0], ...b]) groups.set(byte, a);
  }
  rewriteOps(unit, (op) => {
    if (!groups.has(op.file) && !groups.has(op.from)) return op;
    const [file, from] = [op.file, op.from].map((byte) => groups.get(byte)?.[0] ?? byte);
    return op.op === "move" && file === from ? [] : { ...op, file, from };
  });
  compactSlots(unit);
  return groups.size > 0;
}

const MOST_ROUNDS = 3;

export function coalesce(unit: Unit): void {
  // Copies that have gone no longer make their neighbours conflict, so a second look finds more.
  for (let round = 0; round < MOST_ROUNDS && coalesceOnce(unit); round++);
}

export function expandMoves(unit: Unit): void {
  rewriteOps(unit, (op) => {
    const { file, from, origin } = op;
    return op.op === "move"
      ? [
          { op: "movf", file: from, toW: true, origin },
          { op: "movwf", file, origin },
        ]
      : op;
  });
}

export function expandPointers(unit: Unit): void {
  rewriteOps(unit, (op) => {
    const { from, array, literal, origin } = op;
    if (op.op !== "point") return op;
    const start: Op[] = from ? [{ op: "movf", file: from, toW: true, origin }] : [];
    return [
      ...start,
      { op: from ? "addlw" : "movlw", array, literal, origin },
      { op: "movwf", file: unit.fsr, origin },
    ];
  });
}
