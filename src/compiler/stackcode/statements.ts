import type { Module, NodeOf, Statement } from "../syntax/tree.ts";
import {
  writeChoice,
  writeCondition,
  writeExpression,
  writeItemStore,
  writeOptional,
  writeTarget,
} from "./expressions.ts";
import { readAnnotation, writeFunction } from "./functions.ts";
import type { Label, ModuleCode } from "./operations.ts";
import { moduleScope } from "./scopes.ts";
import { UNSUPPORTED } from "./unsupported.ts";
import { newLabel, Writer } from "./writer.ts";

const isInert = (node: Statement) => node.kind === "Pass" || (node.kind === "Expr" && node.value.kind === "Constant");

function writeBlock(out: Writer, block: readonly Statement[]): void {
  for (const statement of block) if (!isInert(statement)) writeStatement(out, statement);
}

function writeStatement(out: Writer, node: Statement): void {
  switch (node.kind) {
    case "Pass":
    case "Global":
    case "Nonlocal":
      break;
    case "Expr":
      writeExpression(out, node.value);
      out.emit(node, { op: "pop" });
      break;
    case "Assign":
      writeExpression(out, node.value);
      node.targets.forEach((target, index) => {
        if (index < node.targets.length - 1) out.emit(node, { op: "copy", depth: 0 });
        writeTarget(out, target);
      });
      break;
    case "AnnAssign":
      if (node.target.kind === "Name") declare(out, node.target.id, node);
      if (!node.value) break;
      writeExpression(out, node.value);
      writeTarget(out, node.target);
      break;
    case "AugAssign":
      writeAugmented(out, node);
      break;
    case "If":
      writeChoice(
        out,
        node.test,
        () => writeBlock(out, node.body),
        () => writeBlock(out, node.orelse),
      );
      break;
    case "While":
    case "For":
      writeLoop(out, node);
      break;
    case "Break":
    case "Continue": {
      const { leave, next, blocks } = out.exits[out.exits.length - 1];
      out.leaveBlocks(node, blocks);
      out.emit(node, { op: "jump", to: node.kind === "Break" ? leave : next });
      break;
    }
    case "Return":
      writeOptional(out, node, node.value);
      out.leaveBlocks(node, 0);
      out.emit(node, { op: "return" });
      break;
    case "Assert": {
      const holds = newLabel();
      writeCondition(out, node.test, true, holds);
      writeOptional(out, node, node.msg);
      out.emit(node, { op: "failAssertion" });
      out.place(holds);
      break;
    }
    case "Raise":
      writeOptional(out, node, node.exc);
      if (node.cause) writeStatement(out, { ...node, kind: "Expr", value: node.cause });
      out.emit(node, { op: "raise" });
      break;
    case "With":
      writeWith(out, node);
      break;
    case "FunctionDef":
      writeDefinition(out, node);
      break;
    case "Import":
      for (const alias of node.names) {
        out.emit(alias, { op: "import", module: alias.name, level: 0, top: alias.asname === null });
        out.store(alias, out.scope.resolve(alias.asname ?? alias.name.split(".")[0]));
      }
      break;
    case "ImportFrom":
      writeImportFrom(out, node);
      break;
    default:
      out.unsupported(node, UNSUPPORTED[node.kind]);
  }
}

function declare(out: Writer, id: string, node: NodeOf<"AnnAssign">): void {
  const annotation = readAnnotation(out, node.annotation);
  const earlier = out.code.annotations.get(id);
  const spelling = (of: typeof annotation): string => `${of.path.join(".")}[${of.args.map(spelling)}]`;
  if (!earlier) out.code.annotations.set(id, annotation);
  else if (spelling(earlier) !== spelling(annotation)) {
    out.unsupported(node, [
      `a second type for '${id}'`,
      `keep the type from line ${earlier.origin.line}, or use another name`,
    ]);
  }
}

function writeAugmented(out: Writer, node: NodeOf<"AugAssign">): void {
  const { target } = node;
  const operate = () => {
    writeExpression(out, node.value);
    out.emit(node, { op: "binary", operator: node.op, inPlace: true });
  };
  if (target.kind === "Subscript") {
    writeExpression(out, target.value);
    writeExpression(out, target.slice);
    out.emit(target, { op: "copy", depth: 1 });
    out.emit(target, { op: "copy", depth: 1 });
    out.emit(target, { op: "item" });
    operate();
    out.emit(target, { op: "bury", depth: 2 });
    writeItemStore(out, target);
  } else if (target.kind === "Attribute") {
    writeExpression(out, target.value);
    out.emit(target, { op: "copy", depth: 0 });
    out.emit(target, { op: "attribute", name: target.attr });
    operate();
    out.emit(target, { op: "bury", depth: 1 });
    out.emit(target, { op: "storeAttribute", name: target.attr });
  } else {
    writeExpression(out, target);
    operate();
    writeTarget(out, target);
  }
}

function writeLoop(out: Writer, node: NodeOf<"While" | "For">): void {
  const leave = newLabel();
  const mode = node.body.every(isInert) ? "wait" : undefined;
  const writeBody = (next: Label) => {
    out.exits.push({ leave, next, blocks: out.blocks.length });
    writeBlock(out, node.body);
    out.exits.pop();
  };
  if (node.kind === "For") {
    // A list that is only looped over need never exist.
    writeExpression(out, node.iter.kind === "List" ? { ...node.iter, kind: "Tuple" } : node.iter);
    out.forEach(node, mode, (next) => {
      writeTarget(out, node.target);
      writeBody(next);
    });
  } else {
    const [done, next] = [newLabel(), newLabel()];
    out.loop(
      node,
      mode,
      () => writeCondition(out, node.test, false, done),
      () => {
        writeBody(next);
        out.place(next);
      },
    );
    out.place(done);
  }
  writeBlock(out, node.orelse);
  out.place(leave);
}

function writeWith(out: Writer, node: NodeOf<"With">): void {
  const outer = out.blocks.length;
  for (const { context_expr, optional_vars } of node.items) {
    const name = out.scope.hidden("with");
    writeExpression(out, context_expr);
    out.emit(context_expr, { op: "enter" });
    out.store(node, name);
    out.blocks.push(name);
    if (!optional_vars) continue;
    writeOptional(out, node, null);
    writeTarget(out, optional_vars);
  }
  writeBlock(out, node.body);
  out.leaveBlocks(node, outer);
  out.blocks.length = outer;
}

function writeDefinition(out: Writer, node: NodeOf<"FunctionDef">): void {
  for (const decorator of node.decorator_list) writeExpression(out, decorator);
  writeFunction(out, node, writeExpression, (body) => {
    writeBlock(body, node.body);
    writeStatement(body, { ...(node.body.at(-1) ?? node), kind: "Return", value: null });
  });
  for (const decorator of node.decorator_list.toReversed()) out.emit(decorator, { op: "call", args: ["plain"] });
  out.store(node, out.scope.resolve(node.name));
}

function writeImportFrom(out: Writer, node: NodeOf<"ImportFrom">): void {
  if (node.module === "__future__") return;
  out.emit(node, { op: "import", module: node.module ?? "", level: node.level, top: false });
  for (const alias of node.names) {
    if (alias.name === "*") {
      out.emit(alias, { op: "importAll" });
      continue;
    }
    const name = out.scope.resolve(alias.asname ?? alias.name);
    // Registers are in every scope already.
    if (name.scope === "register" && node.module === "picpy") continue;
    out.emit(alias, { op: "importName", name: alias.name });
    out.store(alias, name);
  }
  out.emit(node, { op: "pop" });
}

/** Turns a module's syntax tree into stack code. */
export function writeModule(
  tree: Module,
  file: string,
  registerNames: Iterable<string>,
  hasOnlyGlobals = false,
): ModuleCode {
  const origin = { file, line: 1, column: 1 };
  const sharedGlobals = new Set<string>();
  const code: ModuleCode = {
    name: "module",
    origin,
    parameters: [],
    operations: [],
    annotations: new Map(),
    sharedGlobals,
  };
  const out = new Writer(code, moduleScope(tree.body, registerNames, hasOnlyGlobals), sharedGlobals);
  writeBlock(out, tree.body);
  writeStatement(out, { ...(tree.body.at(-1) ?? origin), kind: "Return", value: null });
  return code;
}
