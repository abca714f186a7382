// Booleans as bits: a byte of which only bit 0 is read is set and cleared in one instruction, and eight share a byte.
import { type Byte, type File, isBitTest, makeOp, type Node, type Op, type Unit } from "../machine.ts";
import { everyOp } from "./coalesce.ts";

/** The handler and the main program each have a view of a byte that they share. */
const ownOf = (byte: Byte) => byte.twin ?? byte;
const bytesIn = (items: readonly (File | number | undefined)[]) =>
  items.filter((item): item is Byte => typeof item === "object" && item.kind === "byte").map(ownOf);

/** A copy that is made only to be tested is not made. */
function testOriginals(unit: Unit, nodes: readonly Node[]): void {
  const counts = new Map<File | undefined, number>();
  for (const { file, from } of everyOp(unit))
    for (const used of [file, from]) counts.set(used, (counts.get(used) ?? 0) + 1);
  for (const { code } of nodes) {
    const [copy, test] = code.slice(-2);
    if (!test || !isBitTest(test) || copy.op !== "move" || copy.file !== test.file || counts.get(test.file) !== 2)
      continue;
    if (test.file?.kind === "byte" && !test.file.isPinned)
      code.splice(-2, 2, makeOp({ ...test, file: copy.from, was: copy.fromWas }, test.origin));
  }
}

const WRITES: readonly Op["op"][] = ["move", "movwf", "clrf", "born"];

function findFlags(unit: Unit): Set<Byte> {
  const [tested, whole] = [new Set<Byte>(), new Set<Byte>()];
  for (const op of everyOp(unit)) {
    // The handler's return lists what it keeps, and reads none of it.
    const listed = op.op === "return" && !op.file ? [] : [...(op.uses ?? []), ...(op.defines ?? [])];
    for (const byte of bytesIn([op.from, ...listed])) whole.add(byte);
    if (op.file?.kind !== "byte") continue;
    const byte = ownOf(op.file);
    if ((byte.isPinned && !byte.isAnchor) || (op.bit !== 0 && !WRITES.includes(op.op))) whole.add(byte);
    else if (isBitTest(op)) tested.add(byte);
  }
  return new Set([...tested].filter((byte) => !whole.has(byte)));
}

/** It relies on lowering, which never uses the Z of a clear, nor the W of a stored constant. */
export function makeFlags(unit: Unit): void {
  const nodes = unit.procedures().flatMap((procedure) => procedure.nodes);
  testOriginals(unit, nodes);
  const flags = findFlags(unit);
  for (const slot of unit.slots) if (slot.kind === "byte" && flags.has(ownOf(slot))) slot.isFlag = true;
  for (const node of nodes) {
    node.code = node.code.map((op, at, code) => {
      if (op.file?.kind !== "byte" || !op.file.isFlag) return op;
      const before: Op | undefined = code[at - 1];
      const stored = op.op === "movwf" && before?.op === "movlw" && !before.array ? before.literal : undefined;
      const level = op.op === "clrf" ? 0 : stored;
      // One that stays is made again too, since its effects have changed.
      return makeOp(typeof level === "number" ? { ...op, op: level & 1 ? "bsf" : "bcf", bit: 0 } : op, op.origin);
    });
  }
}

/** The flags that only bit instructions touch. */
export function packableFlags(unit: Unit): Set<Byte> {
  const flags = new Set(unit.slots.filter((slot): slot is Byte => slot.kind === "byte" && slot.isFlag === true));
  for (const op of everyOp(unit))
    if (op.bit !== 0 && op.op !== "born") for (const byte of bytesIn([op.file])) flags.delete(byte);
  return flags;
}

export function moveToOwnBits(unit: Unit): void {
  for (const { code } of unit.procedures().flatMap(({ nodes }) => nodes)) {
    code.forEach((op, at) => {
      const bit = op.file?.kind === "byte" ? ownOf(op.file).bit : undefined;
      if (bit) code[at] = makeOp({ ...op, bit }, op.origin);
    });
  }
}
