// Python's built-in functions, picpy's own, and the methods of built-in types.

import { FAULTS, type Fault } from "../../wire/faults.ts";
import { isConstant } from "../ir/ir.ts";
import { binary, truth } from "./arithmetic.ts";
import { compare } from "./comparisons.ts";
import type { Context } from "./context.ts";
import {
  type Arguments,
  bool,
  type Entry,
  group,
  int,
  isFloat,
  isGroup,
  isNumber,
  isText,
  NONE,
  optionsOf,
  str,
  typeName,
} from "./entries.ts";
import { floatUnary, roundNumber, toFloat, truncate } from "./floats/numbers.ts";
import { checkLength, createList } from "./lists.ts";
import { send, useUart } from "./printing.ts";
import { allItems, asInteger, asKnownInteger, chooseNumber, itemAt, lengthOf, refuseBuiltText } from "./sequences.ts";
import { character, concatenate, format, represent } from "./text.ts";

export interface Builtin {
  /** The fewest and the most positional arguments. */
  readonly takes: readonly [number, number];
  readonly keywords?: readonly string[] | "any";
  run(cx: Context, args: readonly Entry[], keywords: Arguments["keywords"]): Entry;
}

export const MANY = Number.POSITIVE_INFINITY;
export const builtin = (fewest: number, most: number, run: Builtin["run"], ...keywords: string[]): Builtin => ({
  takes: [fewest, most],
  run,
  keywords,
});
/** Takes one argument, and sees each option of a choice by itself. */
const ofOne = (run: (cx: Context, entry: Entry) => Entry) =>
  builtin(1, 1, (cx, [entry]) => cx.dispatch(entry, (option) => run(cx, option)));
const inLibrary = (name: string, fewest = 1, most = fewest) =>
  builtin(fewest, most, (cx, args) => cx.callRuntime(`builtins.${name}`, [...args]));

function print(cx: Context, values: readonly Entry[], keywords: Arguments["keywords"]): Entry {
  const option = (name: string, usual: string) =>
    cx.dispatch(keywords.get(name) ?? NONE, (entry) => {
      if (entry.kind === "none") return str(usual);
      return isText(entry) ? entry : cx.refuseType(`${name} must be a string, not a ${typeName(entry)}`);
    });
  const separator = option("sep", " ");
  const pieces = values.flatMap((value, index) => [index > 0 ? separator : str(""), format(cx, value, "")]);
  const text = concatenate(cx, [...pieces, option("end", "\n")]);
  useUart(cx);
  send(cx, text);
  return NONE;
}

function parseInteger(cx: Context, text: string, base: number): Entry {
  const prefix = { 2: "(?:0b_?)?", 8: "(?:0o_?)?", 16: "(?:0x_?)?" }[base] ?? "";
  const [, sign, digits] =
    new RegExp(`^[ \\t\\n\\r]*([-+]?)${prefix}([0-9a-z]+(?:_[0-9a-z]+)*)[ \\t\\n\\r]*$`, "i").exec(text) ?? [];
  const values = [...(digits ?? "!").replaceAll("_", "")].map((digit) => Number.parseInt(digit, base));
  if (values.some(Number.isNaN)) cx.refuse(`'${text}' is not a number in base ${base}`);
  const value = values.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n);
  return int(sign === "-" ? -value : value);
}

function toInteger(cx: Context, [given = int(0n), base = int(10n)]: readonly Entry[]): Entry {
  const radix = Number(asKnownInteger(cx, base, "the base"));
  return cx.dispatch(given, (entry) => {
    if (entry.kind === "int") return int(entry.value);
    if (isFloat(entry)) return truncate(cx, entry);
    if (entry.kind === "str" && radix >= 2) return parseInteger(cx, entry.value, radix);
    if (radix !== 10) cx.refuse(`text cannot be read in base ${radix} at run time`, "use decimal");
    if (entry.kind === "line") return int(cx.compute({ op: "input" }, []));
    if (entry.kind !== "char")
      return cx.refuseType(`int() cannot take this ${typeName(entry)}`, "give it a number, a character or input()");
    cx.failOutside(entry.code, 48n, 58n, "notInteger");
    return int(cx.exact("sub", entry.code, 48n));
  });
}

function extreme(name: "min" | "max"): Builtin {
  return builtin(1, MANY, (cx, args) => {
    const [only] = args;
    if (args.length === 1 && !(isGroup(only, "tuple") && !only.isKnown))
      return cx.callRuntime(`builtins.${name}_of`, [only]);
    const better = (best: Entry, next: Entry) =>
      cx.choose(
        truth(cx, compare(cx, name === "min" ? "Lt" : "Gt", next, best)),
        () => next,
        () => best,
      );
    return (args.length === 1 ? allItems(cx, only) : args).reduce(better);
  });
}

function range(cx: Context, args: readonly Entry[]): Entry {
  const numbers = args.map((arg) => asInteger(cx, arg, "an argument of range()"));
  const [start, stop, step = 1n] = numbers.length === 1 ? [0n, ...numbers] : numbers;
  cx.failIf(cx.not(step), "zeroStep");
  return group("range", [start, stop, step].map(int));
}

function reversed(cx: Context, entry: Entry): Entry {
  if (isGroup(entry, "zip", "enumerate", "reversed"))
    cx.refuseType(`a ${typeName(entry)} object cannot be reversed`, "loop over a reversed range() of indexes");
  return group("reversed", [entry]);
}

function power(cx: Context, [base, exponent, modulus = NONE]: readonly Entry[]): Entry {
  if (modulus.kind === "none") return binary(cx, "Pow", base, exponent);
  const [b, e, m] = [base, exponent, modulus].map((arg) => asInteger(cx, arg, "an argument of pow()"));
  cx.failIf(cx.not(m), "zeroModulus");
  cx.failIf(cx.less(e, 0n), "negativePower");
  const result = asInteger(cx, cx.callRuntime("numbers.power_modulo", [b, e, m].map(int)), "the result");
  // One subroutine serves every call, so each says for itself how large its result can be.
  const bounds = cx.exact("either", 0n, m);
  return int(isConstant(result) ? result : cx.exact("atLeast", cx.exact("atMost", result, bounds), bounds));
}

function absolute(cx: Context, entry: Entry): Entry {
  if (isFloat(entry)) return floatUnary(cx, "absolute", entry);
  const value = asInteger(cx, entry, "the argument of abs()");
  return int(
    chooseNumber(
      cx,
      cx.less(value, 0n),
      () => cx.arithmetic("sub", 0n, value),
      () => value,
    ),
  );
}

function ord(cx: Context, entry: Entry): Entry {
  if (!isText(entry) && !typeName(entry).startsWith("byte"))
    cx.refuseType(`ord() takes a character, not a ${typeName(entry)}`);
  cx.failIf(cx.not(cx.equal(lengthOf(cx, entry), 1n)), "TypeError");
  const first = itemAt(cx, entry, 0n);
  return first.kind === "str"
    ? int(BigInt(first.value.codePointAt(0) ?? 0))
    : first.kind === "char"
      ? int(first.code)
      : first;
}

function bytesOf(type: "bytes" | "bytearray"): Builtin {
  return builtin(0, 2, (cx, [source = int(0n), encoding]) => {
    if (source.kind === "int") {
      const length = asKnownInteger(cx, source, `the length of a ${type}`);
      if (length < 0n) cx.stop("ValueError", "negative count");
      return createList(cx, type, Array(checkLength(cx, length)).fill(int(0n)));
    }
    if (!isText(source)) return createList(cx, type, allItems(cx, source));
    if (source.kind !== "str" || encoding?.kind !== "str" || !/^(utf-?8|ascii)$/i.test(encoding.value)) {
      return cx.refuse(
        `${type}() takes only a constant string with the encoding 'utf-8'`,
        "write a bytes literal, as in b'abc'",
      );
    }
    return createList(
      cx,
      type,
      [...new TextEncoder().encode(source.value)].map((byte) => int(BigInt(byte))),
    );
  });
}

const inBase = (spec: string) =>
  builtin(1, 1, (cx, [entry]) => format(cx, int(asInteger(cx, entry, "the argument")), spec));

const FUNCTIONS: Readonly<Record<string, Builtin>> = {
  abs: ofOne(absolute),
  all: inLibrary("all_of"),
  any: inLibrary("any_of"),
  bin: inBase("#b"),
  bool: builtin(0, 1, (cx, [entry = NONE]) => bool(cx.not(cx.not(truth(cx, entry))))),
  bytearray: bytesOf("bytearray"),
  bytes: bytesOf("bytes"),
  chr: ofOne(character),
  divmod: builtin(2, 2, (cx, args) => {
    if (args.some((arg) => optionsOf(arg).some(isText))) cx.refuseType("divmod() takes numbers");
    return group("tuple", [binary(cx, "FloorDiv", args[0], args[1]), binary(cx, "Mod", args[0], args[1])]);
  }),
  enumerate: builtin(
    1,
    2,
    (_, [sequence, start], keywords) => group("enumerate", [sequence, start ?? keywords.get("start") ?? int(0n)]),
    "start",
  ),
  float: builtin(0, 1, (cx, [entry = int(0n)]) => cx.dispatch(entry, (option) => toFloat(cx, option))),
  format: builtin(1, 2, (cx, [value, spec = str("")]) =>
    format(cx, value, spec.kind === "str" ? spec.value : cx.refuse("a format must be known at compile time")),
  ),
  hex: inBase("#x"),
  input: builtin(0, 1, (cx, [prompt = str("")]) => {
    print(cx, [prompt], new Map([["end", str("")]]));
    return { kind: "line" };
  }),
  int: builtin(0, 2, toInteger),
  len: ofOne((cx, entry) =>
    isGroup(entry, "zip", "enumerate", "reversed")
      ? cx.refuseType(`a ${typeName(entry)} object has no len()`)
      : int(lengthOf(cx, entry)),
  ),
  list: builtin(0, 1, (cx, [source]) => createList(cx, "list", source ? allItems(cx, source) : [])),
  max: extreme("max"),
  min: extreme("min"),
  oct: inBase("#o"),
  ord: ofOne(ord),
  pow: builtin(2, 3, power),
  print: builtin(0, MANY, print, "sep", "end", "flush"),
  range: builtin(1, 3, range),
  repr: builtin(1, 1, (cx, [entry]) => represent(cx, entry)),
  reversed: ofOne(reversed),
  round: builtin(1, 2, (cx, [given, digits = NONE]) =>
    cx.dispatch(given, (entry) =>
      isNumber(entry)
        ? roundNumber(cx, entry, digits)
        : cx.refuseType(`round() takes a number, not a ${typeName(entry)}`),
    ),
  ),
  str: builtin(0, 1, (cx, [entry = str("")]) => format(cx, entry, "")),
  sum: builtin(
    1,
    2,
    (cx, [items, start], keywords) =>
      cx.callRuntime("builtins.sum_of", [items, start ?? keywords.get("start") ?? int(0n)]),
    "start",
  ),
  tuple: builtin(0, 1, (cx, [source]) => group("tuple", source ? allItems(cx, source) : [])),
  zip: builtin(0, MANY, (_, sequences) => group("zip", sequences)),
};

/** The exceptions that a program can raise by name. */
export const isException = (name: string): name is Fault => name in FAULTS && /^[A-Z]/.test(name);

const EXCEPTIONS = Object.keys(FAULTS)
  .filter(isException)
  .map((name): [string, Builtin] => [name, builtin(0, MANY, (_, args) => group("exception", args, name))]);

export const PYTHON_BUILTINS: ReadonlyMap<string, Builtin> = new Map([...Object.entries(FUNCTIONS), ...EXCEPTIONS]);
export const BUILTIN_NAMES: ReadonlySet<string> = new Set(PYTHON_BUILTINS.keys());

/** Built-ins that Python has and picpy does not, so that they are not taken for misspellings. */
export const LATER_BUILTINS =
  `ascii callable compile complex delattr dict dir eval exec exit filter frozenset getattr globals hasattr hash id
  isinstance issubclass iter locals map memoryview next object open quit set setattr slice sorted super type vars`.split(
    /\s+/,
  );

export function callBuiltin(
  cx: Context,
  name: string,
  { takes: [fewest, most], keywords = [], run }: Builtin,
  args: Arguments,
): Entry {
  const count = args.positional.length;
  if (count < fewest || count > most) {
    const expected = fewest === most ? fewest : most === MANY ? `at least ${fewest}` : `${fewest} to ${most}`;
    cx.refuseType(`${name}() takes ${expected} positional argument${expected === 1 ? "" : "s"} here, not ${count}`);
  }
  for (const keyword of args.keywords.keys()) {
    if (keywords !== "any" && !keywords.includes(keyword))
      cx.refuse(
        `${name}() does not take the keyword '${keyword}' here`,
        keywords.length > 0 ? `it takes ${keywords.join(", ")}` : "pass its arguments by position",
      );
  }
  if (name !== "int" && name !== "strip")
    for (const arg of args.positional) if (arg.kind === "line") refuseBuiltText(cx, arg, "");
  return run(cx, args.positional, args.keywords);
}
