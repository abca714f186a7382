import type { Expression } from "../syntax/tree.ts";
import type { Annotation } from "./operations.ts";
import type { Writer } from "./writer.ts";

/** Anything but names and their subscripts has an empty path, and declares nothing. */
export function readAnnotation(out: Writer, node: Expression): Annotation {
  const origin = out.originOf(node);
  if (node.kind === "Name") return { path: [node.id], args: [], origin };
  if (node.kind === "Constant" && typeof node.value === "bigint")
    return { path: [], args: [], origin, number: node.value };
  if (node.kind === "Constant" && typeof node.value === "string" && /^[ui]\d+$/.test(node.value)) {
    return { path: [node.value], args: [], origin };
  }
  if (node.kind === "BinOp") {
    return { path: [], args: [readAnnotation(out, node.left), readAnnotation(out, node.right)], origin };
  }
  if (node.kind !== "Attribute" && node.kind !== "Subscript") return { path: [], args: [], origin };
  const { path } = readAnnotation(out, node.value);
  if (node.kind === "Attribute") return { path: [...path, node.attr], args: [], origin };
  const args = node.slice.kind === "Tuple" ? node.slice.elts : [node.slice];
  return { path, args: args.map((arg) => readAnnotation(out, arg)), origin };
}
