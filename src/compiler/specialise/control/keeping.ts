// What is right only if it is used once and at once is turned into something else when it is kept.
import type { Context } from "../state/context.ts";
import { type Entry, holds, isGroup, optionsOf } from "../state/entries.ts";
import { FIELD } from "../text/text.ts";
import { iteratorOf } from "./cursors.ts";

export const isLazy = (entry: Entry) => isGroup(entry, "enumerate", "zip", "reversed");
const showsList = (entry: Entry) =>
  isGroup(entry, "rope") &&
  holds(entry, (part) => isGroup(part, "field") && part.detail?.startsWith(FIELD.list) === true);

export function keepable(cx: Context, entry: Entry): Entry {
  if (!optionsOf(entry).some((option) => isLazy(option) || showsList(option))) return entry;
  return cx.dispatch(entry, (option) =>
    isLazy(option) ? iteratorOf(cx, option) : showsList(option) ? cx.solid(option) : option,
  );
}
