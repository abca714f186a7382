import { didYouMean } from "../../../diagnostics/suggest.ts";
import type { Passing } from "../../stackcode/operations.ts";
import { convert, declaredBy } from "../names/declared.ts";
import { createList } from "../sequences/lists.ts";
import { allItems } from "../sequences/sequences.ts";
import { getItem } from "../sequences/subscripts.ts";
import type { Context } from "../state/context.ts";
import {
  type Arguments,
  type Entry,
  type FunctionEntry,
  group,
  isGroup,
  isKnown,
  NONE,
  str,
} from "../state/entries.ts";

import { keepAll } from "./passing.ts";

/** The value of each of the function's parameters, as its declared type holds it. */
export function bindArguments(
  cx: Context,
  { code, module, items }: FunctionEntry,
  { positional, keywords }: Arguments,
): Entry[] {
  const { name, parameters } = code;
  const form = `${name}(${parameters.map((parameter) => parameter.name).join(", ")})`;
  const usage = module.library ? `it is ${form}` : `it is defined on line ${code.origin.line} as ${form}`;
  const slots = parameters.filter(({ kind }) => kind === "positional" || kind === "either").length;
  if (positional.length > slots && !parameters.some(({ kind }) => kind === "rest")) {
    cx.refuseType(
      `${name}() takes at most ${slots} positional argument${slots === 1 ? "" : "s"}, but is given ${positional.length}`,
      usage,
    );
  }
  const named = parameters
    .filter(({ kind }) => kind === "either" || kind === "keyword")
    .map((parameter) => parameter.name);
  const names = [...keywords.keys()];
  const others = names.filter((keyword) => !named.includes(keyword));
  const takesOthers = parameters.some(({ kind }) => kind === "keywords");
  if (others.length > 0 && !takesOthers)
    cx.refuseType(`${name}() has no keyword argument '${others[0]}'`, didYouMean(others[0], named) ?? usage);

  const passed = [...positional, ...keywords.values()];
  const kept = module.library ? passed : keepAll(cx, passed);
  const positionOf = (keyword: string) => positional.length + names.indexOf(keyword);
  const gatherOthers = () =>
    cx.callRuntime("types/dict.from_lists", [
      group(
        "tuple",
        others.map((keyword) => str(keyword)),
      ),
      group(
        "tuple",
        others.map((keyword) => kept[positionOf(keyword)]),
      ),
    ]);
  const [rest, values] = takesOthers ? cx.holding(kept, gatherOthers) : [NONE, kept];

  const defaults = [...items];
  return parameters.map((parameter, index) => {
    if (parameter.kind === "rest") return group("tuple", values.slice(slots, positional.length));
    if (parameter.kind === "keywords") return rest;
    const usual = parameter.hasDefault ? defaults.shift() : undefined;
    const byPosition = index < Math.min(slots, positional.length) ? values[index] : undefined;
    const byKeyword =
      parameter.kind !== "positional" && keywords.has(parameter.name) ? values[positionOf(parameter.name)] : undefined;
    if (byPosition && byKeyword) cx.refuseType(`${name}() is given the argument '${parameter.name}' twice`, usage);
    const entry =
      byPosition ?? byKeyword ?? usual ?? cx.refuseType(`${name}() is missing the argument '${parameter.name}'`, usage);
    return convert(cx, entry, declaredBy(cx, code.annotations.get(parameter.name), module));
  });
}

/** Takes the arguments of a call, or the items of a display, from the stack. */
export function gatherArguments(cx: Context, passing: readonly Passing[], takesAnyLength = false): Arguments {
  const { stack } = cx.frame;
  const positional: Entry[] = [];
  const keywords = new Map<string, Entry>();
  const name = (keyword: string, entry: Entry) => {
    if (keywords.has(keyword)) cx.refuseType(`the argument '${keyword}' is given twice`);
    keywords.set(keyword, entry);
  };
  for (const [index, entry] of stack.splice(stack.length - passing.length).entries()) {
    const how = passing[index];
    if (how === "plain") positional.push(entry);
    else if (how === "spread" && takesAnyLength && !isGroup(entry, "tuple")) positional.push(group("spread", [entry]));
    else if (how === "spread") for (const item of allItems(cx, entry)) positional.push(item);
    else if (how !== "keywords") name(how.keyword, entry);
    else {
      for (const key of allItems(cx, cx.invoke(cx.attribute(entry, "keys"))))
        name(
          key.kind === "str"
            ? key.value
            : cx.refuse("the keys after ** must be strings that are known at compile time"),
          getItem(cx, entry, key),
        );
    }
  }
  return { positional, keywords };
}

/** A dict of keys and values in turn. It is a class of the runtime library. */
export function createDict(cx: Context, items: readonly Entry[]): Entry {
  const [keys, values] = [0, 1].map((side) => items.filter((_, index) => index % 2 === side));
  const isPlain = (key: Entry) => key.kind === "str" || (key.kind === "int" && isKnown(key));
  const distinct = new Set(keys.map((key) => (key.kind === "int" ? key.value : key.kind === "str" && key.value)));
  if (!keys.every(isPlain) || distinct.size < keys.length)
    return cx.callRuntime("types/dict.dict", [
      group(
        "tuple",
        keys.map((key, index) => group("tuple", [key, values[index]])),
      ),
    ]);
  return cx.callRuntime("types/dict.from_lists", [createList(cx, "list", keys), createList(cx, "list", values)]);
}
