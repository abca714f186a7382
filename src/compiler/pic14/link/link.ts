// Joins the procedures into one list of words, in which every address is final.
import { calleesOf, isSkip, type Label, type Procedure, type Unit } from "../machine.ts";
import { Layout } from "./layout.ts";
import { depthsOf, isFinal, isShadowed, type Line, tidyLines } from "./lines.ts";
import { outline } from "./outline.ts";
import { selectPages } from "./pages.ts";
import { locatorLines, tableLines } from "./tables.ts";

/** A bootloader runs these from a copy, so nothing may jump into them or skip out of them. */
const VECTOR_WORDS = 4;
const NEAR_WORDS = 256;

/** Callers come before their callees, and a procedure that ends by jumping to another is followed by it. */
function inOrder(unit: Unit, code: ReadonlyMap<Procedure, Line[]>): Line[] {
  const placed = new Set<Procedure>();
  const work = [unit.main];
  for (let procedure = work.pop(); procedure; procedure = work.pop()) {
    if (placed.has(procedure)) continue;
    placed.add(procedure);
    const last = code.get(procedure)?.at(-1);
    work.push(...new Set(calleesOf(procedure).reverse()), ...(last?.op === "goto" && last.callee ? [last.callee] : []));
  }
  return [...placed].flatMap((procedure) => code.get(procedure) ?? []);
}

function withoutUnreached(lines: readonly Line[]): Line[] {
  const depths = depthsOf(lines);
  const resumed = new Set(lines.map(({ jumpsAs, target }) => jumpsAs === "return" && target));
  return lines.filter(
    (line, at) => depths[at] >= 0 || line.isFixed || line.jumpsAs || line.labels.some((label) => resumed.has(label)),
  );
}

const filler = (model: Line, fields: Partial<Line>): Line => ({
  op: "nop",
  origin: model.origin,
  labels: [],
  weight: 0,
  ...fields,
});

/** Puts the near tables where control does not flow, within the first 256 words. */
function withNearTables(lines: readonly Line[], tables: readonly Line[], isPaged: boolean): Line[] {
  if (tables.length === 0) return [...lines];
  const isGap = (at: number) =>
    isFinal(lines[at - 1]) &&
    !isShadowed(lines, at - 1) &&
    lines[at]?.op !== "word" &&
    !(lines[at - 1].entersTable || (lines[at - 1].op === "retlw" && lines[at - 1].isFixed));
  // Page selects can triple the words that come before the tables.
  const latest = Math.min(Math.floor((NEAR_WORDS - tables.length) / (isPaged ? 3 : 1)), lines.length);
  for (let at = latest; at >= VECTOR_WORDS; at--) if (isGap(at)) return lines.toSpliced(at, 0, ...tables);
  let cut = VECTOR_WORDS - 1;
  while (isShadowed(lines, cut) || lines[cut].op === "word") cut++;
  const rest: Label = {};
  return [
    ...lines.slice(0, cut),
    filler(lines[cut], { op: "goto", target: rest }),
    ...tables,
    { ...lines[cut], labels: [...lines[cut].labels, rest] },
    ...lines.slice(cut + 1),
  ];
}

function withSafeStart(lines: readonly Line[]): Line[] {
  const targets = new Set(lines.map(({ target }) => target));
  const first = lines.findIndex(({ labels }) => labels.some((label) => targets.has(label)));
  const isSafe = (padding: number) =>
    (first < 0 || first + padding >= VECTOR_WORDS) &&
    !(padding < VECTOR_WORDS && isSkip(lines[VECTOR_WORDS - 1 - padding] ?? filler(lines[0], {})));
  let padding = 0;
  while (!isSafe(padding)) padding++;
  return [...Array.from({ length: padding }, () => filler(lines[0], {})), ...lines];
}

export function link(unit: Unit, mayInterrupt: boolean, skipped: readonly string[]): Line[] {
  const procedures = unit.procedures();
  const layout = new Layout(unit, mayInterrupt);
  const located = new Map(
    unit.slots.flatMap((slot) => (slot.kind === "array" && slot.locator ? [[slot.locator.code, slot] as const] : [])),
  );
  const tables = procedures.filter(({ table }) => table);
  const far = tables.filter(({ table }) => table?.low);
  const code = new Map(
    procedures
      .filter(({ table }) => !table)
      .map((procedure): [Procedure, Line[]] => {
        const array = located.get(procedure);
        return [procedure, array ? locatorLines(unit, array) : layout.procedure(procedure)];
      }),
  );
  const linesOfTables = (chosen: readonly Procedure[]) =>
    chosen.flatMap((table) => tableLines(unit, table, far.length > 0));
  const data = [linesOfTables(tables.filter((table) => !far.includes(table))), linesOfTables(far)];
  // Calls of tables must be seen to use the stack, so their first words stand in for them until the code is final.
  const stubs = tables.map(
    (table): Line => ({ op: "return", origin: table.origin, labels: [table.label], weight: 0, isFixed: true }),
  );
  let lines = tidyLines(withoutUnreached([...inOrder(unit, code), ...stubs]));
  if (!skipped.includes("outline")) lines = outline(lines, unit.cycleValue);
  const stubLabels = new Set(tables.map(({ label }) => label));
  lines = withSafeStart(lines.filter(({ labels }) => !labels.some((label) => stubLabels.has(label))));
  const words = lines.length + data[0].length + data[1].length;
  return selectPages(unit, [...withNearTables(lines, data[0], words > 2048), ...data[1]]);
}
