import type { Origin } from "../ir/ir.ts";
import type { Located } from "../syntax/tree.ts";
import type { Action, Code, Label, LoopLayout, Name } from "./operations.ts";
import type { Scope } from "./scopes.ts";

export const newLabel = (): Label => ({ at: -1 });

/** Gathers the stack code of one function or module. */
export class Writer {
  /** Where `break` and `continue` lead, innermost last. */
  readonly exits: { readonly leave: Label; readonly next: Label; readonly blocks: number }[] = [];
  /** The tokens of the `with` blocks that are open, innermost last. */
  readonly blocks: Name[] = [];
  private readonly loops: LoopLayout[] = [];

  constructor(
    readonly code: Code,
    readonly scope: Scope,
    readonly sharedGlobals: Set<string>,
  ) {}

  originOf({ line, column }: Located): Origin {
    return { ...this.code.origin, line, column };
  }

  emit(at: Located, action: Action): void {
    this.code.operations.push({ ...action, origin: this.originOf(at) });
  }

  place(label: Label): void {
    label.at = this.code.operations.length;
  }

  store(at: Located, name: Name): void {
    for (const loop of this.loops) loop.stored.push(name);
    this.emit(at, { op: "store", name });
  }

  /** Leaves the `with` blocks beyond the first `kept`. */
  leaveBlocks(at: Located, kept: number): void {
    for (const name of this.blocks.slice(kept).reverse()) {
      this.emit(at, { op: "load", name });
      this.emit(at, { op: "leave" });
    }
  }

  unsupported(at: Located, [what, hint]: readonly [string, string]): void {
    this.emit(at, { op: "unsupported", what, hint });
  }

  loop(at: Located, mode: LoopLayout["mode"], writeTest: () => void, writeBody: () => void): void {
    const loop: LoopLayout = { test: newLabel(), body: newLabel(), end: newLabel(), stored: [], mode };
    this.emit(at, { op: "loop", loop });
    this.loops.push(loop);
    this.place(loop.test);
    writeTest();
    this.place(loop.body);
    writeBody();
    this.emit(at, { op: "jump", to: loop.test });
    this.place(loop.end);
    this.loops.pop();
  }

  /** Loops over the iterable on the stack, and falls out when it is used up. The body starts with the item on the stack. */
  forEach(at: Located, mode: LoopLayout["mode"], writeBody: (next: Label) => void): void {
    const iterator = this.scope.hidden("for");
    const [done, next] = [newLabel(), newLabel()];
    const apply = (op: "more" | "current" | "advance") => {
      this.emit(at, { op: "load", name: iterator });
      this.emit(at, { op });
    };
    this.emit(at, { op: "iterate" });
    this.store(at, iterator);
    this.loop(
      at,
      mode,
      () => {
        apply("more");
        this.emit(at, { op: "branch", when: false, to: done });
      },
      () => {
        apply("current");
        writeBody(next);
        this.place(next);
        apply("advance");
        this.store(at, iterator);
      },
    );
    this.place(done);
  }
}
