// Turns variables into SSA values. A local disappears. For a global, a routine's peeks and replaces are gathered:
// it is loaded once, and stored only where a callee or the caller could see it.
import { type Replacements, replaceUses, resolve } from "../ir/edit.ts";
import {
  calleesOf,
  handlerRoutines,
  orderBlocks,
  routinesOf,
  successors,
  usersIn,
  walkDominators,
} from "../ir/graph.ts";
import {
  type Block,
  hasMemory,
  hasVariable,
  type Instruction,
  instruction,
  isConstant,
  type Operand,
  type Program,
  type Routine,
  UNDEFINED,
  Value,
  type Variable,
} from "../ir/ir.ts";

/** The globals that a routine or its callees touch, and those among them that they store to. */
interface Effects {
  readonly touches: Set<Variable>;
  readonly kills: Set<Variable>;
}

/** What is done with a variable behind the back of the routine at hand. */
type Outside = (variable: Variable) => Variable["outside"];

function valueIn(variable: Variable): Value {
  const value = new Value(variable.content);
  if (!variable.name.includes("#")) value.name = variable.name;
  return value;
}

function dominanceFrontiers(routine: Routine): Block[][] {
  const frontiers = routine.blocks.map((): Block[] => []);
  for (const block of routine.blocks) {
    if (block.predecessors.length < 2) continue;
    for (const start of block.predecessors) {
      for (let runner: Block | undefined = start; runner && runner !== block.dominator; runner = runner.dominator) {
        if (frontiers[runner.index].at(-1) === block) break;
        frontiers[runner.index].push(block);
      }
    }
  }
  return frontiers;
}

/** Replaces the loads and stores of the chosen variables by values and block parameters. */
function rename(routine: Routine, isChosen: (variable: Variable) => boolean): void {
  const stores = new Map<Variable, Set<Block>>();
  const crossesBlocks = new Set<Variable>();
  for (const block of routine.blocks) {
    for (const item of block.instructions) {
      if (!hasVariable(item) || !isChosen(item.variable)) continue;
      if (item.op === "store") stores.set(item.variable, (stores.get(item.variable) ?? new Set<Block>()).add(block));
      else if (!stores.get(item.variable)?.has(block)) crossesBlocks.add(item.variable);
    }
  }
  const frontiers = dominanceFrontiers(routine);
  const merged = new Map<Block, Variable[]>();
  for (const variable of crossesBlocks) {
    const joins = new Set<Block>();
    const work = new Set(stores.get(variable));
    for (const block of work) {
      for (const join of frontiers[block.index]) {
        work.add(join);
        joins.add(join);
      }
    }
    for (const join of joins) {
      if (!merged.has(join)) merged.set(join, []);
      merged.get(join)?.push(variable);
      join.params.push(valueIn(variable));
    }
  }

  const current = new Map<Variable, Operand>();
  const replacements: Replacements = new Map();
  walkDominators(routine.blocks[0], (block) => {
    const before: [Variable, Operand][] = [];
    const get = (variable: Variable) => current.get(variable) ?? UNDEFINED;
    const set = (variable: Variable, value: Operand) => {
      before.push([variable, get(variable)]);
      current.set(variable, value);
    };
    const own = merged.get(block) ?? [];
    for (const [i, variable] of own.entries()) set(variable, block.params[block.params.length - own.length + i]);
    block.instructions = block.instructions.filter((item) => {
      if (!hasVariable(item) || !isChosen(item.variable)) return true;
      if (item.op === "store") set(item.variable, resolve(item.args[0], replacements));
      else replacements.set(item.results[0], get(item.variable));
      return false;
    });
    if (block.exit.op === "jump") block.exit.args.push(...(merged.get(block.exit.target) ?? []).map(get));
    return () => {
      for (const [variable, value] of before.reverse()) current.set(variable, value);
    };
  });
  replaceUses(routine, replacements);
}

export function promoteLocals(routine: Routine): void {
  orderBlocks(routine);
  rename(routine, (variable) => variable.isLocal);
}

/** Puts values in locals, so that the blocks that define them can be copied or bypassed. `promoteLocals` ends that. */
export function demote(routine: Routine, values: Iterable<Value>): Map<Value, Variable> {
  const variables = new Map<Value, Variable>();
  for (const value of values)
    variables.set(value, { name: value.name ?? "#", content: new Value(value), isLocal: true });
  for (const block of routine.blocks) {
    const rewritten: Instruction[] = [];
    const save = (defined: readonly Value[]) => {
      for (const value of defined) {
        const variable = variables.get(value);
        if (variable) rewritten.push(instruction({ op: "store", variable }, [value], [], block.exit.origin));
      }
    };
    save(block.params);
    for (const user of usersIn(block)) {
      user.args = user.args.map((arg) => {
        const variable = isConstant(arg) ? undefined : variables.get(arg);
        if (!variable) return arg;
        const loaded = valueIn(variable);
        rewritten.push(instruction({ op: "load", variable }, [], [loaded], user.origin));
        return loaded;
      });
      if (!("results" in user)) continue;
      rewritten.push(user);
      save(user.results);
    }
    block.instructions = rewritten;
  }
  return variables;
}

/** For each block, the globals whose newest value may not be in RAM when it starts, as the sum of their `bits`. */
function findDirty(routine: Routine, effects: ReadonlyMap<Routine, Effects>, bits: ReadonlyMap<Variable, bigint>) {
  const flushed = new Map<Routine, bigint>();
  for (const callee of new Set(calleesOf(routine)))
    flushed.set(
      callee,
      [...(effects.get(callee)?.touches ?? [])].reduce((all, variable) => all | (bits.get(variable) ?? 0n), 0n),
    );
  const dirty = routine.blocks.map(() => 0n);
  for (let changed = true; changed; ) {
    changed = false;
    for (const block of routine.blocks) {
      let now = dirty[block.index];
      for (const item of block.instructions) {
        if (item.op === "store") now |= bits.get(item.variable) ?? 0n;
        if (item.op === "call") now &= ~(flushed.get(item.callee) ?? 0n);
      }
      for (const { index } of successors(block)) {
        const before = dirty[index];
        dirty[index] |= now;
        changed ||= index <= block.index && dirty[index] !== before;
      }
    }
  }
  return dirty;
}

/** Gives each global a local shadow, which is filled after each call that kills it and emptied before each that touches it. */
function shadowGlobals(
  routine: Routine,
  effects: ReadonlyMap<Routine, Effects>,
  shared: ReadonlySet<Variable>,
  outsideOf: Outside,
): void {
  const shadows = new Map<Variable, Variable>();
  for (const item of routine.blocks.flatMap((block) => block.instructions)) {
    if (!hasVariable(item) || item.variable.isLocal || outsideOf(item.variable) === "written") continue;
    if (!shadows.has(item.variable))
      shadows.set(item.variable, { ...item.variable, isLocal: true, outside: undefined });
  }
  if (shadows.size === 0) return;
  const delayed = [...shadows.keys()].filter((variable) => !outsideOf(variable));
  const bits = new Map(delayed.map((variable, index) => [variable, 1n << BigInt(index)]));
  const dirtyAt = findDirty(routine, effects, bits);
  for (const block of routine.blocks) {
    let dirty = dirtyAt[block.index];
    const rewritten: Instruction[] = [];
    let { origin } = routine;
    const copy = (from: Variable, to: Variable) => {
      const value = valueIn(from);
      rewritten.push(
        instruction({ op: "load", variable: from }, [], [value], origin),
        instruction({ op: "store", variable: to }, [value], [], origin),
      );
    };
    const peek = (variables: Iterable<Variable>) => {
      for (const variable of variables) if (shadows.has(variable)) copy(variable, shadows.get(variable) as Variable);
    };
    const replace = (variables: Iterable<Variable>) => {
      for (const variable of variables) {
        const bit = bits.get(variable);
        if (bit === undefined || (dirty & bit) === 0n) continue;
        dirty ^= bit;
        copy(shadows.get(variable) as Variable, variable);
      }
    };
    if (block.index === 0) peek(shared);
    for (const item of block.instructions) {
      origin = item.origin;
      const shadow = hasVariable(item) ? shadows.get(item.variable) : undefined;
      const callee = item.op === "call" ? effects.get(item.callee) : undefined;
      if (callee) replace(callee.touches);
      if (shadow)
        rewritten.push(
          instruction(
            { op: item.op === "load" ? "load" : "store", variable: shadow },
            [...item.args],
            item.results,
            origin,
          ),
        );
      if (!shadow || (item.op === "store" && outsideOf(item.variable))) rewritten.push(item);
      else if (item.op === "store") dirty |= bits.get(item.variable) ?? 0n;
      if (callee) peek(callee.kills);
    }
    origin = block.exit.origin;
    if (block.exit.op === "return") replace(delayed);
    block.instructions = rewritten;
  }
}

export function promote(program: Program): void {
  const effects = new Map<Routine, Effects>();
  const inHandler = handlerRoutines(program);
  const ofHandler: Outside = ({ outside }) => outside;
  const ofMain: Outside = ({ outside, byHandler }) => (byHandler === "written" ? byHandler : (outside ?? byHandler));
  for (const routine of routinesOf(program)) {
    orderBlocks(routine);
    const own: Effects = { touches: new Set(), kills: new Set() };
    for (const item of routine.blocks.flatMap((block) => block.instructions)) {
      const callee = item.op === "call" ? effects.get(item.callee) : undefined;
      for (const variable of callee?.touches ?? []) own.touches.add(variable);
      for (const variable of callee?.kills ?? []) own.kills.add(variable);
      if (hasMemory(item) && !item.memory.data && inHandler.has(routine)) item.memory.isVolatile = true;
      if (!hasVariable(item) || item.variable.isLocal) continue;
      own.touches.add(item.variable);
      if (item.op === "store") own.kills.add(item.variable);
    }
    effects.set(routine, own);
    // Nothing has a value when the main program starts.
    shadowGlobals(
      routine,
      effects,
      routine === program.main ? new Set() : own.touches,
      inHandler.has(routine) ? ofHandler : ofMain,
    );
    promoteLocals(routine);
    if (routine !== program.handler) continue;
    for (const variable of own.touches) variable.byHandler = own.kills.has(variable) ? "written" : "read";
  }
}
