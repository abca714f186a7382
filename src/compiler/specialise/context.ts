import type { Board, Chip } from "../../chip/chip.ts";
import type { ConfigValue } from "../../chip/config.ts";
import { PicpyError } from "../../diagnostics/errors.ts";
import type { Origin, Routine } from "../ir/ir.ts";
import type { CompileOptions } from "../options.ts";
import type { Annotation, Code, LoopLayout, Name, Operation } from "../stackcode/operations.ts";
import { DEAD_END, NEEDS_CODE } from "./builder.ts";
import type { Arguments, Cell, Declared, Entry, FunctionEntry, ListObject, ModuleObject } from "./entries.ts";
import { type Edge, Flow } from "./flow.ts";
import type { Lessons } from "./lessons.ts";
import { identity } from "./shapes.ts";
import type { Sources } from "./sources.ts";

/** Stack operations that one walk may spend on trials, and that one trial may spend. */
const TRIAL_STEPS = 3_000_000;
const STEPS_OF_ONE_TRIAL = 1_000_000;
/** Stack operations that one walk may spend on code. A program that fills the chip takes about a twentieth. */
const CODE_STEPS = 600_000;
const OUT_OF_STEPS = Symbol("out of steps");

/** One activation of a function or module. */
export interface Frame {
  readonly code: Code;
  readonly module: ModuleObject;
  readonly locals: Map<string, Cell>;
  stack: Entry[];
  /** The paths that wait at each position. Those that return wait at the end. */
  pending: Map<number, Edge[]>;
  /** Where it was called from. */
  readonly caller: Origin;
}

/** A function as specialised on some arguments and globals. */
export interface Subroutine {
  readonly routine: Routine;
  readonly args: readonly Entry[];
  readonly reads: Map<Cell, Entry>;
  writes: Map<Cell, Entry>;
  /** Absent if it never returns. */
  result?: Entry;
}

/** The lists that one subroutine, or the main program, makes. */
export interface Nursery {
  readonly lists: Map<string, ListObject>;
  /** How often each site has run so far, which tells its lists apart. */
  readonly counts: Map<Operation, number>;
}

export const newCell = (name: string, key: string, isLocal: boolean): Cell => ({
  name,
  key,
  isLocal,
  variables: new Map(),
});

export function globalCell(module: ModuleObject, name: string): Cell {
  const cell =
    module.cells.get(name) ??
    newCell(module.name === "__main__" ? name : `${module.name}.${name}`, `${module.name}.${name}`, false);
  module.cells.set(name, cell);
  return cell;
}

/** One walk of a program's stack code. */
export abstract class Context extends Flow {
  readonly board: Board;
  readonly chip: Chip;
  readonly dialect: CompileOptions["dialect"];
  readonly config: Record<string, ConfigValue> = {};
  readonly eepromDefaults = new Map<number, number>();
  handler?: FunctionEntry;
  readonly frames: Frame[] = [];
  readonly modules = new Map<string, ModuleObject>();
  readonly subroutines = new Map<Code, Subroutine[]>();
  readonly declarations = new Map<Annotation, Declared | undefined>();
  /** The sites that have made a list in this walk. */
  readonly usedSites = new Set<Operation>();
  nursery: Nursery = { lists: new Map(), counts: new Map() };
  /** The operation of the user's program that is being carried out. */
  site: Operation = { op: "pop", origin: this.origin };
  /** Counts what may have changed a list at run time. */
  changes = 0;
  /** Whether an exception with a message has been met, which a program with a UART would have sent. */
  hasSilentMessages = false;
  /**
   * Inside a run-time loop, the refusals met on this walk of its body. They count only if they are met on the last
   * walk too: a later line may give a name its value, or another type, for the passes that follow.
   */
  refusals?: PicpyError[];
  private readonly undoLog: (() => void)[] = [];
  private trialSteps = 0;
  private trialEnd = 0;
  private codeSteps = 0;

  constructor(
    origin: Origin,
    options: CompileOptions,
    readonly sources: Sources,
    readonly lessons: Lessons,
  ) {
    super(origin, options.checks);
    this.board = options.board;
    this.chip = options.board.chip;
    this.dialect = options.dialect;
  }

  abstract call(callee: Entry, args: Arguments): Entry;
  /** Calls a function of the runtime library, named as "module.function". */
  abstract callRuntime(name: string, positional: Entry[], keywords?: Record<string, Entry>): Entry;
  /** Walks a frame's code, and gives the paths that return. */
  abstract walk(frame: Frame): Edge[];

  get frame(): Frame {
    return this.frames[this.frames.length - 1];
  }

  cellOf({ id, scope }: Name, frame = this.frame): Cell {
    if (scope === "global") return globalCell(frame.module, id);
    if (scope !== "local") {
      this.refuse(
        `'${id}' belongs to an enclosing function, and closures are not supported`,
        "pass it as an argument, or make it global",
      );
    }
    const { code, locals, module } = frame;
    const cell =
      locals.get(id) ??
      newCell(`${module.library === "inlined" ? "#" : code.name}.${id}`, `${identity(code)}.${id}`, true);
    locals.set(id, cell);
    return cell;
  }

  step(): void {
    if (this.isTrial) {
      if (++this.trialSteps > this.trialEnd) throw OUT_OF_STEPS;
    } else if (++this.codeSteps > CODE_STEPS) {
      this.refuse(
        "the program is far too large for the chip",
        "use a loop in place of a long comprehension or of repeated code",
      );
    }
  }

  get isExhausted(): boolean {
    return this.codeSteps > CODE_STEPS;
  }

  onUndo(undo: () => void): void {
    this.undoLog.push(undo);
  }

  /** Gives a function that takes back what has been logged since. */
  checkpoint(): () => void {
    const { length } = this.undoLog;
    return () => {
      for (const undo of this.undoLog.splice(length).reverse()) undo();
    };
  }

  /** Runs something at compile time. If it needs the chip, takes it back and gives false. */
  attempt(what: LoopLayout | Code | undefined, act: () => void): boolean {
    if (what && this.lessons.tooLong.has(what)) return false;
    const { block, epoch, origin, site, isTrusted, frame } = this;
    const [state, stack, depth, undo] = [new Map(this.state), [...frame.stack], this.frames.length, this.checkpoint()];
    this.isTrial = true;
    this.trialEnd = Math.min(this.trialSteps + STEPS_OF_ONE_TRIAL, TRIAL_STEPS);
    try {
      act();
      return true;
    } catch (signal) {
      if (signal === OUT_OF_STEPS && what) this.lessons.tooLong.add(what);
      // A refusal is met again, if it matters, when the code is walked in earnest.
      const isExpected =
        signal === OUT_OF_STEPS || signal === NEEDS_CODE || signal === DEAD_END || signal instanceof PicpyError;
      if (!isExpected) throw signal;
      undo();
      Object.assign(this, { block, epoch, origin, site, isTrusted, state });
      this.frames.length = depth;
      frame.stack = stack;
      return false;
    } finally {
      this.isTrial = false;
    }
  }
}
