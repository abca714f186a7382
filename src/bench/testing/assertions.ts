// Rewrites `assert` so that one that fails sends the values that it compared, as pytest does.
import type { ComparisonOperator, Expression, Module, NodeOf, Statement } from "../../compiler/syntax/tree.ts";
import { repr } from "../values.ts";
import { assignment, constantAt, nameAt, rebuild, supportStatement } from "./trees.ts";

const SPELLINGS: Readonly<Record<ComparisonOperator, string>> = {
  Eq: "==",
  NotEq: "!=",
  Lt: "<",
  LtE: "<=",
  Gt: ">",
  GtE: ">=",
  Is: "is",
  IsNot: "is not",
  In: "in",
  NotIn: "not in",
};

export interface Assertion {
  readonly file: string;
  readonly line: number;
  readonly isNegated: boolean;
  readonly operator?: string;
  /** The `repr()` of each operand that is a literal, which the chip need not send. */
  readonly literals: readonly (string | undefined)[];
}

export function describeAssertion({ isNegated, operator, literals }: Assertion, sent: readonly (string | undefined)[]) {
  const values = literals.map((literal, index) => literal ?? sent[index] ?? "?");
  return { assertion: `assert ${isNegated ? "not " : ""}${values.join(` ${operator} `)}`, values };
}

function literalOf(node: Expression): string | undefined {
  if (node.kind === "UnaryOp" && node.op === "USub" && node.operand.kind === "Constant")
    return typeof node.operand.value === "bigint" ? repr(-node.operand.value) : undefined;
  if (node.kind !== "Constant") return undefined;
  const { value } = node;
  if (value instanceof Uint8Array) return repr({ type: "bytes", items: Array.from(value, BigInt) });
  return typeof value === "object" && value !== null ? undefined : repr(value);
}

/** Each assertion is added to `table`, whose positions number them. */
export function explainAssertions(tree: Module, file: string, table: Assertion[]): Module {
  function rewrite(statement: NodeOf<"Assert">, test: Expression): Statement[] {
    if (test.kind === "BoolOp" && test.op === "And") return test.values.flatMap((part) => rewrite(statement, part));
    const isNegated = test.kind === "UnaryOp" && test.op === "Not";
    const inner = isNegated ? test.operand : test;
    if (inner.kind === "Constant") return [{ ...statement, test }];
    const comparison = inner.kind === "Compare" && (!isNegated || inner.ops.length === 1) ? inner : undefined;
    const operands = comparison ? [comparison.left, ...comparison.comparators] : [inner];
    const literals = operands.map(literalOf);
    const first = table.length;
    const nameOf = (index: number) => `assert#${first}.${index}`;
    const kept = operands.map((operand, index) => (literals[index] ? operand : nameAt(operand, nameOf(index))));
    const keep = (index: number) => (literals[index] ? [] : [assignment(nameOf(index), operands[index])]);

    function check(index: number, op?: ComparisonOperator): Statement {
      const sides = op ? [index, index + 1] : [index];
      const value: Expression = op
        ? { ...inner, kind: "Compare", left: kept[index], ops: [op], comparators: [kept[index + 1]] }
        : kept[index];
      const facts = { operator: op && SPELLINGS[op], literals: sides.map((side) => literals[side]) };
      const number = BigInt(table.push({ file, line: statement.line, isNegated, ...facts }) - 1);
      const failure = [
        ...sides.flatMap((side, position) =>
          literals[side] ? [] : [supportStatement(statement, position ? "show_right" : "show_left", [kept[side]])],
        ),
        supportStatement(statement, "name_assertion", [constantAt(statement, number)]),
        { ...statement, test: constantAt(statement, false) },
      ];
      const fails: Expression = isNegated ? value : { ...inner, kind: "UnaryOp", op: "Not", operand: value };
      return { line: statement.line, column: statement.column, kind: "If", test: fails, body: failure, orelse: [] };
    }

    const checks = comparison?.ops.flatMap((op, index) => [...keep(index + 1), check(index, op)]) ?? [check(0)];
    return [...keep(0), ...checks];
  }
  return rebuild(tree, (node, deeper) => (node.kind === "Assert" ? rewrite(node, node.test) : deeper()));
}
