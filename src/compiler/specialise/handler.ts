// The interrupt handler. It is walked last, when everything that the main program stores is known.
import { orderBlocks } from "../ir/graph.ts";
import { Routine } from "../ir/ir.ts";
import { DEAD_END } from "./builder.ts";
import type { Context } from "./context.ts";
import { type Cell, type Entry, type FunctionEntry, isKnown, typeName, UNBOUND } from "./entries.ts";
import { keepInRam } from "./outsiders.ts";

const USER = "the interrupt handler";

export function declareHandler(cx: Context, entry: Entry): Entry {
  cx.open();
  if (entry.kind !== "function") cx.refuseType(`@interrupt takes a function, not a ${typeName(entry)}`);
  if (entry.code.parameters.length > 0)
    cx.refuse("an interrupt handler takes no arguments", "use globals to talk to the main program");
  if (cx.handler && cx.handler.code !== entry.code) {
    cx.refuse(
      `the chip has one interrupt handler, and ${cx.handler.code.name}() is it`,
      "test each source's flag in that one",
    );
  }
  cx.lessons.mustRestart ||= !cx.lessons.hasHandler;
  cx.lessons.hasHandler = true;
  cx.handler = entry;
  return entry;
}

/** It may run at any moment, so it knows a global only if that is given one value, once, and never changed. */
function globalInHandler(cx: Context, cell: Cell): Entry {
  const stored = cx.lessons.keptInRam.get(cell.key)?.shape ?? cell.stored ?? UNBOUND;
  return isKnown(stored) ? stored : keepInRam(cx, cell, stored, USER);
}

export function walkHandler(cx: Context, handler: FunctionEntry): Routine {
  const routine = new Routine("interrupt", handler.code.origin);
  // What it calls is compiled again, so that it never shares a frame or a buffer with the code that it interrupts.
  cx.subroutines.clear();
  for (const name of cx.modules.keys()) if (/^(picpy:|_intrinsics$)/.test(name)) cx.modules.delete(name);
  const inherit = (cell: Cell) => globalInHandler(cx, cell);
  const nursery = { lists: new Map(), counts: new Map() };
  Object.assign(cx, {
    block: routine.blocks[0],
    state: new Map(),
    epoch: {},
    inherit,
    nursery,
    origin: routine.origin,
  });
  const { module, code } = handler;
  cx.frames.push({
    code: module.code ?? code,
    module,
    locals: new Map(),
    stack: [],
    pending: new Map(),
    caller: routine.origin,
  });
  try {
    cx.call(handler, { positional: [], keywords: new Map() });
    for (const cell of cx.state.keys()) if (cell.stored) keepInRam(cx, cell, cell.stored, USER);
    cx.open().exit = { op: "return", args: [], seen: [], origin: cx.origin };
  } catch (signal) {
    if (signal !== DEAD_END) throw signal;
  }
  orderBlocks(routine);
  return routine;
}
