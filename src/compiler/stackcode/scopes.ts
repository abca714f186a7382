import type { Node, Statement } from "../syntax/tree.ts";
import type { Name } from "./operations.ts";

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "kind" in value;

/** The names that an assignment to the target binds. */
export function targetNames(target: Node): string[] {
  if (target.kind === "Name") return [target.id];
  if (target.kind === "Starred") return targetNames(target.value);
  return target.kind === "Tuple" || target.kind === "List" ? target.elts.flatMap(targetNames) : [];
}

function namesBoundBy(node: Node): readonly string[] {
  switch (node.kind) {
    case "Assign":
    case "Delete":
      return node.targets.flatMap(targetNames);
    case "AugAssign":
    case "AnnAssign":
    case "NamedExpr":
    case "For":
    case "AsyncFor":
      return targetNames(node.target);
    case "FunctionDef":
    case "AsyncFunctionDef":
    case "ClassDef":
    case "ExceptHandler":
    case "MatchAs":
    case "MatchStar":
      return node.name === null ? [] : [node.name];
    case "alias":
      return [node.asname ?? node.name.split(".")[0]];
    case "withitem":
      return node.optional_vars ? targetNames(node.optional_vars) : [];
    default:
      return [];
  }
}

const OWN_SCOPE = new Set(["FunctionDef", "AsyncFunctionDef", "ClassDef", "Lambda"]);

/** Visits the nodes that run in one scope. */
function visitScope(value: unknown, visit: (node: Node) => void): void {
  if (Array.isArray(value)) for (const item of value) visitScope(item, visit);
  if (!isNode(value) || value.kind === "Constant") return;
  visit(value);
  if (!OWN_SCOPE.has(value.kind)) visitScope(Object.values(value), visit);
}

/** What each name means in one function or module. */
export class Scope {
  readonly declaredGlobal = new Set<string>();
  isGenerator = false;
  private readonly locals = new Set<string>();
  private readonly nonlocals = new Set<string>();
  /** A comprehension's variables are renamed, so that they live in the scope around it. */
  private readonly renamed: Map<string, Name>[] = [];
  private hiddenCount = 0;

  constructor(
    body: readonly Node[],
    private readonly parameters: readonly string[],
    private readonly registers: ReadonlyMap<string, string>,
    /** As in Pyastra, where even parameters are globals. */
    readonly hasOnlyGlobals: boolean,
    private readonly outer?: Scope,
  ) {
    if (!outer) return;
    visitScope(body, (node) => {
      if (node.kind === "Global") for (const name of node.names) this.declaredGlobal.add(name);
      if (node.kind === "Nonlocal") for (const name of node.names) this.nonlocals.add(name);
      if (node.kind === "Yield" || node.kind === "YieldFrom") this.isGenerator = true;
      for (const name of namesBoundBy(node)) this.locals.add(name);
    });
  }

  nested(body: readonly Node[], parameters: readonly string[]): Scope {
    return new Scope(body, parameters, this.registers, this.hasOnlyGlobals, this);
  }

  resolve(id: string): Name {
    const renamed = this.renamed.findLast((names) => names.has(id))?.get(id);
    if (renamed) return renamed;
    if (this.parameters.includes(id) && !this.hasOnlyGlobals) return { id, scope: "local" };
    const register = this.registers.get(id);
    if (register) return { id: register, scope: "register" };
    if (!this.outer || this.hasOnlyGlobals || this.declaredGlobal.has(id)) return { id, scope: "global" };
    if (this.nonlocals.has(id)) return { id, scope: "enclosing" };
    if (this.locals.has(id)) return { id, scope: "local" };
    return { id, scope: this.outer.resolve(id).scope === "global" ? "global" : "enclosing" };
  }

  /** A local that no Python name can collide with. */
  hidden(purpose: string): Name {
    return { id: `${purpose}#${this.hiddenCount++}`, scope: "local" };
  }

  withOwnNames(names: readonly string[], build: () => void): void {
    this.renamed.push(new Map(names.map((name) => [name, this.hidden(name)])));
    build();
    this.renamed.pop();
  }
}

/** A module's scope. The registers are in it by their own names, and by those that it imports them under. */
export function moduleScope(
  body: readonly Statement[],
  registerNames: Iterable<string>,
  hasOnlyGlobals: boolean,
): Scope {
  const registers = new Map([...registerNames].map((name) => [name, name]));
  for (const statement of body) {
    if (statement.kind !== "ImportFrom" || statement.module !== "picpy") continue;
    for (const { name, asname } of statement.names) if (asname && registers.has(name)) registers.set(asname, name);
  }
  return new Scope(body, [], registers, hasOnlyGlobals);
}
