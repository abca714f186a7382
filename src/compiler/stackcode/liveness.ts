import type { Code, Operation } from "./operations.ts";

const ENDS: readonly Operation["op"][] = ["jump", "return", "raise", "yield", "failAssertion", "unsupported"];

function successors(operation: Operation, at: number): number[] {
  const next = ENDS.includes(operation.op) ? [] : [at + 1];
  if ("to" in operation) next.push(operation.to.at);
  if (operation.op === "yield") next.push(operation.resume.at);
  for (let { handler } = operation; handler; handler = handler.outer) next.push(handler.label.at);
  return next;
}

const answers = new WeakMap<Code, Map<number, readonly string[]>>();

/** The locals that may be read from this position on, before they are next stored. */
export function liveLocals(code: Code, start: number): readonly string[] {
  const known = answers.get(code) ?? new Map<number, readonly string[]>();
  answers.set(code, known);
  const localOf = (operation: Operation) =>
    "name" in operation && typeof operation.name === "object" && operation.name.scope === "local"
      ? operation.name.id
      : undefined;
  const isLive = (id: string) => {
    const reached = new Set([start]);
    for (const at of reached) {
      const operation = code.operations[at];
      if (!operation) continue;
      if (localOf(operation) !== id) for (const next of successors(operation, at)) reached.add(next);
      else if (operation.op !== "store" && operation.op !== "forget") return true;
    }
    return false;
  };
  const names = () => [...new Set(code.operations.flatMap((operation) => localOf(operation) ?? []))];
  const live = known.get(start) ?? names().filter((id) => !code.captured.has(id) && isLive(id));
  known.set(start, live);
  return live;
}
