// From stack code to IR. The program is walked until a walk has had nothing to take back.

import { configWord } from "../../chip/config.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import { didYouMean } from "../../diagnostics/suggest.ts";
import { orderBlocks } from "../ir/graph.ts";
import { type Program, type Readable, Routine } from "../ir/ir.ts";
import type { CompileOptions } from "../options.ts";
import type { ModuleCode } from "../stackcode/operations.ts";
import { walkHandler } from "./chip/handler.ts";
import { openModule, runModule } from "./names/modules.ts";
import { learnBounds } from "./sequences/capacities.ts";
import { memoryOf } from "./sequences/lists.ts";
import type { Sources } from "./sources.ts";
import { globalCell } from "./state/context.ts";
import { aType, type Cell, type Entry, isGroup, type ModuleObject, optionsOf, UNBOUND } from "./state/entries.ts";
import { variableOf } from "./state/flow.ts";
import { Lessons } from "./state/lessons.ts";
import { FORGET, NUMBER_PATH } from "./state/shapes.ts";
import { Walker } from "./walker.ts";

function readable(cx: Walker, cell: Cell, entry: Entry, paths: string[]): Readable {
  const numberKind = (shape: Entry) => (shape.kind === "int" && shape.isBool === 1n ? "bool" : "int");
  if (entry.kind === "int") {
    if (typeof entry.value === "bigint")
      return { kind: "constant", value: entry.isBool ? entry.value !== 0n : entry.value };
    const [path] = paths.splice(0, typeof entry.isBool === "bigint" ? 1 : 2);
    return { kind: numberKind(entry), variable: variableOf(cell, path) };
  }
  if (entry.kind === "none" || entry.kind === "str")
    return { kind: "constant", value: entry.kind === "str" ? entry.value : null };
  const list = entry.kind === "list" ? entry.object : undefined;
  if (list?.ram?.shape.kind === "int" && !list.ram.size) {
    const memory = memoryOf(list, list.ram, NUMBER_PATH);
    memory.isReadOutside = true;
    return { kind: "memory", memory, item: numberKind(list.ram.shape) };
  }
  const items = list && !list.ram ? list.items : isGroup(entry, "tuple") ? entry.items : undefined;
  if (items) return { kind: "list", items: items.map((item) => readable(cx, cell, item, paths)) };
  throw new PicpyError("usage", `'${cell.name}' cannot be read: it holds ${aType(entry)}`, {
    hint: "read integers, booleans, or lists of them",
  });
}

function readables(cx: Walker, module: ModuleObject, names: readonly string[]): Map<string, Readable> {
  return new Map(
    names.map((name) => {
      const cell = globalCell(module, name);
      const shape = cell.observed ?? UNBOUND;
      if (optionsOf(shape).includes(UNBOUND)) {
        const globals = [...module.cells.keys()].filter((other) => !names.includes(other));
        throw new PicpyError("usage", `the program has no global '${name}' to read`, {
          hint: didYouMean(name, globals),
        });
      }
      return [name, readable(cx, cell, shape, cx.leaves.pathsOf(shape))];
    }),
  );
}

function walkProgram(code: ModuleCode, sources: Sources, options: CompileOptions, lessons: Lessons): Program {
  lessons.startWalk();
  const cx = new Walker(code.origin, options, sources, lessons);
  const main = new Routine("main", code.origin);
  const module = openModule(cx, { name: "__main__", cells: new Map(), code });
  for (const name of options.read ?? []) globalCell(module, name).observed = UNBOUND;
  for (const name of code.sharedGlobals) {
    const { key } = globalCell(module, name);
    lessons.forgetting.set(key, lessons.forgetting.get(key) ?? FORGET.numbers);
  }
  cx.block = main.blocks[0];
  cx.untilDeadEnd(() => {
    runModule(cx, module, "");
    cx.origin = code.operations[code.operations.length - 1].origin;
    cx.stop();
  });
  orderBlocks(main);
  const handler = cx.handlers.length > 0 ? walkHandler(cx, module, code) : undefined;
  const settings = { configWord: configWord(cx.board, cx.config), eeprom: cx.eepromDefaults };
  const program = { main, handler, readable: readables(cx, module, options.read ?? []), ...settings };
  if (cx.measures.size > 0 && !lessons.mustRestart) {
    learnBounds(cx, program);
    lessons.mustRestart = true;
  }
  return program;
}

/** Each walk learns all that it can, so even a large program needs only a few. */
const MOST_WALKS = 200;

export function specialise(code: ModuleCode, sources: Sources, options: CompileOptions): Program {
  const lessons = new Lessons(code.origin);
  for (let walks = 0; walks < MOST_WALKS; walks++) {
    try {
      const program = walkProgram(code, sources, options, lessons);
      if (!lessons.uses.endWalk(true) && !lessons.mustRestart) return program;
    } catch (error) {
      // A refusal may rest on what has just turned out false.
      if (!(error instanceof PicpyError && (lessons.uses.endWalk(false) || lessons.mustRestart))) throw error;
    }
  }
  throw new PicpyError("source", "what the lists of this program hold never settles", {
    place: code.origin,
    hint: "there is no heap, so a list cannot hold ever deeper tuples or lists",
  });
}
