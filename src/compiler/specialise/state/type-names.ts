// Python's names for the types of entries.
import { classOf, type Entry, isText } from "./entries.ts";

/** The built-ins that are types. */
export const TYPE_NAMES =
  "bool bytearray bytes float function generator int list memoryview method NoneType range slice str tuple type".split(
    " ",
  );

export const withArticle = (name: string) => `${/^[aeiou]/i.test(name) ? "an" : "a"} ${name}`;
/** As in "an int". */
export const aType = (entry: Entry) => withArticle(typeName(entry));

/** The name that Python gives its type. */
export function typeName(entry: Entry): string {
  if (isText(entry)) return "str";
  switch (entry.kind) {
    case "int":
      return entry.isBool === 1n ? "bool" : "int";
    case "group":
      return entry.of?.name ?? (entry.type === "bound" ? "method" : entry.type);
    case "object":
      return classOf(entry)?.name ?? (entry.object.role === "class" ? "type" : entry.object.role);
    case "view":
    case "row":
      return entry.type;
    case "list":
      return entry.object.type;
    case "eeprom":
      return "bytearray";
    case "real":
      return "float";
    case "none":
      return "NoneType";
    case "builtin":
      return TYPE_NAMES.includes(entry.name)
        ? "type"
        : entry.name === "NotImplemented"
          ? "NotImplementedType"
          : "function";
    case "choice":
      return [...new Set(entry.options.filter(({ kind }) => kind !== "unbound").map(typeName))].join(" or ");
    default:
      return entry.kind;
  }
}
