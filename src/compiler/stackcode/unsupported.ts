import type { Node } from "../syntax/tree.ts";

const ASYNC = ["async code", "poll in a loop, or use generators"] as const;

/** Syntax that picpy refuses where a program reaches it: what it is, and a way round. */
export const UNSUPPORTED = {
  AsyncFor: ASYNC,
  AsyncFunctionDef: ASYNC,
  AsyncWith: ASYNC,
  Await: ASYNC,
  Starred: ["* here", "put it in a list, a tuple or a call"],
  TryStar: ["except*", "use except"],
} as const satisfies Partial<Record<Node["kind"], readonly [string, string]>>;
