import type { NodeOf } from "../syntax/tree.ts";
import { newLabel, type Writer } from "./writer.ts";

export function writeAssertion(out: Writer, node: NodeOf<"Assert">): void {
  const holds = newLabel();
  out.condition(node.test, true, holds);
  out.expression({ ...node, kind: "Tuple", elts: node.msg ? [node.msg] : [] });
  out.emit(node, { op: "failAssertion" });
  out.place(holds);
}
