// Inserts the changes of PCLATH that `goto` and `call` need to reach another page of flash.
import type { Unit } from "../machine.ts";
import { followers, isFinal, isReturn, isShadowed, type Line, positionsOf } from "./lines.ts";

export const PAGE_WORDS = 2048;
/** The words of a page that are expected to be left once it has its selects. */
export const USABLE_WORDS = 1980;
const PAGE_BITS = [3, 4];
/** Selects move code, which changes the selects. After this many tries they may only grow, so that it ends. */
const FREE_TRIES = 12;

/** The pages that PCLATH may name, as bits. */
type Pages = number;
const ANY_PAGE = 0b1111;
const PAGES_WITH = [0b1010, 0b1100];

/** The bits of PCLATH that must be written to get from any of these pages to one. */
const bitsToSet = (from: Pages, page: number) =>
  [0, 1].filter((bit) => (from & ((page >> bit) & 1 ? ~PAGES_WITH[bit] : PAGES_WITH[bit])) !== 0);

const isPlain = (line: Line) => !line.target && !line.isFixed && !isFinal(line);
const jumpsWithin = ({ verbatim, continues }: Line) => verbatim?.jumps === true && !continues;

/** For each line that is called, the returns that it can reach. */
function returnsOf(lines: readonly Line[], positions: ReturnType<typeof positionsOf>): Map<number, number[]> {
  const returns = new Map<number, number[]>();
  for (const { op, target } of lines) {
    const entry = op === "call" ? positions.get(target) : undefined;
    if (entry === undefined || returns.has(entry)) continue;
    const reached = new Set([entry]);
    for (const at of reached) for (const next of followers(lines, positions, at)) reached.add(next);
    returns.set(
      entry,
      [...reached].filter((at) => isReturn(lines[at]) && !lines[at].jumpsAs),
    );
  }
  return returns;
}

export function selectPages(unit: Unit, lines: readonly Line[]): Line[] {
  if (lines.length <= PAGE_WORDS) return [...lines];
  const pclath = unit.register("PCLATH");
  const positions = positionsOf(lines);
  const returns = returnsOf(lines, positions);
  const targets = lines.map(({ target }) => positions.get(target));
  const isTarget = new Set(targets);
  // A select cannot stand between a skip and its jump, so it goes before the skip.
  const hosts = new Map<number, number>();
  targets.forEach((target, at) => {
    let host = at;
    // Nor should it add to a delay, so it goes before the straight code that leads to one.
    while (jumpsWithin(lines[at]) && host > 0 && !isTarget.has(host) && isPlain(lines[host - 1])) host--;
    while (isShadowed(lines, host)) host--;
    if (target !== undefined) hosts.set(host, target);
    else if (jumpsWithin(lines[at]) || lines[at].restoresPage) hosts.set(host, at);
  });

  const room = lines.map(() => 0);
  const needed: number[][] = [];
  const pageAt: number[] = [];
  const padding: number[] = [];
  for (let tries = 0, isSettled = false; !isSettled; tries++) {
    let address = 0;
    for (const at of lines.keys()) {
      // Such a run gets one select, so it must lie in one page, with the word after it that it may jump to.
      const left = PAGE_WORDS - (address % PAGE_WORDS);
      padding[at] =
        jumpsWithin(lines[at]) && !isShadowed(lines, at) && room[at] + (lines[at].verbatim?.length ?? 0) >= left
          ? left
          : 0;
      address += padding[at];
      pageAt[at] = Math.min(Math.floor(address / PAGE_WORDS), 3);
      address += room[at] + 1;
    }
    const after: Pages[] = lines.map(() => 0);
    for (let isGrowing = true; isGrowing; ) {
      isGrowing = false;
      let [falling, skipping] = [1, 0];
      lines.forEach((line, at) => {
        let pages = falling | (isTarget.has(at) ? 1 << pageAt[at] : 0);
        const wanted = hosts.get(at);
        if (wanted !== undefined) {
          needed[at] = bitsToSet(pages, pageAt[wanted]);
          pages = 1 << pageAt[wanted];
        }
        const before = pages;
        if (line.op === "call")
          pages = (returns.get(targets[at] ?? -1) ?? []).reduce((all, exit) => all | after[exit], 0);
        if (line.entersTable === "far" || line.verbatim?.changesPage) pages = ANY_PAGE;
        if (line.op === "clrf" && line.file === pclath) pages = 1;
        isGrowing ||= isReturn(line) && after[at] !== pages;
        after[at] = pages;
        [falling, skipping] = [
          (isFinal(line) || line.op === "goto" ? 0 : pages) | skipping,
          isShadowed(lines, at + 1) ? before : 0,
        ];
      });
    }
    isSettled = true;
    for (const at of hosts.keys()) {
      const words = tries < FREE_TRIES ? needed[at].length : Math.max(room[at], needed[at].length);
      isSettled &&= words === room[at];
      room[at] = words;
    }
  }

  return lines.flatMap((line, at) => {
    const nops = Array.from(
      { length: padding[at] },
      (): Line => ({ op: "nop", origin: line.origin, weight: 0, labels: [] }),
    );
    if (room[at] === 0) return [...nops, line];
    const page = pageAt[hosts.get(at) ?? 0];
    const bits = room[at] === 2 ? [0, 1] : [needed[at][0] ?? 0];
    const { origin, weight } = line;
    // A stop is known by its jump to itself, which must not take in the selects.
    const own = line.labels.filter((label) => line.isFixed && label === line.target);
    const labels = line.labels.filter((label) => !own.includes(label));
    const selects = bits.map(
      (bit, index): Line => ({
        op: (page >> bit) & 1 ? "bsf" : "bcf",
        file: pclath,
        bit: PAGE_BITS[bit],
        origin,
        weight,
        labels: index === 0 ? labels : [],
      }),
    );
    return [...nops, ...selects, { ...line, labels: own }];
  });
}
