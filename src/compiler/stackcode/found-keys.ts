// After `if key in table:`, a store to `table[key]` adds no key, so a dict's constant keys can stay in flash.
import type { Expression, Statement } from "../syntax/tree.ts";
import { namesBoundBy, visitScope } from "./scopes.ts";

/** A variable that has been found among the keys of a container, which is a name or a chain of attributes. */
export interface Found {
  readonly key: string;
  readonly container: string;
}

function spelling(node: Expression): string | undefined {
  const owner = node.kind === "Attribute" ? spelling(node.value) : undefined;
  return node.kind === "Name" ? node.id : node.kind === "Attribute" && owner ? `${owner}.${node.attr}` : undefined;
}

/** What is known where the test has come out as `outcome`. */
export function foundBy(test: Expression, outcome: boolean): Found[] {
  if (test.kind === "UnaryOp" && test.op === "Not") return foundBy(test.operand, !outcome);
  if (test.kind === "BoolOp")
    return (test.op === "And") === outcome ? test.values.flatMap((value) => foundBy(value, outcome)) : [];
  if (test.kind !== "Compare" || test.left.kind !== "Name" || test.ops.join() !== (outcome ? "In" : "NotIn")) return [];
  const container = spelling(test.comparators[0]);
  return container ? [{ key: test.left.id, container }] : [];
}

/** What an `if` whose body leaves tells the statements after it. */
export function foundAfter(node: Statement): Found[] {
  const leaves = node.kind === "If" && ["Return", "Raise", "Continue", "Break"].includes(node.body.at(-1)?.kind ?? "");
  return leaves && node.orelse.length === 0 ? foundBy(node.test, false) : [];
}

function attributesIn(target: Expression): string[] {
  if (target.kind === "Tuple" || target.kind === "List") return target.elts.flatMap(attributesIn);
  return target.kind === "Attribute" ? [target.attr] : [];
}

/** What holds all through the statement. A call may change the `shared` globals, and a method its object's fields. */
export function stillFound(found: readonly Found[], node: Statement, shared: ReadonlySet<string>): readonly Found[] {
  const bound = new Set<string>();
  const receivers: string[] = [];
  if (found.length > 0) {
    visitScope(node, (inner) => {
      for (const name of namesBoundBy(inner)) bound.add(name);
      const targets = inner.kind === "Assign" ? inner.targets : inner.kind === "AnnAssign" ? [inner.target] : [];
      for (const name of targets.flatMap(attributesIn)) bound.add(`.${name}`);
      if (inner.kind !== "Call") return;
      for (const name of shared) bound.add(name);
      if (inner.func.kind === "Attribute") receivers.push(`${spelling(inner.func.value)}.`);
    });
  }
  const mayChange = (container: string) =>
    container.split(/(?=\.)/).some((part) => bound.has(part)) || receivers.some((owner) => container.startsWith(owner));
  return found.filter(({ key, container }) => !bound.has(key) && !mayChange(container));
}

export const isFound = (found: readonly Found[], container: Expression, key: Expression) =>
  found.some((each) => key.kind === "Name" && each.key === key.id && each.container === spelling(container));
