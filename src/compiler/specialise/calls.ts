// Calls of Python functions: at compile time if possible, else as a subroutine, else in line.
import { PicpyError } from "../../diagnostics/errors.ts";
import { orderBlocks } from "../ir/graph.ts";
import { Routine, UNDEFINED, Value } from "../ir/ir.ts";
import { bindArguments } from "./arguments.ts";
import { DEAD_END } from "./builder.ts";
import type { Context, Frame, Subroutine } from "./context.ts";
import {
  type Arguments,
  type Cell,
  computed,
  type Entry,
  type FunctionEntry,
  holds,
  isKnown,
  NONE,
} from "./entries.ts";
import { FORGET, generalise, identity, join, shapeKey } from "./shapes.ts";

/** Calls may nest this deep, which is more than the chip's RAM and flash allow in practice. */
const DEEPEST_CALL = 120;

/** Walks the function's body in the current routine, and joins the paths that return. */
function runInLine(cx: Context, { code, module }: FunctionEntry, args: readonly Entry[]): Entry {
  if (cx.frames.length > DEEPEST_CALL) cx.refuse(`calls nest more than ${DEEPEST_CALL} deep`, "use a loop");
  const frame: Frame = { code, module, locals: new Map(), stack: [], pending: new Map(), caller: cx.origin };
  code.parameters.forEach(({ name }, index) => {
    cx.store(cx.cellOf({ id: name, scope: "local" }, frame), computed(args[index]));
  });
  const returns = cx.walk(frame);
  for (const { state } of returns) for (const cell of frame.locals.values()) state.delete(cell);
  return cx.merge(returns)[0];
}

const parameterKey = ({ code }: FunctionEntry, index: number) => `${identity(code)}:${index}`;

function parameterShape(cx: Context, callee: FunctionEntry, index: number, arg: Entry): Entry {
  const shape = cx.leaves.shapeOf(arg);
  // The runtime library takes what it is specialised on by keyword.
  if (callee.module.library && callee.code.parameters[index].kind === "keyword") return shape;
  return generalise(shape, cx.lessons.forgetting.get(parameterKey(callee, index)) ?? FORGET.numbers);
}

const globalShape = (cx: Context, cell: Cell, shape: Entry) =>
  generalise(shape, cx.lessons.forgetting.get(cell.key) ?? FORGET.nothing);

/** Whether a subroutine that was made for these shapes can take those. If forgetting more would let it, that is learnt. */
function accepts(cx: Context, pairs: readonly { key?: string; made: Entry; given: Entry }[]): boolean {
  const fits = (made: Entry, given: Entry) => join(made, given) === made;
  const misfits = pairs.filter(({ made, given }) => !fits(made, given));
  const levels = misfits.map(({ key, made, given }) =>
    Object.values(FORGET).find(
      (level) => key && shapeKey(generalise(made, level)) === shapeKey(generalise(given, level)),
    ),
  );
  if (levels.includes(undefined)) return false;
  for (const [i, { key = "" }] of misfits.entries()) {
    const level = levels[i] ?? FORGET.nothing;
    if (level <= (cx.lessons.forgetting.get(key) ?? FORGET.nothing)) continue;
    cx.lessons.forgetting.set(key, level);
    cx.lessons.mustRestart = true;
  }
  return misfits.length === 0;
}

function findSubroutine(cx: Context, callee: FunctionEntry, args: readonly Entry[]): Subroutine | undefined {
  const isStatic = (index: number) => callee.module.library && callee.code.parameters[index].kind === "keyword";
  return cx.subroutines.get(callee.code)?.findLast((subroutine) =>
    accepts(cx, [
      ...subroutine.args.map((made, i) => ({
        key: isStatic(i) ? undefined : parameterKey(callee, i),
        made,
        given: cx.leaves.shapeOf(args[i]),
      })),
      ...[...subroutine.reads].map(([cell, made]) => ({ key: cell.key, made, given: cx.shapeIn(cx.state, cell) })),
    ]),
  );
}

/** Ends a subroutine: stores the globals that it changed, and returns its result. */
function finish(cx: Context, subroutine: Subroutine, result: Entry): void {
  for (const [cell, shape] of cx.state) {
    const held = generalise(shape, FORGET.numbers);
    cx.storeLeaves(cell, shape, held);
    subroutine.writes.set(cell, held);
  }
  const born = new Set(cx.nursery.lists.values());
  const escapes = (entry: Entry) => holds(entry, (part) => part.kind === "list" && born.has(part.object));
  // Each call must then give a list of its own.
  if (born.size > 0 && [result, ...subroutine.writes.values()].some(escapes))
    cx.refuse("a list outlives its subroutine");
  subroutine.result = cx.leaves.shapeOf(result);
  const args = [...cx.leaves.of(result, subroutine.result).values()];
  subroutine.routine.results = args.map(() => new Value());
  cx.open().exit = { op: "return", args, seen: [], origin: cx.origin };
}

function makeSubroutine(cx: Context, callee: FunctionEntry, given: readonly Entry[]): Subroutine {
  const { code } = callee;
  const routine = new Routine(code.name, code.origin);
  const shapes = given.map((arg, index) => parameterShape(cx, callee, index, arg));
  const subroutine: Subroutine = { routine, args: shapes, reads: new Map(), writes: new Map() };
  const { block, state, epoch, inherit, nursery, origin, isTrusted, site, refusals } = cx;
  const depth = cx.frames.length;
  cx.inherit = (cell) => {
    const shape = subroutine.reads.get(cell) ?? globalShape(cx, cell, state.get(cell) ?? inherit(cell));
    subroutine.reads.set(cell, shape);
    return shape;
  };
  Object.assign(cx, {
    block: routine.blocks[0],
    state: new Map(),
    epoch: {},
    nursery: { lists: new Map(), counts: new Map() },
    refusals: undefined,
  });
  try {
    const parameter = () => routine.params[routine.params.push(new Value()) - 1];
    const result = runInLine(
      cx,
      callee,
      shapes.map((shape) => cx.leaves.map(shape, parameter)),
    );
    cx.origin = code.operations[code.operations.length - 1].origin;
    finish(cx, subroutine, result);
  } catch (signal) {
    if (signal !== DEAD_END) throw signal;
  } finally {
    Object.assign(cx, { block, state, epoch, inherit, nursery, origin, isTrusted, site, refusals });
    cx.frames.length = depth;
  }
  orderBlocks(routine);
  cx.subroutines.set(code, [...(cx.subroutines.get(code) ?? []), subroutine]);
  return subroutine;
}

function callSubroutine(
  cx: Context,
  { routine, args: shapes, reads, writes, result }: Subroutine,
  args: readonly Entry[],
): Entry {
  for (const [cell, shape] of reads) cx.storeLeaves(cell, cx.shapeIn(cx.state, cell), shape);
  const operands = shapes.flatMap((shape, index) => {
    const leaves = cx.leaves.of(args[index], shape);
    return cx.leaves.pathsOf(shape).map((path) => leaves.get(path) ?? UNDEFINED);
  });
  const results = routine.results.map(() => new Value());
  cx.emit({ op: "call", callee: routine }, operands, results);
  if (!result) {
    cx.block = undefined;
    throw DEAD_END;
  }
  for (const [cell, shape] of writes) cx.state.set(cell, shape);
  let next = 0;
  return cx.leaves.map(result, () => results[next++]);
}

function refuseRecursion(cx: Context, { code }: FunctionEntry): void {
  const start = cx.frames.findIndex((frame) => frame.code === code);
  if (start < 0) return;
  const chain = [...cx.frames.slice(start).map((frame) => frame.code.name), code.name].join(" -> ");
  cx.refuse(`recursion is not supported: ${chain}`, "the chip has no stack for variables, so use a loop");
}

export function callFunction(cx: Context, callee: FunctionEntry, given: Arguments): Entry {
  const { code, module } = callee;
  const args = bindArguments(cx, callee, given);
  if (cx.isTrial) return runInLine(cx, callee, args);
  let result = NONE;
  const tryNow = () => {
    result = runInLine(cx, callee, args);
  };
  const mayFold = module.name !== "picpy:output" && args.every(isKnown);
  if (mayFold && cx.attempt(code, tryNow)) return result;
  if (module.library === "inlined") return runInLine(cx, callee, args);
  if (!module.library) {
    refuseRecursion(cx, callee);
    cx.changes++;
  }
  if (cx.lessons.inlined.has(code)) return runInLine(cx, callee, args);
  let subroutine = findSubroutine(cx, callee, args);
  try {
    subroutine ??= makeSubroutine(cx, callee, args);
  } catch (error) {
    if (!(error instanceof PicpyError) || cx.lessons.mustRestart || cx.isExhausted || module.library) throw error;
    // In line, where it knows its arguments, it may yet compile. If not, the refusal comes again.
    cx.lessons.inlined.add(code);
    return runInLine(cx, callee, args);
  }
  return callSubroutine(cx, subroutine, args);
}
