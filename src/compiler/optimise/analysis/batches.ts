// A sum that starts again with its counter, as in `total += x; n += 1; if n == 16: total = n = 0`, takes no more
// steps than the counter has room for, however long its loop runs.
import type { Loop } from "../../ir/graph.ts";
import type { Block } from "../../ir/ir.ts";
import { ANY, EMPTY, intersect, isBounded, isEmpty, min, type Range, union } from "../../ir/range.ts";
import { driftOf, isSteady, type Progress, type Progression, type Route, sum } from "./progress.ts";

const MOST_ROUTES = 64;

/** Every choice of a way into each of the joins. Some may be impossible, which does no harm. */
function routesThrough(joins: ReadonlyMap<Block, readonly Block[]>): Route[] {
  if ([...joins.values()].reduce((count, ways) => count * ways.length, 1) > MOST_ROUTES) return [new Map()];
  let routes: Route[] = [new Map()];
  for (const [join, ways] of joins)
    routes = routes.flatMap((route) => ways.map((way) => new Map(route).set(join, way)));
  return routes;
}

/** Bounds the header's parameter at `index`, which enters in `start`. `steps` has the progress of every parameter. */
export function reachInBatches(
  progression: Progression,
  loop: Loop,
  steps: readonly Progress[],
  index: number,
  start: Range,
): Range {
  function reachBy(counter: number): Range {
    const { found } = loop.header.params[counter];
    const { by } = steps[counter];
    if (!isBounded(found) || isEmpty(found) || isEmpty(by) || by.lo < 0n === by.hi > 0n) return ANY;
    const room = found.hi - found.lo;
    let [starts, moves, stride] = [start, EMPTY, room + 1n];
    for (const route of routesThrough(progression.joinsOf(loop, [index, counter]))) {
      const step = progression.of(loop, index, route);
      starts = union(starts, step.to ?? EMPTY);
      if (isEmpty(step.by)) continue;
      // While the sum goes on, the counter may not go back, and must move whenever the sum does.
      const count = progression.of(loop, counter, route);
      const least = by.lo < 0n ? -count.by.hi : count.by.lo;
      if (!isSteady(step) || !isBounded(step.by) || !isSteady(count) || least < 0n) return ANY;
      if (step.by.lo === 0n && step.by.hi === 0n) continue;
      if (least === 0n) return ANY;
      moves = union(moves, step.by);
      stride = min(stride, least);
    }
    return sum(starts, driftOf(moves, room / stride));
  }
  return steps.map((_, counter) => reachBy(counter)).reduce(intersect);
}
