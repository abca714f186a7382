// Walks stack code in order. A path that jumps waits at its label until the walk gets there.
import { PicpyError } from "../../diagnostics/errors.ts";
import { isConstant } from "../ir/ir.ts";
import type { Operation } from "../stackcode/operations.ts";
import { truth } from "./arithmetic.ts";
import { DEAD_END } from "./builder.ts";
import { MODULE_BUILTINS } from "./built-in-modules.ts";
import { callBuiltin, PYTHON_BUILTINS } from "./builtins.ts";
import { callFunction } from "./calls.ts";
import { Context, type Frame, globalCell } from "./context.ts";
import { convert, declaredBy } from "./declared.ts";
import { type Arguments, type Cell, type Entry, isGroup, typeName } from "./entries.ts";
import type { Edge } from "./flow.ts";
import { runLoop } from "./loops.ts";
import { callMethod } from "./methods.ts";
import { runtimeModule } from "./modules.ts";
import { perform } from "./operations.ts";
import { storeKept } from "./outsiders.ts";
import { join } from "./shapes.ts";

const MOST_NOTES = 8;

export class Walker extends Context {
  call(callee: Entry, args: Arguments): Entry {
    return this.dispatch(callee, (entry) => {
      if (entry.kind === "function") return callFunction(this, entry, args);
      if (isGroup(entry, "method")) return callMethod(this, entry.items[0], entry.detail ?? "", args);
      const name = entry.kind === "builtin" ? entry.name : "";
      const builtin = PYTHON_BUILTINS.get(name) ?? MODULE_BUILTINS.get(name);
      return builtin
        ? callBuiltin(this, name, builtin, args)
        : this.refuseType(`a ${typeName(entry)} cannot be called`);
    });
  }

  callRuntime(name: string, positional: Entry[], keywords: Record<string, Entry> = {}): Entry {
    const [module, id] = name.split(".");
    const callee = this.load(globalCell(runtimeModule(this, module), id));
    return this.call(callee, { positional, keywords: new Map(Object.entries(keywords)) });
  }

  override store(cell: Cell, entry: Entry): void {
    const kept = this.lessons.keptInRam.get(cell.key);
    if (this.lessons.hasHandler && !cell.isLocal) {
      const shape = this.leaves.shapeOf(entry);
      cell.stored = cell.stored ? join(cell.stored, shape) : shape;
    }
    if (kept) storeKept(this, cell, entry, kept);
    else super.store(cell, entry);
  }

  walk(frame: Frame): Edge[] {
    const { origin, site, isTrusted } = this;
    const end = frame.code.operations.length;
    const depth = this.frames.push(frame) - 1;
    this.isTrusted = frame.module.library === "trusted";
    try {
      this.stretch(0, end, -1);
    } finally {
      this.frames.length = depth;
      Object.assign(this, { origin, site, isTrusted });
    }
    return frame.pending.get(end) ?? [];
  }

  /** Adds the calls that led to a refusal to its notes. */
  private withCallers<Signal>(signal: Signal): Signal | PicpyError {
    if (!(signal instanceof PicpyError) || signal.notes.length > 0 || this.isTrial) return signal;
    const notes = this.frames
      .slice(1)
      .filter(({ module }) => !module.library)
      .reverse()
      .slice(0, MOST_NOTES)
      .map(({ code, caller }) => ({
        message: code.name === "module" ? "imported here" : `${code.name}() is called here`,
        place: caller,
      }));
    return notes.length === 0 ? signal : new PicpyError(signal.code, signal.message, { ...signal, notes });
  }

  private defer(signal: unknown): boolean {
    if (!(signal instanceof PicpyError) || !this.refusals || this.isExhausted) return false;
    this.refusals.push(this.withCallers(signal));
    return true;
  }

  private wait(at: number, edge: Edge): void {
    const { pending } = this.frame;
    const waiting = pending.get(at);
    if (waiting) waiting.push(edge);
    else pending.set(at, [edge]);
  }

  private arrive(at: number): void {
    const { frame } = this;
    const waiting = frame.pending.get(at);
    if (!waiting) return;
    frame.pending.delete(at);
    frame.stack = this.merge(this.block ? [...waiting, this.leave(frame.stack)] : waiting);
  }

  private stretch(from: number, to: number, arrival: number): void {
    const { code, module } = this.frame;
    for (let at = from; at < to; at++) {
      this.arrive(at);
      if (!this.block) continue;
      const operation = code.operations[at];
      if (!module.library) this.site = operation;
      if (module.library !== "inlined") this.origin = operation.origin;
      this.step();
      try {
        this.execute(operation, code.operations[at + 1]);
      } catch (signal) {
        if (this.isTrial || (signal !== DEAD_END && !this.defer(signal))) throw this.withCallers(signal);
        this.block = undefined;
      }
      if (operation.op === "loop") at = operation.loop.end.at - 1;
    }
    this.arrive(arrival);
  }

  private execute(operation: Operation, next: Operation | undefined): void {
    const { frame } = this;
    const pop = () => frame.stack.pop() as Entry;
    if (operation.op === "jump") {
      this.wait(operation.to.at, this.leave(frame.stack));
    } else if (operation.op === "branch") {
      const value = truth(this, pop());
      if (!isConstant(value)) {
        const [ifSet, ifZero] = this.split(value, frame.stack);
        this.wait(operation.to.at, operation.when ? ifSet : ifZero);
        this.resume(operation.when ? ifZero : ifSet);
      } else if ((value !== 0n) === operation.when) {
        this.wait(operation.to.at, this.leave(frame.stack));
      }
    } else if (operation.op === "loop") {
      runLoop(this, operation.loop, (from, to, arrival) => this.stretch(from, to, arrival));
    } else if (operation.op === "return") {
      const result = convert(this, pop(), declaredBy(this, frame.code.annotations.get("return"), frame.module));
      this.wait(frame.code.operations.length, this.leave([result]));
    } else {
      const pushed = perform(this, operation, next);
      if (pushed) frame.stack.push(...("kind" in pushed ? [pushed] : pushed));
    }
  }
}
