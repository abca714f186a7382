// Builds text. What is known becomes a string; the rest becomes a rope, which costs nothing until it is printed.

import { isConstant } from "../ir/ir.ts";
import type { Context } from "./context.ts";
import {
  type Entry,
  group,
  holds,
  type Int,
  int,
  isFloat,
  isGroup,
  isKnown,
  isNumber,
  isText,
  knownInt,
  optionsOf,
  str,
  typeName,
} from "./entries.ts";
import { formatFloat, isFloatFormat } from "./floats/formats.ts";
import { truncate } from "./floats/numbers.ts";
import { formatInteger, pad, parseSpec, quote, type Spec } from "./format-spec.ts";
import { checkLength, knownItems } from "./lists.ts";
import { allItems, asInteger, refuseBuiltText } from "./sequences.ts";

/** Python refuses to turn longer integers into decimal. */
const LARGEST_PRINTABLE = 10n ** 4300n;

/** The `detail` of fields that are not format specifications. A list's is followed by `cx.changes` at its making. */
export const FIELD = { repeat: "!repeat", list: "!list", quoted: "!quoted" } as const;

const field = (detail: string, ...items: Entry[]) => group("rope", [group("field", items, detail)]);

/** Joins pieces of text, and repeats the whole if a count is given. */
export function concatenate(cx: Context, pieces: readonly Entry[], count?: Entry): Entry {
  const parts: Entry[] = [];
  for (const part of pieces.flatMap((piece) => (isGroup(piece, "rope") ? piece.items : [piece]))) {
    if (part.kind === "line") refuseBuiltText(cx, part, "");
    const last = parts.at(-1);
    if (part.kind !== "str") parts.push(part);
    else if (last?.kind === "str") parts[parts.length - 1] = str(last.value + part.value);
    else if (part.value !== "") parts.push(part);
  }
  checkLength(
    cx,
    parts.reduce((length, part) => length + (part.kind === "str" ? part.value.length : 1), 0),
  );
  const [first = str("")] = parts;
  const whole = parts.length <= 1 && !isGroup(first, "field") ? first : group("rope", parts);
  return count ? field(FIELD.repeat, whole, count) : whole;
}

export function specFor(cx: Context, text: string, subject: "number" | "text"): Spec {
  const spec = parseSpec(text, subject);
  return typeof spec === "string" ? cx.refuse(spec, "formats look like 'd', '04X', '+6d' or '<8'") : spec;
}

export function character(cx: Context, entry: Entry): Entry {
  const code = asInteger(cx, entry, "a character's code");
  cx.failOutside(code, 0n, 0x110000n, "chrRange");
  return isConstant(code) ? str(String.fromCodePoint(Number(code))) : { kind: "char", code };
}

function listOf(cx: Context, open: string, items: readonly Entry[], close: string, onlyAscii: boolean): Entry {
  const shown = items.flatMap((item, index) => [str(index > 0 ? ", " : ""), represent(cx, item, onlyAscii)]);
  return concatenate(cx, [str(open), ...shown, str(close)]);
}

/** As Python's `repr`, or its `ascii`. */
export function represent(cx: Context, entry: Entry, onlyAscii = false): Entry {
  if (entry.kind === "str") return str(quote(entry.value, onlyAscii));
  if (entry.kind === "choice") return cx.dispatch(entry, (option) => represent(cx, option, onlyAscii));
  refuseBuiltText(cx, entry, "quoted");
  if (isText(entry)) return field(FIELD.quoted, entry);
  if (isNumber(entry)) return format(cx, entry, "");
  if (entry.kind === "none") return str("None");
  if (isGroup(entry, "tuple")) return listOf(cx, "(", entry.items, entry.items.length === 1 ? ",)" : ")", onlyAscii);
  if (isGroup(entry, "range") && knownInt(entry.items[2]) !== undefined) {
    return listOf(cx, "range(", entry.items.slice(0, knownInt(entry.items[2]) === 1n ? 2 : 3), ")", onlyAscii);
  }
  if (entry.kind === "row" || (entry.kind === "list" && entry.object.ram))
    return field(`${FIELD.list} ${cx.changes}`, entry);
  if (entry.kind !== "list") {
    return cx.refuse(`a ${typeName(entry)} cannot be printed`, "print numbers, strings, tuples or lists");
  }
  const { object } = entry;
  const items = knownItems(cx, object);
  if (items.some((item) => holds(item, (part) => part.kind === "list" && part.object === object)))
    cx.refuse("a list that holds itself cannot be printed");
  if (object.type === "list") return listOf(cx, "[", items, "]", onlyAscii);
  const literal = `b${quote(items.map((item) => String.fromCharCode(Number(knownInt(item)))).join(""), true)}`;
  return str(object.type === "bytes" ? literal : `bytearray(${literal.replace(/(?<=^b".*)'/g, "\\'")})`);
}

/** A number under `!s` or `%s`, which is padded as a string is. */
function formatAsText(cx: Context, { value, isBool }: Int, specText: string): Entry {
  const { fill, align, width, precision } = specFor(cx, specText, "text");
  if (precision !== undefined) cx.refuse("a number cannot be cut short by a format", "leave out the precision");
  const word = () =>
    format(
      cx,
      cx.choose(
        value,
        () => str("True"),
        () => str("False"),
      ),
      specText,
    );
  return cx.choose(isBool, word, () => format(cx, int(value), `${fill}${align}${width || ""}`));
}

/** As Python's `format`, after the conversion "r", "s" or "a" if there is one. */
export function format(cx: Context, entry: Entry, specText: string, conversion = ""): Entry {
  if (conversion && specText && entry.kind === "int" && !isKnown(entry)) return formatAsText(cx, entry, specText);
  if (conversion)
    return format(cx, conversion === "s" ? format(cx, entry, "") : represent(cx, entry, conversion === "a"), specText);
  if (entry.kind === "choice") {
    return specText === "" && optionsOf(entry).every(isText)
      ? entry
      : cx.dispatch(entry, (option) => format(cx, option, specText));
  }
  if (isText(entry)) {
    if (entry.kind === "line" || specText !== "") refuseBuiltText(cx, entry, "padded");
    if (specText === "") return entry;
    const spec = specFor(cx, specText, "text");
    if (entry.kind === "str") return str(pad([...entry.value].slice(0, spec.precision).join(""), spec));
    if (spec.precision !== undefined)
      cx.refuse("only a string that is known at compile time can be cut short by a format", "leave out the precision");
    return field(specText, entry);
  }
  if (isFloat(entry) || (entry.kind === "int" && isFloatFormat(specText))) return formatFloat(cx, entry, specText);
  if (entry.kind !== "int") {
    return specText === ""
      ? represent(cx, entry)
      : cx.refuseType(`a ${typeName(entry)} takes no format specification`, "add !s before the colon");
  }
  const spec = specFor(cx, specText, "number");
  if (spec.type === "c")
    return format(cx, character(cx, entry), `${spec.fill}${spec.align.replace("=", ">")}${spec.width || ""}`);
  const { value, isBool } = entry;
  if (!isConstant(value) || !isConstant(isBool)) return field(specText, specText === "" ? entry : int(value));
  if (value >= LARGEST_PRINTABLE || value <= -LARGEST_PRINTABLE) cx.refuse("this integer has too many digits to print");
  return str(specText === "" && isBool === 1n ? (value ? "True" : "False") : formatInteger(value, spec));
}

/** As `template % values`. */
export function interpolate(cx: Context, template: string, values: Entry): Entry {
  const args = typeName(values) === "tuple" ? [...allItems(cx, values)] : [values];
  const pieces = template.split(/(%[^a-zA-Z%]*[a-zA-Z%]?)/).map((piece, index) => {
    if (index % 2 === 0 || piece === "%%") return str(piece.replace("%%", "%"));
    const [, flags, width, precision = "", type] =
      /^%([-+ #0]*)(\d*)(\.\d+)?([diuxXocsraeEfFgG])$/.exec(piece) ??
      cx.refuse(`the format '${piece}' is not supported`, "use %d, %x, %c or %s, with flags and a width");
    const value = args.shift() ?? cx.refuseType("the format has more fields than values");
    const align = flags.includes("-") ? "<" : ">";
    if ("sra".includes(type)) return format(cx, value, (width && align + width) + precision, type);
    if (type === "c")
      return format(
        cx,
        value.kind === "int" ? character(cx, value) : cx.refuse("%c takes an integer here", "use %s"),
        width && align + width,
      );
    const asWhole = (entry: Entry) =>
      isFloat(entry) && "diu".includes(type) ? truncate(cx, entry) : int(asInteger(cx, entry, `the value of ${piece}`));
    const number = isFloatFormat(type) ? value : cx.dispatch(value, asWhole);
    const padding = align === ">" && flags.includes("0") ? "0=" : align;
    const sign = flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
    return format(
      cx,
      number,
      `${padding}${sign}${flags.includes("#") ? "#" : ""}${width}${precision}${type.replace(/[iu]/, "d")}`,
    );
  });
  if (args.length > 0) cx.refuseType("the format has fewer fields than values");
  return concatenate(cx, pieces);
}

/** As `template.format(...)`. */
export function formatFields(
  cx: Context,
  template: string,
  positional: readonly Entry[],
  keywords: ReadonlyMap<string, Entry>,
): Entry {
  let next = 0;
  let isNumbered = false;
  const pieces = template.split(/(\{\{|\}\}|\{[^{}]*\}|[{}])/).map((piece, index) => {
    if (index % 2 === 0) return str(piece);
    if (piece === "{{" || piece === "}}") return str(piece[0]);
    const [, name, conversion, spec = ""] =
      /^\{(\w*)(?:!([rsa]))?(?::(.*))?\}$/s.exec(piece) ??
      cx.refuse(`the field '${piece}' is not supported`, "use an f-string");
    isNumbered ||= /^\d+$/.test(name);
    const value = name === "" ? positional[next++] : /^\d+$/.test(name) ? positional[Number(name)] : keywords.get(name);
    if (isNumbered && next > 0)
      cx.refuse("the format mixes numbered and unnumbered fields", "number all of them, or none");
    return format(cx, value ?? cx.refuse(`there is no value for the field '${piece}'`), spec, conversion);
  });
  return concatenate(cx, pieces);
}
