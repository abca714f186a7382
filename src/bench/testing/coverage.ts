// Line coverage. Each statement is given a `nop`, whose cycles the simulator counts.
import type { Module, Node, Statement } from "../../compiler/syntax/tree.ts";
import type { Symbols } from "../../image/symbols.ts";
import { COVERED } from "../../wire/tests.ts";
import { isDocstring, isFuture, rebuild, supportStatement, withSupport } from "./trees.ts";

const blocksOf = (parent: Node) => ["body", "orelse", "finalbody"].flatMap((key) => Reflect.get(parent, key) ?? []);

function isCounted(node: Node, parent: Node): node is Statement {
  // The body of a class is read as a list of fields, and that of a lambda is an expression.
  if (["ClassDef", "Lambda", "IfExp"].includes(parent.kind) || !blocksOf(parent).includes(node)) return false;
  const statement = node as Statement;
  const isDeclaration =
    node.kind === "Global" || node.kind === "Nonlocal" || (node.kind === "AnnAssign" && !node.value);
  return !isDeclaration && !isDocstring(statement) && !isFuture(statement);
}

export class Coverage {
  /** By file and line. */
  private readonly hits = new Map<string, Map<number, number>>();

  instrument(tree: Module, file: string): Module {
    const lines = this.hits.get(file) ?? new Map<number, number>();
    this.hits.set(file, lines);
    const marked = new Set<number>();
    const counted = rebuild(tree, (node, deeper, parent) => {
      // In `if x: return`, the line counts once.
      if (!isCounted(node, parent) || marked.has(node.line)) return deeper();
      marked.add(node.line);
      lines.set(node.line, lines.get(node.line) ?? 0);
      return [supportStatement(node, "count_line"), deeper()];
    });
    return withSupport(counted);
  }

  add(cyclesAt: Float64Array, { lines }: Symbols): void {
    for (const [address, { file, line }] of lines) {
      const counts = file.startsWith(COVERED) ? this.hits.get(file.slice(COVERED.length)) : undefined;
      if (counts?.has(line)) counts.set(line, (counts.get(line) ?? 0) + cyclesAt[address]);
    }
  }

  get files(): { file: string; lines: [line: number, hits: number][] }[] {
    const files = Array.from(this.hits, ([file, lines]) => ({ file, lines: [...lines].sort((a, b) => a[0] - b[0]) }));
    return files.filter(({ lines }) => lines.length > 0).sort((a, b) => (a.file < b.file ? -1 : 1));
  }

  lcov(): string {
    const records = this.files.map(({ file, lines }) => [
      "TN:",
      `SF:${file.replace(/[\r\n]/g, "?")}`,
      ...lines.map(([line, hits]) => `DA:${line},${hits}`),
      `LF:${lines.length}`,
      `LH:${lines.filter(([, hits]) => hits > 0).length}`,
      "end_of_record\n",
    ]);
    return records.map((record) => record.join("\n")).join("");
  }
}
