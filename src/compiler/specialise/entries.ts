// What the simulated stack holds. An entry is known now, or has leaves that are IR values.
import type { Register } from "../../chip/chip.ts";
import { isConstant, type Memory, type Operand, type Variable } from "../ir/ir.ts";
import type { Code, Literal, ModuleCode, Operation } from "../stackcode/operations.ts";

/** A Python variable. Each leaf of what it holds has an IR variable of its own. */
export interface Cell {
  readonly name: string;
  /** Names it from one walk to the next. */
  readonly key: string;
  readonly isLocal: boolean;
  readonly variables: Map<string, Variable>;
  /** Set for the globals of the runtime library, which never change. */
  fixed?: Entry;
  /** Set if the host reads it: the shape of all that was stored. */
  observed?: Entry;
  /** In a program with an interrupt handler, the shape of all that was stored in a global. */
  stored?: Entry;
}

export interface ModuleObject {
  readonly name: string;
  readonly cells: Map<string, Cell>;
  /** Absent for built-in modules and for folders with no `__init__.py`. */
  readonly code?: ModuleCode;
  readonly isPackage?: boolean;
  /**
   * `inlined`: its functions act as part of their caller, whose line a fault names.
   * `trusted`: its functions are subroutines that need no checks.
   */
  readonly library?: "inlined" | "trusted";
}

/** A row of entries with one memory for each leaf of their common shape. */
export interface Columns {
  readonly shape: Entry;
  readonly memories: Map<string, Memory>;
}

/** Changes whenever control forks or joins at run time. */
export type Epoch = object;

export interface ListObject {
  readonly type: "list" | "bytearray" | "bytes";
  readonly site: Operation;
  readonly length: number;
  name?: string;
  /** Its contents while they are known. They can change only in the epoch of its birth, and before it is frozen. */
  items: Entry[];
  epoch: Epoch;
  isFrozen: boolean;
  /** Set once it lives in RAM. */
  ram?: Columns;
}

/** What a store to an annotated name does. */
export type Declared =
  | { readonly kind: "int"; readonly name: string; readonly bits: number; readonly signed: boolean }
  | { readonly kind: "bool" }
  | { readonly kind: "list"; readonly item: Declared }
  | { readonly kind: "tuple"; readonly items: readonly (Declared | undefined)[] };

export interface Arguments {
  readonly positional: readonly Entry[];
  readonly keywords: ReadonlyMap<string, Entry>;
}

/** `isBool` says whether it prints as True or False. */
export interface Int {
  readonly kind: "int";
  readonly value: Operand;
  readonly isBool: Operand;
  /** Whether it is a literal on its way straight into a variable, a parameter or a register. */
  readonly isLiteral?: boolean;
}

/**
 * An immutable group of entries. Besides tuples, ranges (start, stop, step) and slices:
 * - `rope`: text that can only be printed, made of its parts;
 * - `field`: a value in a rope, formatted by `detail`;
 * - `enumerate` (sequence, start), `zip` and `reversed`: iterators that have not been started;
 * - `cursor`: a loop in progress (position, start, stop, step, and the sequence or None);
 * - `unpacked`: the items of a sequence on their way to the stack;
 * - `critical`: what holds interrupts off in a `with` block;
 * - `method`: the method `detail` of its one item;
 * - `exception`: an exception of type `detail`, with its arguments.
 */
export interface Group {
  readonly kind: "group";
  readonly type:
    | "tuple"
    | "range"
    | "slice"
    | "rope"
    | "field"
    | "enumerate"
    | "zip"
    | "reversed"
    | "cursor"
    | "method"
    | "exception"
    | "unpacked"
    | "critical";
  readonly items: readonly Entry[];
  readonly detail?: string;
  readonly isKnown: boolean;
}

/** Its items are the default values. */
export interface FunctionEntry {
  readonly kind: "function";
  readonly code: Code;
  readonly module: ModuleObject;
  readonly items: readonly Entry[];
}

/** One of several kinds of entry, by the tag in `selector`. */
export interface Choice {
  readonly kind: "choice";
  readonly selector: Operand;
  readonly options: readonly Entry[];
}

export type Entry =
  | Int
  | Group
  | FunctionEntry
  | Choice
  | { readonly kind: "float"; readonly value: number }
  /** A float that is known only at run time, as the bits of a single-precision number. */
  | { readonly kind: "real"; readonly bits: Operand }
  | { readonly kind: "str"; readonly value: string }
  /** An ASCII string in the text pool, chosen at run time. */
  | { readonly kind: "text"; readonly offset: Operand }
  | { readonly kind: "char"; readonly code: Operand }
  | { readonly kind: "list"; readonly object: ListObject }
  /** A row of a table of tables. */
  | {
      readonly kind: "row";
      readonly type: "tuple" | "bytes";
      readonly memory: Memory;
      readonly offset: Operand;
      readonly length: Operand;
    }
  | { readonly kind: "builtin"; readonly name: string; readonly declares?: Declared }
  | { readonly kind: "module"; readonly module: ModuleObject }
  | { readonly kind: "register"; readonly register: Register }
  /** `line` is the result of `input()`, not yet read. `stale` is a list whose storage has been used again. */
  | { readonly kind: "none" | "eeprom" | "unbound" | "line" | "stale" };

export type EntryOf<Kind extends Entry["kind"]> = Entry & { readonly kind: Kind };

export const NONE: Entry = { kind: "none" };
export const UNBOUND: Entry = { kind: "unbound" };
export const int = (value: Operand): Int => ({ kind: "int", value, isBool: 0n });
export const bool = (value: Operand | boolean): Int => ({
  kind: "int",
  value: typeof value === "boolean" ? BigInt(value) : value,
  isBool: 1n,
});
export const str = (value: string): Entry => ({ kind: "str", value });

export function group(type: Group["type"], items: readonly Entry[], detail?: string): Group {
  return { kind: "group", type, items, detail, isKnown: items.every(isKnown) };
}

export function isGroup<Type extends Group["type"]>(entry: Entry, ...types: Type[]): entry is Group & { type: Type } {
  return entry.kind === "group" && types.some((type) => type === entry.type);
}

export const optionsOf = (entry: Entry): readonly Entry[] => (entry.kind === "choice" ? entry.options : [entry]);
export const itemsOf = (entry: Entry): readonly Entry[] => ("items" in entry ? entry.items : []);

export function withItems(entry: Entry, items: readonly Entry[]): Entry {
  if (entry.kind === "group") return group(entry.type, items, entry.detail);
  return entry.kind === "function" ? { ...entry, items } : entry;
}

export function isKnown(entry: Entry): boolean {
  switch (entry.kind) {
    case "int":
      return isConstant(entry.value) && isConstant(entry.isBool);
    case "group":
      return entry.isKnown;
    case "function":
      return entry.items.every(isKnown);
    case "row":
      return isConstant(entry.offset) && isConstant(entry.length);
    default:
      return entry.kind !== "choice" && entry.kind !== "real" && entry.kind !== "text" && entry.kind !== "char";
  }
}

export const knownInt = (entry: Entry) => (entry.kind === "int" && isConstant(entry.value) ? entry.value : undefined);

/** Whether the entry, or anything in it, passes the test. */
export function holds(entry: Entry, test: (entry: Entry) => boolean, seen = new Set<ListObject>()): boolean {
  if (test(entry)) return true;
  if (entry.kind === "list" && seen.has(entry.object)) return false;
  if (entry.kind === "list") seen.add(entry.object);
  const parts = entry.kind === "choice" ? entry.options : entry.kind === "list" ? entry.object.items : itemsOf(entry);
  return parts.some((part) => holds(part, test, seen));
}

export function fromLiteral(value: Exclude<Literal, Uint8Array>, isLiteral: boolean): Entry {
  if (typeof value === "bigint") return { ...int(value), isLiteral };
  if (typeof value === "number") return { kind: "float", value };
  if (typeof value === "boolean") return bool(value);
  return value === null ? NONE : str(value);
}

/** The entry as the result of an expression, which may be cut down to a declared type without complaint. */
export function computed(entry: Entry): Entry {
  if (entry.kind === "int") return entry.isLiteral ? { ...entry, isLiteral: false } : entry;
  const hasLiterals = isGroup(entry, "tuple") && entry.items.some((item) => computed(item) !== item);
  return hasLiterals ? group("tuple", entry.items.map(computed)) : entry;
}

export const isFloat = (entry: Entry) => entry.kind === "float" || entry.kind === "real";
export const isNumber = (entry: Entry) => entry.kind === "int" || isFloat(entry);
export const singleBits = (value: number) => BigInt(new Uint32Array(Float32Array.of(value).buffer)[0]);

export const isText = (entry: Entry) => ["str", "text", "char", "line"].includes(entry.kind) || isGroup(entry, "rope");

/** The name that Python gives its type. */
export function typeName(entry: Entry): string {
  if (isText(entry)) return "str";
  switch (entry.kind) {
    case "int":
      return entry.isBool === 1n ? "bool" : "int";
    case "group":
      return entry.type === "exception" ? (entry.detail ?? entry.type) : entry.type;
    case "row":
      return entry.type;
    case "list":
      return entry.object.type;
    case "eeprom":
      return "bytearray";
    case "real":
      return "float";
    case "none":
      return "NoneType";
    case "builtin":
      return "function";
    case "choice":
      return entry.options.map(typeName).join(" or ");
    default:
      return entry.kind;
  }
}
