import type { Node } from "../syntax/tree.ts";

const ASYNC = ["async code", "poll in a loop instead"] as const;
const TRY = ["a try statement", "test for the fault before it happens"] as const;
const SET = ["a set", "use a tuple, or the bits of an integer"] as const;
const DICT = ["a dict", "use tuples or lists indexed by number, or if and elif"] as const;
export const GENERATOR = ["a generator", "fill a list, or do the work in the loop that would use it"] as const;

/** Syntax that picpy refuses where a program reaches it: what it is, and a way round. */
export const UNSUPPORTED = {
  AsyncFor: ASYNC,
  AsyncFunctionDef: ASYNC,
  AsyncWith: ASYNC,
  Await: ASYNC,
  ClassDef: ["a class", "use functions with globals or lists"],
  Delete: ["del", "leave it out: memory is reused without it"],
  Dict: DICT,
  DictComp: DICT,
  GeneratorExp: ["a generator expression", "use a for loop or a list comprehension"],
  Match: ["a match statement", "use if and elif"],
  Set: SET,
  SetComp: SET,
  Starred: ["a starred target", "name every item, or index the sequence"],
  Try: TRY,
  TryStar: TRY,
  Yield: GENERATOR,
  YieldFrom: GENERATOR,
} as const satisfies Partial<Record<Node["kind"], readonly [string, string]>>;
