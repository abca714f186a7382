// Loads and stores of Python's variables.
import { didYouMean } from "../../diagnostics/suggest.ts";
import type { Name } from "../stackcode/operations.ts";
import { readRegister, registerNamed, writeRegister } from "./bits.ts";
import { BUILTIN_NAMES, LATER_BUILTINS } from "./builtins.ts";
import { type Context, globalCell } from "./context.ts";
import { convert, declaredBy, INTEGER_TYPES } from "./declared.ts";
import {
  type Cell,
  computed,
  type Entry,
  holds,
  int,
  isGroup,
  itemsOf,
  type ModuleObject,
  optionsOf,
  typeName,
  UNBOUND,
} from "./entries.ts";
import { declareHandler } from "./handler.ts";
import { nameList, refuseStale } from "./lists.ts";
import { inDialect, PYASTRA_BUILTINS, PYASTRA_HANDLER } from "./pyastra.ts";
import { refuseBuiltText } from "./sequences.ts";
import { nameTable } from "./tables.ts";
import { FIELD } from "./text.ts";

const isUnbound = (entry: Entry) => entry.kind === "unbound";

/** What a global name means when the module has not bound it. */
function predefined(cx: Context, name: string): Entry | undefined {
  const own = cx.dialect && PYASTRA_BUILTINS.get(name);
  if (own) return { kind: "builtin", name: own };
  const bit = cx.chip.bits.get(name);
  if (bit !== undefined) return int(BigInt(bit));
  return BUILTIN_NAMES.has(name) ? { kind: "builtin", name } : undefined;
}

/** Gives UNBOUND if the cell has no value on any path. Where it has none on some paths, those raise. */
export function loadCell(cx: Context, cell: Cell, otherwise?: Entry): Entry {
  const shapes = optionsOf(cx.shapeIn(cx.state, cell));
  if (shapes.some(({ kind }) => kind === "stale")) refuseStale(cx);
  const entry = cx.load(cell);
  if (entry.kind !== "choice" || !shapes.some(isUnbound)) return isUnbound(entry) ? (otherwise ?? entry) : entry;
  const narrow = (options: readonly Entry[]) => {
    const rest = options.filter((option) => !isUnbound(option));
    return rest.length === 1 ? rest[0] : { ...entry, options: rest };
  };
  const isMissing = cx.equal(entry.selector, cx.leaves.tagOf(UNBOUND));
  if (otherwise)
    return cx.choose(
      isMissing,
      () => otherwise,
      () => narrow(entry.options),
    );
  // In Pyastra a variable exists from the start.
  if (cx.dialect)
    return cx.choose(
      isMissing,
      () => int(0n),
      () => narrow(entry.options),
    );
  cx.failIf(isMissing, cell.isLocal ? "unboundLocal" : "unboundGlobal");
  if (cx.state.has(cell)) cx.state.set(cell, cx.leaves.shapeOf(narrow(entry.options)));
  return narrow(entry.options);
}

function refuseUnknown(cx: Context, { id, scope }: Name): never {
  if (scope === "local") {
    cx.refuse(
      `the local variable '${id}' is read before it has a value`,
      `give it a value first, or add 'global ${id}' to the function`,
    );
  }
  if (LATER_BUILTINS.includes(id))
    cx.refuse(`${id}() is not supported`, "write a loop or a function that does its work");
  const { module, locals } = cx.frame;
  const bound = [...module.cells].filter(([, cell]) => !isUnbound(cx.shapeIn(cx.state, cell))).map(([name]) => name);
  const known = [...locals.keys(), ...bound, ...BUILTIN_NAMES, ...cx.chip.registers.keys(), ...cx.chip.bits.keys()];
  return cx.refuse(
    `the name '${id}' is not defined`,
    INTEGER_TYPES.has(id)
      ? `add 'from picpy import ${id}'`
      : (didYouMean(id, known) ?? "give it a value before this line runs"),
  );
}

export function loadName(cx: Context, name: Name): Entry {
  if (name.scope === "register") return readRegister(cx, registerNamed(cx, name.id));
  const entry = loadCell(cx, cx.cellOf(name), name.scope === "global" ? predefined(cx, name.id) : undefined);
  return isUnbound(entry) ? refuseUnknown(cx, name) : entry;
}

/** Refuses what is right only if it is used once and at once. */
export function checkKeepable(cx: Context, entry: Entry): void {
  for (const option of optionsOf(entry)) {
    if (option.kind === "line") refuseBuiltText(cx, option, "");
    if (isGroup(option, "enumerate", "zip", "reversed")) {
      cx.refuse(
        `a ${typeName(option)} object cannot be kept or passed on`,
        `call ${typeName(option)}() in the for statement itself`,
      );
    }
    if (
      isGroup(option, "rope") &&
      holds(option, (part) => isGroup(part, "field") && part.detail?.startsWith(FIELD.list) === true)
    ) {
      cx.refuse("text made from a list cannot be kept or passed on", "print it at once");
    }
  }
}

function storeCell(cx: Context, cell: Cell, given: Entry): void {
  const entry = computed(given);
  if (entry.kind === "list") nameList(entry.object, cell.name);
  nameTable(entry.kind === "list" ? entry.object.items : itemsOf(entry), cell.name);
  cx.store(cell, entry);
}

export function storeGlobal(cx: Context, module: ModuleObject, name: string, entry: Entry): void {
  checkKeepable(cx, entry);
  if (cx.dialect && name === PYASTRA_HANDLER) declareHandler(cx, entry);
  storeCell(
    cx,
    globalCell(module, name),
    convert(cx, inDialect(cx, entry), declaredBy(cx, module.code?.annotations.get(name), module)),
  );
}

export function storeName(cx: Context, name: Name, entry: Entry): void {
  const { code, module } = cx.frame;
  if (name.scope === "register") writeRegister(cx, registerNamed(cx, name.id), entry);
  else if (name.scope === "global") storeGlobal(cx, module, name.id, entry);
  else {
    if (!module.library && !name.id.startsWith("for#")) checkKeepable(cx, entry);
    storeCell(cx, cx.cellOf(name), convert(cx, entry, declaredBy(cx, code.annotations.get(name.id), module)));
  }
}
