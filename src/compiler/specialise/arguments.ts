import { didYouMean } from "../../diagnostics/suggest.ts";
import type { Context } from "./context.ts";
import { convert, declaredBy } from "./declared.ts";
import { type Arguments, type Entry, type FunctionEntry, group } from "./entries.ts";
import { checkKeepable } from "./variables.ts";

/** The value of each of the function's parameters, as its declared type holds it. */
export function bindArguments(
  cx: Context,
  { code, module, items }: FunctionEntry,
  { positional, keywords }: Arguments,
): Entry[] {
  const { name, parameters } = code;
  const usage = `it is defined on line ${code.origin.line} as ${name}(${parameters.map((parameter) => parameter.name).join(", ")})`;
  const slots = parameters.filter(({ kind }) => kind === "positional" || kind === "either").length;
  if (positional.length > slots && !parameters.some(({ kind }) => kind === "rest")) {
    cx.refuseType(
      `${name}() takes at most ${slots} positional argument${slots === 1 ? "" : "s"}, but is given ${positional.length}`,
      usage,
    );
  }
  const named = parameters
    .filter(({ kind }) => kind === "either" || kind === "keyword")
    .map((parameter) => parameter.name);
  for (const keyword of keywords.keys()) {
    if (!named.includes(keyword))
      cx.refuseType(`${name}() has no keyword argument '${keyword}'`, didYouMean(keyword, named) ?? usage);
  }
  if (!module.library) for (const entry of [...positional, ...keywords.values()]) checkKeepable(cx, entry);

  const defaults = [...items];
  return parameters.map((parameter, index) => {
    if (parameter.kind === "rest") return group("tuple", positional.slice(slots));
    const usual = parameter.hasDefault ? defaults.shift() : undefined;
    const byPosition = index < slots ? positional[index] : undefined;
    const byKeyword = keywords.get(parameter.name);
    if (byPosition && byKeyword) cx.refuseType(`${name}() is given the argument '${parameter.name}' twice`, usage);
    const entry =
      byPosition ?? byKeyword ?? usual ?? cx.refuseType(`${name}() is missing the argument '${parameter.name}'`, usage);
    return convert(cx, entry, declaredBy(cx, code.annotations.get(parameter.name), module));
  });
}
