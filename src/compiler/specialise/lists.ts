// Lists and buffers. One that is never changed at run time stays known, and goes to flash if it is indexed.
import { type Memory, type Operand, UNDEFINED, Value } from "../ir/ir.ts";
import type { Context } from "./context.ts";
import { convert } from "./declared.ts";
import {
  type Columns,
  computed,
  type Entry,
  group,
  holds,
  int,
  isGroup,
  isKnown,
  knownInt,
  type ListObject,
  optionsOf,
  typeName,
} from "./entries.ts";
import { FORGET, generalise, identity, join, NUMBER_PATH } from "./shapes.ts";

/** Far more items than the chip's flash could hold as a table. */
export const LONGEST_SEQUENCE = 65_536;
/** Up to this many first values are stored one by one; more are copied from flash. */
const LONGEST_UNROLLED_START = 10;

export function checkLength(cx: Context, length: bigint | number): number {
  if (length > LONGEST_SEQUENCE)
    cx.refuse(
      `a sequence of ${length} items is too long`,
      `the limit is ${LONGEST_SEQUENCE}, and the chip holds far fewer`,
    );
  return Math.max(Number(length), 0);
}

export function memoryOf(list: ListObject, ram: Columns, path: string): Memory {
  let memory = ram.memories.get(path);
  if (!memory) {
    const name = `${list.name ?? list.type}${path === NUMBER_PATH ? "" : `.${ram.memories.size}`}`;
    memory = { name, length: list.length, content: new Value(), origin: list.site.origin };
    ram.memories.set(path, memory);
  }
  return memory;
}

/** Gives a list the name of the first variable that holds it. */
export function nameList(list: ListObject, name: string): void {
  if (list.name !== undefined || name.includes("#")) return;
  list.name = name;
  for (const memory of list.ram?.memories.values() ?? []) memory.name = memory.name.replace(list.type, () => name);
}

function asItem(cx: Context, list: Pick<ListObject, "type" | "site">, given: Entry): Entry {
  if (list.type === "list") return convert(cx, given, cx.lessons.itemTypes.get(list.site));
  return cx.dispatch(given, (entry) => {
    if (entry.kind !== "int") return cx.refuseType(`a ${list.type} holds integers, not a ${typeName(entry)}`);
    cx.failOutside(entry.value, 0n, 256n, "byteRange");
    return int(cx.isChecking ? entry.value : cx.arithmetic("and", entry.value, 255n));
  });
}

/** Learns that the site's lists live in RAM and hold these items too. */
function learnItems(cx: Context, list: ListObject, items: readonly Entry[]): Entry {
  const { lessons } = cx;
  const earlier = lessons.itemShapes.get(list.site);
  const shapes = [...new Set(items)].map((item) => generalise(cx.leaves.shapeOf(item), FORGET.numbers));
  const shape = (earlier ? [earlier, ...shapes] : shapes).reduce(join);
  if (shape === earlier) return shape;
  if (holds(shape, (part) => ["list", "row", "module", "function"].includes(part.kind))) {
    cx.refuse(
      `a list that changes at run time cannot hold a ${typeName(shape)}`,
      "keep integers or strings in it, or change the inner lists item by item",
    );
  }
  lessons.itemShapes.set(list.site, shape);
  if (cx.usedSites.has(list.site)) lessons.mustRestart = true;
  return shape;
}

function storeInRam(cx: Context, list: ListObject, ram: Columns, index: Operand, item: Entry): void {
  for (const [path, leaf] of cx.leaves.of(item, ram.shape)) {
    cx.emit({ op: "storeItem", memory: memoryOf(list, ram, path), offset: 0 }, [index, leaf]);
  }
}

function startInRam(cx: Context, list: ListObject, ram: Columns, items: readonly Entry[]): void {
  const leaves = items.map((item) => cx.leaves.of(item, ram.shape));
  const paths = cx.leaves.pathsOf(ram.shape);
  const isUniform =
    items.length > 2 && paths.every((path) => leaves.every((item) => item.get(path) === leaves[0].get(path)));
  for (const path of paths) {
    const memory = memoryOf(list, ram, path);
    if (isUniform) cx.emit({ op: "fill", memory }, [leaves[0].get(path) ?? UNDEFINED]);
    else cx.emit({ op: "create", memory }, []);
  }
  if (isUniform) return;
  if (items.length > LONGEST_UNROLLED_START && items.every(isKnown)) {
    cx.callRuntime("builtins.copy_items", [{ kind: "list", object: list }, group("tuple", items)]);
  } else {
    for (const [index, item] of items.entries()) storeInRam(cx, list, ram, BigInt(index), item);
  }
}

/** A site that runs again reuses its storage, so whatever still refers to its last list must not be used. */
function retire(cx: Context, list: ListObject): void {
  const refersToIt = (entry: Entry) => holds(entry, (part) => part.kind === "list" && part.object === list);
  for (const [cell, shape] of cx.state) if (refersToIt(shape)) cx.state.set(cell, { kind: "stale" });
  for (const frame of cx.frames) if (frame.stack.some(refersToIt)) refuseStale(cx);
}

export function refuseStale(cx: Context): never {
  return cx.refuse(
    "a list from an earlier pass of the loop is still in use when its place in RAM is needed for the next",
    "make the lists once, before the loop, and copy items between them",
  );
}

export function createList(cx: Context, type: ListObject["type"], given: readonly Entry[]): Entry {
  const { site, nursery } = cx;
  checkLength(cx, given.length);
  const converted = new Map([...new Set(given)].map((item) => [item, computed(asItem(cx, { type, site }, item))]));
  const items = given.map((item) => converted.get(item) ?? item);
  const count = nursery.counts.get(site) ?? 0;
  const key = `${identity(site)}.${count}`;
  nursery.counts.set(site, count + 1);
  cx.onUndo(() => nursery.counts.set(site, count));

  const earlier = nursery.lists.get(key);
  const isSame = earlier?.type === type && earlier.length === items.length;
  const list: ListObject = isSame
    ? earlier
    : { type, site, length: items.length, items, epoch: cx.epoch, isFrozen: false };
  const needsRam = items.length > 0 && (cx.lessons.itemShapes.has(site) || !items.every(isKnown));
  if (needsRam) cx.open();
  if (earlier) retire(cx, earlier);
  if (earlier && items.some((item) => holds(item, (part) => part.kind === "list" && part.object === earlier)))
    refuseStale(cx);
  // A loop that is walked again must find the same object, but a trial leaves none behind.
  if (cx.isTrial && !earlier) cx.onUndo(() => nursery.lists.delete(key));
  nursery.lists.set(key, list);
  Object.assign(list, { items: needsRam ? [] : items, epoch: cx.epoch, isFrozen: false });
  if (needsRam) {
    const shape = learnItems(cx, list, items);
    list.ram = { shape, memories: list.ram?.memories ?? new Map() };
    startInRam(cx, list, list.ram, items);
  }
  if (cx.isTrial && !cx.usedSites.has(site)) cx.onUndo(() => cx.usedSites.delete(site));
  cx.usedSites.add(site);
  return { kind: "list", object: list };
}

/** The contents of a list that is not in RAM. Reading them in another epoch fixes them for good. */
export function knownItems(cx: Context, list: ListObject): readonly Entry[] {
  if (list.epoch !== cx.epoch) list.isFrozen = true;
  return list.items;
}

export function loadFromRam(cx: Context, list: ListObject, ram: Columns, index: Operand): Entry {
  return cx.leaves.map(ram.shape, (path) =>
    cx.compute({ op: "loadItem", memory: memoryOf(list, ram, path), offset: 0 }, [index]),
  );
}

/** The index is known to be in range. */
export function storeInList(cx: Context, list: ListObject, index: Operand, given: Entry): void {
  if (optionsOf(given).some((option) => option.kind === "line" || isGroup(option, "zip", "enumerate", "reversed"))) {
    cx.refuse(`a list cannot hold a ${typeName(given)} like this one`, "store numbers in it");
  }
  const item = computed(asItem(cx, list, given));
  const at = knownInt(int(index));
  cx.changes++;
  if (!list.ram && !list.isFrozen && list.epoch === cx.epoch && at !== undefined && isKnown(item)) {
    const { items } = list;
    const before = items[Number(at)];
    items[Number(at)] = item;
    cx.onUndo(() => {
      items[Number(at)] = before;
    });
    return;
  }
  storeInRam(cx, list, moveToRam(cx, list, item), index, item);
}

/** Sees that the list is in RAM and can hold the item. If it was not so from its birth, the walk must start again. */
export function moveToRam(cx: Context, list: ListObject, item: Entry): Columns {
  cx.open();
  if (!list.ram || join(list.ram.shape, cx.leaves.shapeOf(item)) !== list.ram.shape) {
    list.ram = { shape: learnItems(cx, list, [...list.items, item]), memories: list.ram?.memories ?? new Map() };
    list.items = [];
    cx.lessons.mustRestart = true;
  }
  return list.ram;
}
