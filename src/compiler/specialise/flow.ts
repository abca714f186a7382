import { Block, isConstant, jump, type Operand, UNDEFINED, Value, type Variable } from "../ir/ir.ts";
import { Builder, DEAD_END, TypeRefusal } from "./builder.ts";
import { type Cell, type Entry, type Epoch, UNBOUND } from "./entries.ts";
import { FORGET, generalise, HELD, join, Leaves, NUMBER_PATH } from "./shapes.ts";
import { TextPool } from "./text-pool.ts";

/** The shape of each variable that the current subroutine has stored to. The run-time leaves are in its variables. */
export type State = Map<Cell, Entry>;

/** A path of control on its way to a label. Its block is still open. */
export interface Edge {
  readonly block: Block;
  readonly state: State;
  readonly stack: readonly Entry[];
  readonly epoch: Epoch;
}

export function variableOf(cell: Cell, path: string): Variable {
  let variable = cell.variables.get(path);
  if (!variable) {
    const name = path === NUMBER_PATH ? cell.name : `${cell.name}.${cell.variables.size}`;
    variable = { name, content: new Value(), isLocal: cell.isLocal, outside: cell.observed && "read" };
    cell.variables.set(path, variable);
  }
  return variable;
}

/** Tracks what is known of variables as control forks and joins. */
export class Flow extends Builder {
  readonly pool = new TextPool(this.origin);
  readonly leaves = new Leaves(this.pool);
  state: State = new Map();
  epoch: Epoch = {};
  /** The shape of a global that the current subroutine has not stored to. */
  inherit: (cell: Cell) => Entry = () => UNBOUND;

  shapeIn(state: State, cell: Cell): Entry {
    return cell.fixed ?? state.get(cell) ?? (cell.isLocal ? UNBOUND : this.inherit(cell));
  }

  load(cell: Cell): Entry {
    const load = (path: string) => this.compute({ op: "load", variable: variableOf(cell, path) }, []);
    return this.leaves.map(this.shapeIn(this.state, cell), load);
  }

  store(cell: Cell, entry: Entry): void {
    const shape = this.leaves.shapeOf(entry);
    const held = cell.observed ? generalise(shape, FORGET.numbers) : shape;
    this.storeLeaves(cell, entry, held);
    if (cell.observed) cell.observed = cell.observed === UNBOUND ? held : join(cell.observed, held);
    this.state.set(cell, cell.observed && shape.kind === "int" ? shape : held);
  }

  /** Stores the leaves that the shape holds at run time, unless they are in place already. */
  storeLeaves(cell: Cell, entry: Entry, shape: Entry): void {
    for (const [path, leaf] of this.leaves.of(entry, shape)) {
      if (leaf === HELD) continue;
      const variable = variableOf(cell, path);
      if (!isConstant(leaf) && !variable.name.includes("#")) leaf.name ??= variable.name;
      this.emit({ op: "store", variable }, [leaf]);
    }
  }

  /** Takes control away, to go on at a label. */
  leave(stack: readonly Entry[]): Edge {
    if (!this.block) throw DEAD_END;
    const edge = { block: this.block, state: this.state, stack, epoch: this.epoch };
    this.block = undefined;
    return edge;
  }

  resume(edge: Edge): void {
    this.block = edge.block;
    this.state = edge.state;
    this.epoch = edge.epoch;
  }

  /** Forks into the paths for a value that is not zero and one that is. */
  split(value: Value, stack: readonly Entry[]): Edge[] {
    const edges = this.branchOn(value).map((block) => ({
      block,
      state: new Map(this.state),
      stack: [...stack],
      epoch: {},
    }));
    this.block = undefined;
    return edges;
  }

  /** A state that all of these fit. */
  joinStates(first: State, others: readonly State[]): State {
    const joined = new Map(first);
    for (const other of others) {
      for (const [cell, shape] of joined) {
        const theirs = this.shapeIn(other, cell);
        if (theirs !== shape) joined.set(cell, join(shape, theirs));
      }
      for (const [cell, shape] of other)
        if (!joined.has(cell)) joined.set(cell, join(this.shapeIn(joined, cell), shape));
    }
    return joined;
  }

  /** Ends the edge with a jump to a block that expects the given state. */
  connect(edge: Edge, target: Block, state: State, args: Operand[] = []): void {
    this.block = edge.block;
    for (const [cell, shape] of state) {
      const mine = this.shapeIn(edge.state, cell);
      if (mine !== shape) this.storeLeaves(cell, mine, shape);
    }
    this.open().exit = jump(target, args, this.origin);
    this.block = undefined;
  }

  /** Joins paths, and gives the stack that they go on with. */
  merge(edges: readonly Edge[]): Entry[] {
    if (edges.length === 0) throw DEAD_END;
    const [first, ...others] = edges;
    if (others.length === 0) {
      this.resume(first);
      return [...first.stack];
    }
    const block = new Block(this.origin);
    const args = edges.map((): Operand[] => []);
    const stack = first.stack.map((entry, depth) => {
      const entries = edges.map((edge) => edge.stack[depth]);
      if (entries.every((other) => other === entry)) return entry;
      const shape = entries.map((other) => this.leaves.shapeOf(other)).reduce(join);
      const leaves = entries.map((other) => this.leaves.of(other, shape));
      return this.leaves.map(shape, (path) => {
        for (const [i, given] of leaves.entries()) args[i].push(given.get(path) ?? UNDEFINED);
        block.params.push(new Value());
        return block.params[block.params.length - 1];
      });
    });
    const state = this.joinStates(
      first.state,
      others.map((edge) => edge.state),
    );
    for (const [i, edge] of edges.entries()) this.connect(edge, block, state, args[i]);
    this.resume({ block, state, stack, epoch: {} });
    return stack;
  }

  /** The result of the first case whose test is not zero. The last case is not tested. */
  select(count: number, test: (index: number) => Operand, result: (index: number) => Entry): Entry {
    const edges: Edge[] = [];
    for (let index = 0; index < count; index++) {
      const value = index === count - 1 ? 1n : test(index);
      if (value === 0n) continue;
      const [chosen, rest] = isConstant(value) ? [] : this.split(value, []);
      if (chosen) this.resume(chosen);
      try {
        edges.push(this.leave([result(index)]));
      } catch (signal) {
        if (signal !== DEAD_END) throw signal;
      }
      if (!rest) break;
      this.resume(rest);
    }
    return this.merge(edges)[0];
  }

  choose(value: Operand, ifSet: () => Entry, ifZero: () => Entry): Entry {
    return this.select(
      2,
      () => value,
      (index) => (index === 0 ? ifSet() : ifZero()),
    );
  }

  /** Acts on whichever option a choice holds. An option of the wrong type raises TypeError if it is ever chosen. */
  dispatch(entry: Entry, act: (option: Entry) => Entry): Entry {
    if (entry.kind !== "choice") return act(entry);
    const { options, selector } = entry;
    let refused = 0;
    return this.select(
      options.length,
      (index) => this.equal(selector, this.leaves.tagOf(options[index])),
      (index) => {
        const { origin } = this;
        try {
          return act(options[index]);
        } catch (error) {
          const isHere = error instanceof TypeRefusal && error.place === origin;
          if (!isHere || ++refused === options.length) throw error;
          return this.stop("TypeError", error.message);
        }
      },
    );
  }
}
