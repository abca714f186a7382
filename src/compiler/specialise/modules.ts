// Imports. A module's code runs once, in line, where it is first imported.
import { didYouMean } from "../../diagnostics/suggest.ts";
import type { ModuleCode } from "../stackcode/operations.ts";
import { readRegister } from "./bits.ts";
import { BUILT_IN_MODULES } from "./built-in-modules.ts";
import { type Context, globalCell } from "./context.ts";
import { bool, type Entry, type ModuleObject, str } from "./entries.ts";
import { allItems } from "./sequences.ts";
import { loadCell, storeName } from "./variables.ts";

/** A global that no Python name can collide with. */
const hasRunCell = (module: ModuleObject) => globalCell(module, `#run ${module.name}`);

export function runModule(cx: Context, module: ModuleObject): void {
  cx.store(hasRunCell(module), bool(true));
  cx.store(globalCell(module, "__name__"), str(module.name));
  if (module.code)
    cx.merge(
      cx.walk({ code: module.code, module, locals: new Map(), stack: [], pending: new Map(), caller: cx.origin }),
    );
}

function builtInModule(cx: Context, name: string): ModuleObject {
  const module: ModuleObject = { name, cells: new Map() };
  for (const [key, entry] of BUILT_IN_MODULES[name](cx)) globalCell(module, key).fixed = entry;
  return module;
}

/** The runtime library's modules only define things, so they can be loaded at any point. */
export function runtimeModule(cx: Context, name: string): ModuleObject {
  const key = `picpy:${name}`;
  const loaded = cx.modules.get(key);
  if (loaded) return loaded;
  const module: ModuleObject = {
    name: key,
    cells: new Map(),
    code: cx.sources.runtime(name),
    library: name === "builtins" ? "inlined" : "trusted",
  };
  const { state, inherit } = cx;
  Object.assign(cx, { state: new Map(), inherit: () => ({ kind: "unbound" }) });
  try {
    runModule(cx, module);
    for (const [cell, entry] of cx.state) cell.fixed = entry;
  } finally {
    Object.assign(cx, { state, inherit });
  }
  cx.modules.set(key, module);
  return module;
}

/** In Pyastra, all modules have one set of variables. */
const sharedCells = (cx: Context) => (cx.dialect === "pyastra" ? cx.modules.get("__main__")?.cells : undefined);

function findModule(cx: Context, name: string, mayBeFolder: boolean): ModuleObject | undefined {
  const known = cx.modules.get(name);
  if (known) return known;
  const path = name.replaceAll(".", "/");
  let module: ModuleObject | undefined;
  if (Object.hasOwn(BUILT_IN_MODULES, name)) {
    module = builtInModule(cx, name);
  } else {
    const initial = cx.sources.find(`${path}/__init__.py`);
    const code: ModuleCode | undefined = initial ?? cx.sources.find(`${path}.py`);
    if (code || mayBeFolder)
      module = { name, cells: sharedCells(cx) ?? new Map(), code, isPackage: initial !== undefined || !code };
  }
  if (module) cx.modules.set(name, module);
  return module;
}

/** Imports the module and the packages above it. */
function load(cx: Context, name: string, mayBeFolder: boolean): ModuleObject | undefined {
  const module = findModule(cx, name, mayBeFolder);
  if (!module || Object.hasOwn(BUILT_IN_MODULES, name)) return module;
  const dot = name.lastIndexOf(".");
  const parent = dot < 0 ? undefined : load(cx, name.slice(0, dot), true);
  const hasRun = cx.shapeIn(cx.state, hasRunCell(module));
  if (hasRun.kind === "choice")
    cx.refuse(
      `whether '${name}' has been imported by now is not known until run time`,
      "import it at the top of the file",
    );
  if (hasRun.kind !== "unbound") return module;
  runModule(cx, module);
  if (parent) cx.store(globalCell(parent, name.slice(dot + 1)), { kind: "module", module });
  return module;
}

function absoluteName(cx: Context, name: string, level: number): string {
  if (level === 0) return name;
  const { module } = cx.frame;
  const parts = module.name.split(".");
  const kept = parts.length - level + Number(module.isPackage === true);
  if (kept < 1) cx.refuse("a relative import works only inside a package", "import the module by its name");
  return [...parts.slice(0, kept), ...(name ? [name] : [])].join(".");
}

function refuseMissing(cx: Context, name: string): never {
  const file = `${name.replaceAll(".", "/")}.py`;
  return cx.refuse(
    `there is no module '${name}'`,
    `picpy looks for ${file} beside the program, in its lib folder and in each -I folder; it has no standard library`,
  );
}

/** `nextName` is what will be imported from it, which is the only sign of a package with no `__init__.py`. */
export function importModule(cx: Context, given: string, level: number, top: boolean, nextName?: string): Entry {
  const name = absoluteName(cx, given, level);
  if (cx.frame.module.library && name !== "_intrinsics" && name !== "picpy")
    return { kind: "module", module: runtimeModule(cx, name) };
  if (name === "_intrinsics" && !cx.frame.module.library) refuseMissing(cx, name);
  const isFolder =
    !findModule(cx, name, false) &&
    nextName !== undefined &&
    findModule(cx, `${name}.${nextName}`, false) !== undefined;
  const module = load(cx, name, isFolder) ?? refuseMissing(cx, name);
  return { kind: "module", module: top ? (cx.modules.get(name.split(".")[0]) ?? module) : module };
}

export function moduleAttribute(cx: Context, module: ModuleObject, name: string, mayImport = false): Entry {
  const entry = loadCell(cx, globalCell(module, name));
  if (entry.kind === "register") return readRegister(cx, entry.register);
  if (entry.kind !== "unbound") return entry;
  const inner = mayImport && module.isPackage ? load(cx, `${module.name}.${name}`, false) : undefined;
  if (inner) return { kind: "module", module: inner };
  return cx.refuse(`the module '${module.name}' has no '${name}'`, didYouMean(name, publicNames(cx, module)));
}

function publicNames(cx: Context, module: ModuleObject): string[] {
  const isPlain = (entry: Entry) => entry.kind !== "unbound" && entry.kind !== "register";
  return [...module.cells]
    .filter(([name, cell]) => !/^[_#]/.test(name) && isPlain(cx.shapeIn(cx.state, cell)))
    .map(([name]) => name);
}

export function importAll(cx: Context, module: ModuleObject): void {
  if (module.cells === cx.frame.module.cells) return;
  const listed = loadCell(cx, globalCell(module, "__all__"));
  const asName = (entry: Entry) =>
    entry.kind === "str" ? entry.value : cx.refuse("__all__ must hold constant strings");
  const names = listed.kind === "unbound" ? publicNames(cx, module) : allItems(cx, listed).map(asName);
  for (const id of names) storeName(cx, { id, scope: "global" }, moduleAttribute(cx, module, id, true));
}
