// Rewrites `assert` so that one that fails sends the values that it compared, as pytest does.
import type { ComparisonOperator, Expression, Module } from "../../compiler/syntax/tree.ts";
import { constantAt, nameAt, rebuild, supportCall } from "./trees.ts";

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

export function explainAssertions(tree: Module): Module {
  let middles = 0;

  /** The same condition. Each part that can make it false by itself says why. */
  function explained(test: Expression): Expression {
    if (test.kind === "BoolOp" && test.op === "And") return { ...test, values: test.values.map(explained) };
    const isNegated = test.kind === "UnaryOp" && test.op === "Not";
    const inner = isNegated ? test.operand : test;
    if (inner.kind === "Constant") return test;
    const wanted = constantAt(test, !isNegated);
    if (inner.kind !== "Compare" || (isNegated && inner.ops.length > 1))
      return supportCall(test, "check", [inner, wanted]);
    let { left } = inner;
    const values = inner.ops.map((op, index) => {
      const [value, target] = [inner.comparators[index], nameAt(test, `assert#${middles++}`)];
      const isLast = index === inner.ops.length - 1;
      const right: Expression = isLast
        ? value
        : { line: value.line, column: value.column, kind: "NamedExpr", target, value };
      const call = supportCall(test, "compare", [left, constantAt(test, SPELLINGS[op]), right, wanted]);
      left = target;
      return call;
    });
    return values.length === 1
      ? values[0]
      : { line: test.line, column: test.column, kind: "BoolOp", op: "And", values };
  }
  return rebuild(tree, (node, deeper) => (node.kind === "Assert" ? { ...node, test: explained(node.test) } : deeper()));
}
