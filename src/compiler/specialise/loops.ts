// Loops: run at compile time if they need no code, and otherwise walked until what is known at the top holds.
import type { PicpyError } from "../../diagnostics/errors.ts";
import { Block } from "../ir/ir.ts";
import type { LoopLayout } from "../stackcode/operations.ts";
import { NEEDS_CODE } from "./builder.ts";
import type { Context } from "./context.ts";
import type { State } from "./flow.ts";
import { FORGET, generalise } from "./shapes.ts";

/** Walks the current frame from one position up to another, then joins the paths that wait at `arrival`. */
export type Stretch = (from: number, to: number, arrival: number) => void;

/** Each walk of the body but the last makes some shape more general, and few steps are ever needed. */
const MOST_WALKS = 16;

function parts({ test, body, end }: LoopLayout, stretch: Stretch) {
  return { walkTest: () => stretch(test.at, body.at, body.at), walkBody: () => stretch(body.at, end.at, test.at) };
}

function unroll(cx: Context, loop: LoopLayout, stretch: Stretch): void {
  const { walkTest, walkBody } = parts(loop, stretch);
  while (cx.block) {
    const { epoch } = cx;
    walkTest();
    if (cx.block && cx.epoch !== epoch)
      cx.refuse(
        "the length of a comprehension must be known at compile time",
        "make a list of the largest length, and fill it in a loop",
      );
    walkBody();
  }
}

function startingState(cx: Context, loop: LoopLayout): State {
  const state = new Map(cx.state);
  for (const name of loop.stored) {
    if (name.scope !== "local" && name.scope !== "global") continue;
    const cell = cx.cellOf(name);
    state.set(cell, generalise(cx.shapeIn(cx.state, cell), FORGET.numbers));
  }
  return state;
}

function emitLoop(cx: Context, loop: LoopLayout, stretch: Stretch): void {
  const { walkTest, walkBody } = parts(loop, stretch);
  const { frame, origin, refusals: outer } = cx;
  // A loop whose first test is known to pass is tested at the bottom, which also shows that its body runs.
  const isTested = cx.attempt(undefined, walkTest);
  if (!cx.block) return;
  let state = startingState(cx, loop);
  const entry = cx.leave(frame.stack);
  const pending = [...frame.pending];
  for (let walks = 0; walks < MOST_WALKS; walks++) {
    const undo = cx.checkpoint();
    const header = new Block(origin);
    frame.pending = new Map(pending.map(([at, edges]) => [at, [...edges]]));
    frame.stack = [...entry.stack];
    cx.resume({ block: header, state: new Map(state), stack: [], epoch: {} });
    cx.origin = origin;
    if (loop.mode === "wait") cx.emit({ op: "wait" }, []);
    const refusals: PicpyError[] = [];
    cx.refusals = refusals;
    for (const walk of isTested ? [walkBody, walkTest] : [walkTest, walkBody]) walk();
    cx.refusals = outer;
    const edges = cx.block ? [entry, cx.leave([])] : [entry];
    const joined = cx.joinStates(
      state,
      edges.slice(1).map((edge) => edge.state),
    );
    if ([...joined].every(([cell, shape]) => shape === cx.shapeIn(state, cell))) {
      if (refusals.length > 0 && !outer) throw refusals[0];
      outer?.push(...refusals);
      cx.origin = origin;
      for (const edge of edges) cx.connect(edge, header, state);
      return;
    }
    state = joined;
    undo();
  }
  cx.origin = origin;
  cx.refuse(
    "something in this loop grows on every pass, such as a string or a tuple",
    "print each piece as it is made, or fill a list of fixed length",
  );
}

export function runLoop(cx: Context, loop: LoopLayout, stretch: Stretch): void {
  if (loop.mode === "wait" && cx.isTrial) throw NEEDS_CODE;
  if (loop.mode === "unroll" || cx.isTrial) unroll(cx, loop, stretch);
  else if (loop.mode === "wait" || !cx.attempt(loop, () => unroll(cx, loop, stretch))) emitLoop(cx, loop, stretch);
}
