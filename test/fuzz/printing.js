import { py, statement } from "./code.js";
import { boolean, condition, index, integer, upTo } from "./expressions.js";

function formatSpec({ random }) {
  const optional = (probability, ...texts) => (random.chance(probability) ? random.pick(texts) : "");
  const type = random.pick(["", "d", "d", "x", "X", "X", "b", "o"]);
  const isDecimal = type === "" || type === "d";
  const align = optional(0.35, "<", ">", "^", "=", "*>", ".<", "-^", "0>", "_=");
  const width = optional(0.8, 1, 2, 3, 4, 5, 6, 8, 11, 12);
  const flags = `${optional(0.2, "+", " ", "-")}${isDecimal ? "" : optional(0.3, "#")}${width && optional(0.4, "0")}`;
  return `${align}${flags}${width}${isDecimal ? optional(0.15, ",", "_") : optional(0.08, "_")}${type}`;
}

function field(scope, depth) {
  const { random } = scope;
  return random.choose([
    [8, () => py`{${integer(scope, depth)}:${formatSpec(scope)}}`],
    [2, () => py`{${integer(scope, depth)}}`],
    [1, () => py`{${boolean(scope, 0)}${random.pick(["", ":d", ":3"])}}`],
    [1, () => py`{${upTo(scope, 63)} + 48:c}`],
  ]);
}

function printed(scope, depth) {
  const { random, profile } = scope;
  const text = random.pick(scope.lists.filter(({ isText }) => isText));
  const between = () => random.pick(["", " ", "=", " °C ", "%", "{{", "\\t"]);
  return random.choose([
    [6, () => integer(scope, depth)],
    [1.5, () => boolean(scope, depth - 1)],
    [0.15, () => py`${condition(scope, 0)} ${random.pick(["and", "or"])} ${condition(scope, 0)}`],
    [0.3, () => py`"on" if ${condition(scope, 0)} else "off"`],
    [0.3, () => py`chr(${upTo(scope, 25)} + 97)`],
    [0.5, () => text && py`${text.name}[${index(scope, text)}]`],
    [12 * profile.weights.format, () => py`f"${between()}${field(scope, depth)}${between()}"`],
    [4 * profile.weights.format, () => py`f"${field(scope, 0)}${between()}${field(scope, 0)}"`],
  ]);
}

export function print(scope) {
  const { random, profile } = scope;
  const items = random.times(1, 2, () => printed(scope, profile.depth));
  if (random.chance(0.1)) items.push(`sep="${random.pick(["", ",", ": "])}"`);
  if (random.chance(0.15)) items.push(`end="${random.pick(["", " ", ";\\n"])}"`);
  scope.spend(8);
  return [statement(py`print(${items})`)];
}
