// The methods of built-in types. Each takes its object as its first argument.
import { didYouMean } from "../../diagnostics/suggest.ts";
import { type Builtin, builtin, callBuiltin, MANY } from "./builtins.ts";
import { eepromDefault } from "./chip-functions.ts";
import type { Context } from "./context.ts";
import { type Arguments, type Entry, group, int, str, typeName } from "./entries.ts";
import { allItems, sequenceLike } from "./sequences.ts";
import { concatenate, formatFields } from "./text.ts";

const inLibrary = (name: string, count: number) => builtin(count, count, (cx, args) => cx.callRuntime(name, [...args]));

function knownText(cx: Context, entry: Entry): string {
  return entry.kind === "str"
    ? entry.value
    : cx.refuse(
        "this method works only on a string that is known at compile time",
        "work with ord() of its characters",
      );
}

const ofText = (change: (text: string) => string) => builtin(1, 1, (cx, [text]) => str(change(knownText(cx, text))));

const SEARCHES = { count: inLibrary("builtins.count_of", 2), index: inLibrary("builtins.index_of", 2) };
const MUTABLE = {
  ...SEARCHES,
  copy: builtin(1, 1, (cx, [list]) => sequenceLike(cx, list, allItems(cx, list))),
  reverse: inLibrary("builtins.reverse_items", 1),
};
const INTEGER = {
  bit_length: builtin(1, 1, (cx, [number]) =>
    cx.callRuntime("numbers.bit_length", [number.kind === "int" ? int(number.value) : number]),
  ),
};

const METHODS: Readonly<Record<string, Readonly<Record<string, Builtin>>>> = {
  list: MUTABLE,
  bytearray: MUTABLE,
  bytes: SEARCHES,
  eeprom: { ...SEARCHES, default: builtin(3, 3, eepromDefault) },
  tuple: SEARCHES,
  int: INTEGER,
  bool: INTEGER,
  str: {
    join: builtin(2, 2, (cx, [separator, pieces]) => {
      const items = allItems(cx, pieces);
      if (items.some((item) => !/^str( or str)*$/.test(typeName(item)))) cx.refuseType("join() takes only strings");
      return concatenate(
        cx,
        items.flatMap((item, index) => (index > 0 ? [separator, item] : [item])),
      );
    }),
    lower: ofText((text) => text.toLowerCase()),
    upper: ofText((text) => text.toUpperCase()),
    // int() ignores the same white space.
    strip: builtin(1, 1, (cx, [text]) =>
      text.kind === "line" ? text : str(knownText(cx, text).replace(/^[ \t\n\r]+|[ \t\n\r]+$/g, "")),
    ),
    format: {
      ...builtin(1, MANY, (cx, [template, ...values], keywords) =>
        formatFields(cx, knownText(cx, template), values, keywords),
      ),
      keywords: "any",
    },
  },
};

const methodsOf = (object: Entry) => METHODS[object.kind === "eeprom" ? object.kind : typeName(object)] ?? {};

const RESIZING = ["append", "extend", "insert", "pop", "remove", "clear"];

export function methodOf(cx: Context, object: Entry, name: string): Entry {
  const type = typeName(object);
  const methods = methodsOf(object);
  if (Object.hasOwn(methods, name)) return group("method", [object], name);
  if (object.kind === "list" && RESIZING.includes(name)) {
    cx.refuse(
      `${name}() would change the length of the ${type}, which is fixed`,
      "make it at its full length, as in [0] * 8, and keep a count of the items in use",
    );
  }
  const others = Object.keys(methods);
  return cx.refuseType(
    `'${name}' is not supported on a ${type}`,
    didYouMean(name, others) ?? (others.length > 0 ? `it has ${others.join(", ")}` : undefined),
  );
}

export function callMethod(cx: Context, object: Entry, name: string, { positional, keywords }: Arguments): Entry {
  return callBuiltin(cx, name, methodsOf(object)[name], { positional: [object, ...positional], keywords });
}
