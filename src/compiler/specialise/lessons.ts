import type { Range } from "../ir/range.ts";
import type { Code, LoopLayout, Operation } from "../stackcode/operations.ts";
import type { Declared, Entry } from "./entries.ts";

/** What one walk of the program learns for the next. Lessons only accumulate, so the walks come to an end. */
export class Lessons {
  /** Whether the current walk rests on something that has turned out false. */
  mustRestart = false;
  usesUart = false;
  hasHandler = false;
  /** Variables that `user` sees too. Those with a range are open to assembly. */
  readonly keptInRam = new Map<string, { readonly shape: Entry; readonly user: string; range?: Range }>();
  /** How much subroutines forget of each global and parameter. */
  readonly forgetting = new Map<string, number>();
  /** Functions that cannot be subroutines, because they need to know their arguments or give out lists. */
  readonly inlined = new Set<Code>();
  /** The shape of the items of the lists that live in RAM, by the site that makes them. */
  readonly itemShapes = new Map<Operation, Entry>();
  readonly itemTypes = new Map<Operation, Declared>();
  /** Loops and functions that ran too long at compile time. */
  readonly tooLong = new Set<LoopLayout | Code>();
}
