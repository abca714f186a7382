// `for` loops. Every iterable is walked by one counter: a range's own value, or a position in a sequence.
import { isConstant, type Operand } from "../ir/ir.ts";
import type { Context } from "./context.ts";
import { bool, type Entry, type Group, group, int, isGroup, NONE } from "./entries.ts";
import { chooseNumber, itemAt, lengthOf, numbersOf } from "./sequences.ts";

const cursor = (start: Operand, stop: Operand, step: Operand, sequence: Entry) =>
  group("cursor", [...[start, start, stop, step].map(int), sequence]);

export function startLoop(cx: Context, iterable: Entry): Entry {
  if (isGroup(iterable, "range")) {
    const [start, stop, step] = numbersOf(iterable);
    return cursor(start, stop, step, NONE);
  }
  if (!isGroup(iterable, "reversed")) return cursor(0n, lengthOf(cx, iterable), 1n, iterable);
  const [sequence] = iterable.items;
  if (isGroup(sequence, "range") && numbersOf(sequence)[2] === 1n) {
    const [start, stop] = numbersOf(sequence);
    return cursor(cx.exact("sub", stop, 1n), cx.exact("sub", start, 1n), -1n, NONE);
  }
  return cursor(cx.exact("sub", lengthOf(cx, sequence), 1n), -1n, -1n, sequence);
}

/** A loop that is entered in two ways may have two kinds of cursor. */
function withCursor(cx: Context, entry: Entry, act: (cursor: Group) => Entry): Entry {
  return cx.dispatch(entry, (option) => (option.kind === "group" ? act(option) : cx.stop("RuntimeError")));
}

export function hasMore(cx: Context, entry: Entry): Entry {
  return withCursor(cx, entry, (state) => {
    const [position, , stop, step] = numbersOf(state);
    return bool(
      chooseNumber(
        cx,
        cx.less(step, 0n),
        () => cx.less(stop, position),
        () => cx.less(position, stop),
      ),
    );
  });
}

function positionOf(cx: Context, state: Group): Operand {
  const [position, start, stop, step] = numbersOf(state);
  if (isConstant(step)) return position;
  // Each side of the loop's test bounds the position in one direction only, so both bounds are promised here.
  const bounds = cx.exact("either", start, stop);
  return cx.exact("atLeast", cx.exact("atMost", position, bounds), bounds);
}

export function currentItem(cx: Context, entry: Entry): Entry {
  return withCursor(cx, entry, (state) => {
    const sequence = state.items[4];
    return sequence.kind === "none" ? int(positionOf(cx, state)) : itemAt(cx, sequence, positionOf(cx, state));
  });
}

export function advance(cx: Context, entry: Entry): Entry {
  return withCursor(cx, entry, (state) => {
    const next = cx.exact("add", positionOf(cx, state), numbersOf(state)[3]);
    return group("cursor", state.items.with(0, int(next)));
  });
}
