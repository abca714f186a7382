// picpy's stack code. Scopes, the order of evaluation and all sugar end here.
import type { Origin } from "../ir/ir.ts";
import type { BinaryOperator, ComparisonOperator, UnaryOperator } from "../syntax/tree.ts";

export type Literal = bigint | number | string | Uint8Array | boolean | null;

/** `enclosing` is a variable of an outer function. */
export interface Name {
  readonly id: string;
  readonly scope: "local" | "global" | "register" | "enclosing";
}

/** An annotation, such as `list[u8]`, as names that are looked up when the variable is first stored. */
export interface Annotation {
  readonly path: readonly string[];
  readonly args: readonly Annotation[];
  readonly origin: Origin;
}

/** The position of the operation that a jump leads to. */
export interface Label {
  at: number;
}

/**
 * A loop is laid out as `test`, `body`, `end`. The test leaves by a jump or falls into the body, and the body
 * ends in a jump to the test. All other jumps lead forwards.
 */
export interface LoopLayout {
  readonly test: Label;
  readonly body: Label;
  readonly end: Label;
  /** The variables that the loop stores to. */
  readonly stored: Name[];
  /** `wait`: its body is only `pass`, so it is kept. `unroll`: it must run at compile time. */
  readonly mode?: "wait" | "unroll";
}

/** How each argument of a call, or item of a display, is given: plainly, after `*`, or by keyword. */
export type Passing = "plain" | "spread" | { readonly keyword: string };

export type Action =
  /** `isChosen`: it is one side of a conditional expression, `and` or `or`. */
  | { op: "constant"; value: Literal; isChosen?: true }
  | { op: "load" | "store"; name: Name }
  | { op: "pop" }
  /** Pushes again the entry that lies `depth` below the top. */
  | { op: "copy"; depth: number }
  /** Moves the top entry below the next `depth`. */
  | { op: "bury"; depth: number }
  | { op: "unary"; operator: UnaryOperator }
  | { op: "binary"; operator: BinaryOperator; inPlace: boolean }
  | { op: "compare"; operator: ComparisonOperator }
  | { op: "attribute" | "storeAttribute"; name: string }
  /** container index -- item */
  | { op: "item" }
  /** value container index -- ; `name` is the variable that the container came from, for the bits of an integer. */
  | { op: "storeItem"; name?: Name }
  /** lower upper step -- slice */
  | { op: "slice" }
  | { op: "tuple" | "list"; items: readonly Passing[] }
  /** tuple item -- tuple */
  | { op: "append" }
  /** Pushes the items of a sequence, the first on top. */
  | { op: "unpack"; count: number }
  | { op: "call"; args: readonly Passing[] }
  /** Takes the default values of the parameters that have them. */
  | { op: "function"; code: Code }
  /** value spec -- text */
  | { op: "format"; conversion: string }
  | { op: "join"; count: number }
  /** iterable -- iterator */
  | { op: "iterate" }
  /** Each takes an iterator: whether it has an item, that item, and the iterator one step on. */
  | { op: "more" | "current" | "advance" }
  | { op: "jump"; to: Label }
  | { op: "branch"; when: boolean; to: Label }
  | { op: "loop"; loop: LoopLayout }
  /** A `with` block: manager -- token, and token -- */
  | { op: "enter" | "leave" }
  | { op: "return" }
  | { op: "raise" }
  /** Takes the message, or None. */
  | { op: "failAssertion" }
  /** Pushes the module, or with `top` its outermost package. `level` counts leading dots. */
  | { op: "import"; module: string; level: number; top: boolean }
  /** module -- module value */
  | { op: "importName"; name: string }
  | { op: "importAll" }
  /** Refuses the program, but only if it gets here. */
  | { op: "unsupported"; what: string; hint: string };

export type Operation = Readonly<Action> & { readonly origin: Origin };

export interface Parameter {
  readonly name: string;
  readonly kind: "positional" | "either" | "keyword" | "rest";
  readonly hasDefault: boolean;
}

/** The body of a function or module. */
export interface Code {
  readonly name: string;
  readonly origin: Origin;
  readonly parameters: readonly Parameter[];
  readonly operations: Operation[];
  /** By variable name; a function's result is under "return". */
  readonly annotations: Map<string, Annotation>;
}

export interface ModuleCode extends Code {
  /** The globals that some function declares in order to store to them. */
  readonly sharedGlobals: ReadonlySet<string>;
}
