// Declared types: what annotations mean, and what a store to an annotated name does.
import { didYouMean } from "../../diagnostics/suggest.ts";
import { isConstant, type Operand } from "../ir/ir.ts";
import { lowMask } from "../ir/range.ts";
import type { Annotation } from "../stackcode/operations.ts";
import { type Context, globalCell } from "./context.ts";
import {
  bool,
  type Declared,
  type Entry,
  group,
  int,
  isGroup,
  type ListObject,
  type ModuleObject,
  typeName,
} from "./entries.ts";

type IntegerType = Declared & { kind: "int" };

export const INTEGER_TYPES: ReadonlyMap<string, IntegerType> = new Map(
  [8, 16, 24, 32, 64].flatMap((bits) =>
    [false, true].map((signed): [string, IntegerType] => {
      const name = `${signed ? "i" : "u"}${bits}`;
      return [name, { kind: "int", name, bits, signed }];
    }),
  ),
);

/** Python's own types, which an annotation may name without an import. */
const PLAIN_TYPES = [
  "bool",
  "int",
  "float",
  "str",
  "bytes",
  "bytearray",
  "list",
  "tuple",
  "dict",
  "set",
  "object",
  "range",
  "memoryview",
];
/** Annotations that mean what their first argument means. */
const WRAPPERS = ["Final", "Optional", "Annotated"];

function lookUp(cx: Context, { path, origin }: Annotation, module: ModuleObject): Entry {
  const [first, ...rest] = path;
  const local = cx.frame.locals.get(first);
  let entry = cx.shapeIn(cx.state, globalCell(module, first));
  if (entry.kind === "unbound" && local) entry = cx.shapeIn(cx.state, local);
  if (entry.kind === "unbound" && PLAIN_TYPES.includes(first)) return { kind: "builtin", name: first };
  for (const name of rest) if (entry.kind === "module") entry = cx.shapeIn(cx.state, globalCell(entry.module, name));
  if (entry.kind !== "unbound") return entry;
  cx.origin = origin;
  const hint = INTEGER_TYPES.has(first)
    ? `add 'from picpy import ${first}'`
    : didYouMean(first, [...INTEGER_TYPES.keys(), ...PLAIN_TYPES]);
  return cx.refuse(
    `the type '${path.join(".")}' is not defined`,
    hint ?? `picpy's types are ${[...INTEGER_TYPES.keys()].join(", ")}`,
  );
}

function resolve(cx: Context, annotation: Annotation, module: ModuleObject): Declared | undefined {
  const args = () => annotation.args.map((arg) => resolve(cx, arg, module));
  if (annotation.path.length === 0) {
    const alternatives = annotation.args.filter(({ path }) => path.length > 0);
    return alternatives.length === 1 ? resolve(cx, alternatives[0], module) : undefined;
  }
  const entry = lookUp(cx, annotation, module);
  if (entry.kind !== "builtin") return undefined;
  const name = entry.name.replace("typing.", "");
  if (name === "bool") return { kind: "bool" };
  if (annotation.args.length === 0) return entry.declares;
  if (WRAPPERS.includes(name)) return resolve(cx, annotation.args[0], module);
  if (name.toLowerCase() === "tuple") {
    const isUniform = annotation.args.length === 2 && annotation.args[1].path.length === 0;
    const items = args();
    return isUniform ? items[0] && { kind: "list", item: items[0] } : { kind: "tuple", items };
  }
  const item = name.toLowerCase() === "list" ? args()[0] : undefined;
  return item && { kind: "list", item };
}

export function declaredBy(
  cx: Context,
  annotation: Annotation | undefined,
  module: ModuleObject,
): Declared | undefined {
  if (!annotation || module.library === "inlined") return undefined;
  if (!cx.declarations.has(annotation)) cx.declarations.set(annotation, resolve(cx, annotation, module));
  return cx.declarations.get(annotation);
}

export function wrap(cx: Context, value: Operand, { bits, signed }: IntegerType): Operand {
  return signed ? cx.arithmetic("signed", value, BigInt(bits)) : cx.arithmetic("and", value, lowMask(bits));
}

const fitsIn = (inner: Declared, outer: Declared) =>
  inner.kind === "int" && outer.kind === "int"
    ? inner.bits + Number(outer.signed && !inner.signed) <= outer.bits && (outer.signed || !inner.signed)
    : inner.kind === outer.kind;

/** A list has one item type, which the first annotation that it meets gives it. */
function declareItems(cx: Context, list: ListObject, item: Declared): void {
  const { lessons } = cx;
  const earlier = list.type === "list" ? lessons.itemTypes.get(list.site) : INTEGER_TYPES.get("u8");
  if (!earlier) {
    lessons.itemTypes.set(list.site, item);
    lessons.mustRestart = true;
  } else if (!fitsIn(earlier, item)) {
    const name = (type: Declared) => (type.kind === "int" ? type.name : type.kind);
    cx.refuse(
      `this ${list.type} holds ${name(earlier)}, which does not fit list[${name(item)}]`,
      "give both names the same item type",
    );
  }
}

/** The entry as a name of the declared type holds it. */
export function convert(cx: Context, given: Entry, declared: Declared | undefined): Entry {
  if (!declared) return given;
  return cx.dispatch(given, (entry) => {
    if (entry.kind === "none") return entry;
    if (declared.kind === "list" || declared.kind === "tuple") {
      if (entry.kind === "list" && declared.kind === "list") declareItems(cx, entry.object, declared.item);
      if (!isGroup(entry, "tuple")) return entry;
      const items = entry.items.map((item, i) =>
        convert(cx, item, declared.kind === "list" ? declared.item : declared.items[i]),
      );
      return items.every((item, i) => item === entry.items[i]) ? entry : group("tuple", items);
    }
    const name = declared.kind === "int" ? declared.name : "bool";
    if (entry.kind !== "int")
      return cx.refuseType(
        `a ${typeName(entry)} cannot be stored as ${name}`,
        "store an integer, or change the annotation",
      );
    if (declared.kind === "bool") return entry.isBool === 1n ? entry : bool(cx.not(cx.not(entry.value)));
    const value = wrap(cx, entry.value, declared);
    if (isConstant(value) && value === entry.value && entry.isBool === 0n) return entry;
    if (entry.isLiteral)
      cx.refuse(
        `${entry.value} does not fit in ${name}`,
        `use a wider type, or write ${value} if that is what you mean`,
      );
    return int(value);
  });
}
