// The functions of a test file, and its marks made into plain tuples that the compiler can work out.
import type { Expression, Module, Node, NodeOf, Statement } from "../../compiler/syntax/tree.ts";
import { assignment, constantAt, nameAt, rebuild, supportCall, supportStatement, tupleAt } from "./trees.ts";

/** Leads the tuple (MARK, name, arguments, keywords) that stands for `pytest.mark.name(...)` or `pytest.fixture`. */
export const MARK = "#mark";

/** A decorator or a `pytestmark`, whose value is kept in a variable and noted under its key. */
export interface Decoration {
  readonly key: number;
  /** From the module, as in "TestScale._mark_3". */
  readonly path: string;
}

export interface Definition {
  readonly name: string;
  readonly line: number;
  /** Those without a default, and without `self`. */
  readonly parameters: readonly string[];
  readonly isGenerator: boolean;
  readonly isAsync: boolean;
  /** Innermost first. */
  readonly decorations: readonly Decoration[];
  /** For a class. */
  readonly members?: Scope;
  readonly bases?: readonly string[];
}

export interface Scope {
  readonly definitions: Map<string, Definition>;
  readonly decorations: Decoration[];
}

/** What each name that comes from pytest stands for, as in "pytest.mark". */
function pytestNames({ body }: Module): Map<string, string> {
  return new Map(
    body.flatMap((node): [string, string][] => {
      if (node.kind === "Import")
        return node.names.flatMap(({ name, asname }) => (name === "pytest" ? [[asname ?? name, name]] : []));
      if (node.kind !== "ImportFrom" || node.module !== "pytest") return [];
      return node.names.map(({ name, asname }) => [asname ?? name, `pytest.${name}`]);
    }),
  );
}

function marksAsTuples(tree: Module): Module {
  const names = pytestNames(tree);
  const pathOf = (node: Node): string | undefined =>
    node.kind === "Attribute" ? `${pathOf(node.value)}.${node.attr}` : node.kind === "Name" ? names.get(node.id) : "";
  const visit: Parameters<typeof rebuild>[1] = (node, deeper) => {
    if (node.kind !== "Call" && node.kind !== "Attribute" && node.kind !== "Name") return deeper();
    const path = pathOf(node.kind === "Call" ? node.func : node) ?? "";
    const name = /^pytest\.(?:mark\.(\w+)|(fixture))$/.exec(path)?.slice(1).join("");
    if (name === undefined) return deeper();
    const { args = [], keywords = [] } = node.kind === "Call" ? (deeper() as NodeOf<"Call">) : {};
    // The values may come from a range or a generator, and are indexed later.
    const listed = (value: Expression, isValues: boolean) =>
      isValues && name === "parametrize" && value.kind !== "List" ? supportCall(value, "listed", [value]) : value;
    const positional = args.map((value, index) => listed(value, index === 1));
    const pairs = keywords.map(({ arg, value }) =>
      tupleAt(value, [constantAt(value, arg), listed(value, arg === "argvalues")]),
    );
    const parts = [constantAt(node, MARK), constantAt(node, name), tupleAt(node, positional), tupleAt(node, pairs)];
    return tupleAt(node, parts);
  };
  return rebuild(tree, visit);
}

function yields(root: Node): boolean {
  let found = false;
  rebuild(root, (node, deeper) => {
    found ||= node.kind === "Yield" || node.kind === "YieldFrom";
    return node.kind === "FunctionDef" || node.kind === "Lambda" ? node : deeper();
  });
  return found;
}

function parametersOf({ args }: NodeOf<"FunctionDef" | "AsyncFunctionDef">, isMethod: boolean): string[] {
  const positional = [...args.posonlyargs, ...args.args];
  const required = positional.slice(Number(isMethod), positional.length - args.defaults.length);
  return [...required, ...args.kwonlyargs.filter((_, index) => !args.kw_defaults[index])].map(({ arg }) => arg);
}

const isNamed = (node: Expression, ...ids: string[]) => node.kind === "Name" && ids.includes(node.id);

/** `nextKey` numbers decorations across the files of one image. */
export function outline(given: Module, nextKey: () => number): { tree: Module; scope: Scope } {
  function readBlock(body: readonly Statement[], prefix: string): { body: Statement[]; scope: Scope } {
    const scope: Scope = { definitions: new Map(), decorations: [] };
    function keep(value: Expression) {
      const key = nextKey();
      const id = `_mark_${key}`;
      const variable = nameAt(value, id);
      const note = supportStatement(value, "tell_host", [constantAt(value, BigInt(key)), variable]);
      return { decoration: { key, path: prefix + id }, variable, statements: [assignment(id, value), note] };
    }

    function read(node: Statement): Statement[] {
      if (node.kind === "Assign" && node.targets.some((target) => isNamed(target, "pytestmark"))) {
        const { decoration, statements, variable } = keep(node.value);
        scope.decorations.push(decoration);
        return [...statements, { ...node, value: variable }];
      }
      if (node.kind !== "FunctionDef" && node.kind !== "AsyncFunctionDef" && node.kind !== "ClassDef") return [node];
      if (node.kind === "ClassDef" && !node.name.startsWith("Test") && !/Base|Mixin|Test/.test(node.name))
        return [node];
      const isPlain = (value: Expression) => isNamed(value, "staticmethod", "classmethod", "property", "export");
      const kept = node.decorator_list.map((value) => (isPlain(value) ? undefined : keep(value)));
      const decorator_list = node.decorator_list.map((value, index) =>
        kept[index] ? supportCall(value, "decorator", [kept[index].variable]) : value,
      );
      const inner = node.kind === "ClassDef" ? readBlock(node.body, `${prefix}${node.name}.`) : undefined;
      const hasSelf = prefix !== "" && !node.decorator_list.some((value) => isNamed(value, "staticmethod"));
      scope.definitions.set(node.name, {
        name: node.name,
        line: node.line,
        parameters: node.kind === "ClassDef" ? [] : parametersOf(node, hasSelf),
        isGenerator: node.kind === "FunctionDef" && yields(node),
        isAsync: node.kind === "AsyncFunctionDef",
        decorations: kept.flatMap((each) => each?.decoration ?? []).reverse(),
        members: inner?.scope,
        bases: node.kind === "ClassDef" ? node.bases.flatMap((base) => (base.kind === "Name" ? base.id : [])) : [],
      });
      const before = kept.flatMap((each) => each?.statements ?? []);
      return [...before, { ...node, decorator_list, body: inner?.body ?? node.body }];
    }
    return { body: body.flatMap(read), scope };
  }
  const { body, scope } = readBlock(marksAsTuples(given).body, "");
  return { tree: { kind: "Module", body }, scope };
}
