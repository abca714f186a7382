import type { Arg, Expression, NodeOf } from "../syntax/tree.ts";
import type { Annotation, Code, Parameter } from "./operations.ts";
import { GENERATOR } from "./unsupported.ts";
import { Writer } from "./writer.ts";

/** Anything but names and their subscripts has an empty path, and declares nothing. */
export function readAnnotation(out: Writer, node: Expression): Annotation {
  const origin = out.originOf(node);
  if (node.kind === "Name") return { path: [node.id], args: [], origin };
  if (node.kind === "Constant" && typeof node.value === "string" && /^[ui]\d+$/.test(node.value)) {
    return { path: [node.value], args: [], origin };
  }
  if (node.kind === "BinOp") {
    return { path: [], args: [readAnnotation(out, node.left), readAnnotation(out, node.right)], origin };
  }
  if (node.kind !== "Attribute" && node.kind !== "Subscript") return { path: [], args: [], origin };
  const { path } = readAnnotation(out, node.value);
  if (node.kind === "Attribute") return { path: [...path, node.attr], args: [], origin };
  const args = node.slice.kind === "Tuple" ? node.slice.elts : [node.slice];
  return { path, args: args.map((arg) => readAnnotation(out, arg)), origin };
}

/** Pushes a function, whose default values are evaluated now and whose body gets code of its own. */
export function writeFunction(
  out: Writer,
  node: NodeOf<"FunctionDef" | "Lambda">,
  writeDefault: (out: Writer, value: Expression) => void,
  writeBody: (body: Writer) => void,
): void {
  const { posonlyargs, args, vararg, kwonlyargs, kwarg, defaults, kw_defaults } = node.args;
  const annotations = new Map<string, Annotation>();
  const parameters: Parameter[] = [];
  function declare({ arg, annotation }: Arg, kind: Parameter["kind"], initial?: Expression | null): void {
    parameters.push({ name: arg, kind, hasDefault: Boolean(initial) });
    if (initial) writeDefault(out, initial);
    if (annotation && kind !== "rest") annotations.set(arg, readAnnotation(out, annotation));
  }
  const positional = [...posonlyargs, ...args];
  positional.forEach((arg, index) => {
    declare(
      arg,
      index < posonlyargs.length ? "positional" : "either",
      defaults[index - positional.length + defaults.length],
    );
  });
  if (vararg) declare(vararg, "rest");
  for (const [index, arg] of kwonlyargs.entries()) declare(arg, "keyword", kw_defaults[index]);
  if (node.kind === "FunctionDef" && node.returns) annotations.set("return", readAnnotation(out, node.returns));

  const name = node.kind === "Lambda" ? "lambda" : node.name;
  const code: Code = { name, origin: { ...out.originOf(node), scope: name }, parameters, operations: [], annotations };
  const scope = out.scope.nested(
    [node.body].flat(),
    parameters.map((parameter) => parameter.name),
  );
  for (const global of scope.declaredGlobal) out.sharedGlobals.add(global);
  const body = new Writer(code, scope, out.sharedGlobals);
  if (scope.isGenerator) body.unsupported(node, GENERATOR);
  if (kwarg) body.unsupported(kwarg, ["a ** parameter", "name each keyword parameter"]);
  for (const { name: id } of scope.hasOnlyGlobals ? parameters : []) {
    body.emit(node, { op: "load", name: { id, scope: "local" } });
    body.store(node, scope.resolve(id));
  }
  writeBody(body);
  out.emit(node, { op: "function", code });
}
