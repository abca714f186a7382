/** Labels points 0 or 1 so that the links between unequal labels cost least. Points 0 and 1 have those labels. */
export class MinCut {
  private readonly links: number[][] = [[], []];
  /** Each link is two arcs, whose numbers differ in the lowest bit. */
  private readonly heads: number[] = [];
  private readonly room: number[] = [];

  point(): number {
    return this.links.push([]) - 1;
  }

  link(a: number, b: number, cost: number): void {
    if (a === b) return;
    this.links[a].push(this.heads.push(b) - 1);
    this.links[b].push(this.heads.push(a) - 1);
    this.room.push(cost, cost);
  }

  /** For each point that point 1 still reaches, the arc that reached it. The search stops at point 0. */
  private search(): Map<number, number> {
    const arcs = new Map([[1, -1]]);
    for (const point of arcs.keys()) {
      for (const arc of this.links[point]) {
        if (this.room[arc] <= 0 || arcs.has(this.heads[arc])) continue;
        arcs.set(this.heads[arc], arc);
        if (this.heads[arc] === 0) return arcs;
      }
    }
    return arcs;
  }

  /** Gives each point's label. Costs must be whole numbers. */
  solve(): (point: number) => number {
    for (;;) {
      const arcs = this.search();
      if (!arcs.has(0)) return (point) => Number(arcs.has(point));
      const path: number[] = [];
      for (let arc = arcs.get(0) ?? -1; arc >= 0; arc = arcs.get(this.heads[arc ^ 1]) ?? -1) path.push(arc);
      const flow = path.reduce((least, arc) => Math.min(least, this.room[arc]), Number.POSITIVE_INFINITY);
      for (const arc of path) {
        this.room[arc] -= flow;
        this.room[arc ^ 1] += flow;
      }
    }
  }
}
