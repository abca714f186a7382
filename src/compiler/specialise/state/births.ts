// There is no heap: each place that makes an object or a list has storage for one. In a loop it uses that again.

import { type Context, fieldOf, newCell } from "./context.ts";
import {
  type Born,
  type Cell,
  type Entry,
  type EntryOf,
  holds,
  type Instance,
  itemsOf,
  type ListObject,
  NONE,
  optionsOf,
  reference,
  typeName,
  withArticle,
  withItems,
} from "./entries.ts";
import { identity } from "./shapes.ts";

/** How many objects from earlier passes of a loop can stay in use. */
const MOST_GENERATIONS = 3;
const EARLIER = "'";

/** The key of the next thing that the current operation makes. */
export function nextKey(cx: Context, kind: string, where = cx.here): string {
  const [{ counts }, place] = [cx, `${where} ${kind}`];
  const count = counts.get(place) ?? 0;
  counts.set(place, count + 1);
  cx.onUndo(() => counts.set(place, count));
  return `${place} ${count}`;
}

export const sizeKey = (list: ListObject) => `${list.key} size`;

export const refersTo = (object: Born) => (entry: Entry) => "object" in entry && entry.object === object;

export function refuseStale(cx: Context, { key, what }: EntryOf<"stale">): never {
  const { lessons } = cx;
  const first = key.replace(/'+$/, "");
  const generations = key.length - first.length + 1;
  if (key && generations <= MOST_GENERATIONS && generations > (lessons.generations.get(first) ?? 0)) {
    lessons.generations.set(first, generations);
    lessons.mustRestart = true;
  }
  return cx.refuse(
    `${withArticle(what)} from an earlier pass of the loop is still in use when its place in RAM is needed for the next`,
    "there is no heap, so make it once, before the loop, and change it there",
  );
}

/** Whether the object is held by way of a list, where nothing can be put in its place. */
function isInList(cx: Context, shape: Entry, object: Born): boolean {
  return holds(shape, (part) => {
    if (part.kind !== "list" || part.object === object || !holds(part, refersTo(object))) return false;
    const lesson = cx.lessons.lists.get(part.object.key);
    if (object.role === "list" && object.type === "buffer" && lesson && !lesson.ownsText) {
      cx.lessons.lists.set(part.object.key, { ...lesson, shape: undefined, ownsText: true });
      cx.lessons.mustRestart = true;
    }
    return true;
  });
}

function redirect(cx: Context, entry: Entry, from: Born, to: Born): Entry {
  if (!holds(entry, refersTo(from))) return entry;
  return cx.dispatch(entry, (option) => {
    if (!refersTo(from)(option))
      return withItems(
        option,
        itemsOf(option).map((item) => redirect(cx, item, from, to)),
      );
    return option.kind === "view" && to.role === "list" ? { ...option, object: to } : reference(to);
  });
}

/** Copies the object to the storage for the generation before it. */
function makeTwin(cx: Context, object: Born, copyList: CopyList): Born {
  const key = object.key + EARLIER;
  const twin =
    cx.lessons.objects.get(key) ??
    (object.role === "list" ? { ...object, key, ram: undefined } : { ...object, key, cells: new Map() });
  bear(cx, twin, [], copyList);
  if (object.role === "list" && twin.role === "list") copyList(object, twin);
  if (object.role !== "list" && twin.role !== "list") {
    twin.classes = object.classes;
    for (const [name, cell] of object.cells) {
      fieldOf(twin, name).declared = cell.declared;
      if (cx.state.has(cell)) cx.store(fieldOf(twin, name), cx.load(cell));
    }
  }
  return twin;
}

export type CopyList = (from: ListObject, to: ListObject) => void;

/** Moves whatever still refers to the object's last life out of the way. Gives `kept` as it is after that. */
function retire(cx: Context, object: Born, kept: readonly Entry[], copyList: CopyList): readonly Entry[] {
  const first = object.key.replace(/'+$/, "");
  const hasTwin = (cx.lessons.generations.get(first) ?? 0) > object.key.length - first.length;
  const what = object.role === "variables" ? "closure" : typeName(reference(object)).replace("buffer", "string");
  const twin = hasTwin ? makeTwin(cx, object, copyList) : undefined;
  const refers = (entry: Entry) => entry.kind !== "int" && holds(entry, refersTo(object));
  const staleFor = (shape: Entry): EntryOf<"stale"> | undefined =>
    isInList(cx, shape, object)
      ? { kind: "stale", key: "", what }
      : twin
        ? undefined
        : { kind: "stale", key: object.key, what };
  const moved = (entry: Entry) => {
    const stale = refers(entry) && staleFor(entry);
    return stale ? refuseStale(cx, stale) : twin ? redirect(cx, entry, object, twin) : entry;
  };
  for (const [cell, shape] of [...cx.state]) {
    if (cell.owner === object || !refers(shape)) continue;
    const stale = staleFor(shape);
    if (stale) cx.state.set(cell, stale);
    else cx.store(cell, moved(cx.load(cell)));
  }
  for (const { stack } of cx.frames) stack.splice(0, stack.length, ...stack.map(moved));
  return kept.map(moved);
}

/** Starts the object's life. `contents` are what is about to be put in it, and are given back ready for that. */
export function bear(cx: Context, object: Born, contents: readonly Entry[], copyList: CopyList): readonly Entry[] {
  const { born, usedKeys } = cx;
  const mark = born.get(object) ?? { ...newCell("#born", `${object.key} born`, false), owner: object };
  const kept = cx.state.has(mark) ? retire(cx, object, contents, copyList) : contents;
  if (cx.isTrial && !usedKeys.has(object.key)) cx.onUndo(() => usedKeys.delete(object.key));
  usedKeys.add(object.key);
  cx.lessons.objects.set(object.key, object);
  born.set(object, mark);
  for (const cell of object.role === "list" ? [] : object.cells.values()) {
    cx.state.delete(cell);
    cell.fixed = undefined;
  }
  cx.state.set(mark, NONE);
  return kept;
}

type Design = Pick<Instance, "role" | "name" | "body"> & { readonly classes?: readonly Instance[] };

/** Makes an object with no fields. The entries that are on their way into it are given back too. */
export function createInstance(
  cx: Context,
  design: Design,
  contents: readonly Entry[] = [],
  where?: string,
): [Instance, readonly Entry[]] {
  const { classes = [], body, role } = design;
  const key = nextKey(cx, `${role} ${identity(body?.code ?? classes[0] ?? cx.lessons)}`, where);
  const earlier = cx.lessons.objects.get(key);
  const instance: Instance =
    earlier && earlier.role !== "list" ? earlier : { ...design, key, classes, cells: new Map() };
  return [instance, bear(cx, instance, contents, () => undefined)];
}

/** Gives a list the name of the first variable that holds it. */
export function nameList(list: ListObject, name: string): void {
  if (list.name !== undefined || name.includes("#")) return;
  list.name = name;
  for (const memory of list.ram?.memories.values() ?? []) memory.name = memory.name.replace(list.type, () => name);
}

/** What is in the variable, which may be UNBOUND. */
export function loadFresh(cx: Context, cell: Cell): Entry {
  for (const option of optionsOf(cx.shapeIn(cx.state, cell))) if (option.kind === "stale") refuseStale(cx, option);
  return cx.load(cell);
}
