// The variables of modules, objects and calls.
import type { Code } from "../../stackcode/operations.ts";
import type { Cell, Instance, ModuleObject } from "./entries.ts";
import { identity } from "./shapes.ts";

export const newCell = (name: string, key: string, isLocal: boolean): Cell => ({
  name,
  key,
  isLocal,
  variables: new Map(),
});

export const localKey = (code: Code, id: string) => `${identity(code)}.${id}`;

export function globalCell(module: ModuleObject, name: string): Cell {
  const cell =
    module.cells.get(name) ??
    newCell(module.name === "__main__" ? name : `${module.name}.${name}`, `${module.name}.${name}`, false);
  module.cells.set(name, cell);
  return cell;
}

export function fieldOf(owner: Instance, name: string): Cell {
  const cell = owner.cells.get(name) ?? { ...newCell(`${owner.name}.${name}`, `${owner.key}.${name}`, false), owner };
  owner.cells.set(name, cell);
  return cell;
}
