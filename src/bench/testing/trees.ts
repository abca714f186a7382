// Builds and rebuilds syntax trees.
import type { ConstantValue, Expression, Located, Module, Node, Statement } from "../../compiler/syntax/tree.ts";

/** The name under which a rewritten file imports the runtime's `_testing`. No Python name can collide with it. */
const SUPPORT = "#testing";

const at = ({ line, column }: Located): Located => ({ line, column });

export const nameAt = (place: Located, id: string): Expression => ({ ...at(place), kind: "Name", id });
export const constantAt = (place: Located, value: ConstantValue): Expression => ({
  ...at(place),
  kind: "Constant",
  value,
});
export const tupleAt = (place: Located, elts: readonly Expression[]): Expression => ({
  ...at(place),
  kind: "Tuple",
  elts,
});

export function assignment(id: string, value: Expression): Statement {
  return { ...at(value), kind: "Assign", targets: [nameAt(value, id)], value };
}

export function supportCall(place: Located, attr: string, args: readonly Expression[] = []): Expression {
  const func: Expression = { ...at(place), kind: "Attribute", value: nameAt(place, SUPPORT), attr };
  return { ...at(place), kind: "Call", func, args, keywords: [] };
}

export function supportStatement(place: Located, attr: string, args: readonly Expression[] = []): Statement {
  return { ...at(place), kind: "Expr", value: supportCall(place, attr, args) };
}

export const isDocstring = (node: Statement) => node.kind === "Expr" && node.value.kind === "Constant";
export const isFuture = (node: Statement) => node.kind === "ImportFrom" && node.module === "__future__";

export function withSupport({ body }: Module): Module {
  const place = { line: 1, column: 1 };
  const names = [{ ...place, kind: "alias" as const, name: "_testing", asname: SUPPORT }];
  const start = body.findIndex((node) => !isDocstring(node) && !isFuture(node));
  return { kind: "Module", body: start < 0 ? body : body.toSpliced(start, 0, { ...place, kind: "Import", names }) };
}

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "kind" in value;

/**
 * A copy of a tree. `replace` is offered each node with its parent, from the root down, and with a function that
 * rebuilds the node's own parts. A statement may become several.
 */
export function rebuild<Root extends Node>(
  root: Root,
  replace: (node: Node, deeper: () => Node, parent: Node) => Node | readonly Node[],
): Root {
  const fields = Object.entries(root).map(([key, field]: [string, unknown]) => {
    const visit = (value: unknown) => (isNode(value) ? replace(value, () => rebuild(value, replace), root) : value);
    return [key, Array.isArray(field) ? field.flatMap(visit) : visit(field)];
  });
  return Object.fromEntries(fields);
}
