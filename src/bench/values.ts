// From the bytes of RAM to values.
import { type Constant, leavesOf, type Sequence } from "../image/layout.ts";
import type { NumberLayout, Symbols, ValueLayout } from "../image/symbols.ts";
import type { Value } from "./result.ts";

type Variables = Symbols["variables"];
export type ByteAt = (address: number) => number;

/** A value with its Python type: an int is a bigint, and a float a number. Undefined is a name with no value. */
export type PythonValue =
  | Constant
  | undefined
  | { readonly type: Sequence<unknown>["type"]; readonly items: readonly PythonValue[] }
  | { readonly name?: string; readonly entries: readonly (readonly [PythonValue, PythonValue])[] };

/** The shortest decimal that stands for this single-precision number. */
function floatOf(bits: bigint): number {
  const exact = new Float32Array(Uint32Array.of(Number(BigInt.asUintN(32, bits))).buffer)[0];
  const candidates = [6, 7, 8].map((digits) => Number(exact.toPrecision(digits)));
  return candidates.find((value) => Object.is(Math.fround(value), exact)) ?? Number(exact.toPrecision(9));
}

function numberAt({ kind, addresses, signed }: NumberLayout, byteAt: ByteAt): Constant {
  const bits = addresses.reduce((sum, address, index) => sum | (BigInt(byteAt(address)) << BigInt(8 * index)), 0n);
  const value = signed ? BigInt.asIntN(8 * addresses.length, bits) : bits;
  if (kind === "bool") return value !== 0n;
  if (kind === "float") return Object.is(value, 0x80000000n) ? -0 : floatOf(value);
  return kind === "character" ? String.fromCodePoint(Math.min(Number(bits), 0x10ffff)) : value;
}

const itemsIn = (value: PythonValue) => (typeof value === "object" && value && "items" in value ? value.items : []);

/** Asks only for the bytes that are in use. */
export function valueAt(layout: ValueLayout, byteAt: ByteAt): PythonValue {
  const at = (part: ValueLayout) => valueAt(part, byteAt);
  switch (layout.kind) {
    case "constant":
      return layout.value;
    case "unbound":
      return undefined;
    case "unreadable":
      return `<${layout.what}>`;
    case "choice": {
      const tag = Number(at(layout.selector));
      const chosen = layout.options.find(([other]) => other === tag);
      return chosen && at(chosen[1]);
    }
    case "record": {
      const values = itemsIn(at(layout.values));
      const entries = itemsIn(at(layout.keys)).map((key, index) => [key, values[index]] as const);
      return { name: layout.name, entries: entries.filter(([, value]) => value !== undefined) };
    }
    case "list": {
      const start = layout.start ? Number(at(layout.start)) : 0;
      const items = layout.items.slice(start, layout.length && start + Number(at(layout.length))).map(at);
      return layout.type === "str" ? items.join("") : { type: layout.type, items };
    }
    default:
      return numberAt(layout, byteAt);
  }
}

/** As JSON and the library give it. */
export function plain(value: PythonValue): Value {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value ?? null;
  if ("items" in value) return value.items.map(plain);
  return Object.fromEntries(value.entries.map(([key, item]) => [asText(key), plain(item)]));
}

const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\" };

function quoted(text: string, unprintable: RegExp): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const inHex = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const escaped = text.replace(unprintable, (character) => ESCAPES[character] ?? inHex(character));
  return mark + escaped.replaceAll(mark, `\\${mark}`) + mark;
}

function floatRepr(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return value.toExponential().replace(/(?<=[+-])\d$/, "0$&");
  return `${Object.is(value, -0) ? "-" : ""}${value}${Number.isInteger(value) ? ".0" : ""}`;
}

/** As Python's `repr()` gives it. */
export function repr(value: PythonValue): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return floatRepr(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return quoted(value, /[\p{Cc}\\]/gu);
  if (value === null || value === undefined) return "None";
  if ("entries" in value) {
    const { name, entries } = value;
    const parts = entries.map(([key, item]) => (name ? `${key}=${repr(item)}` : `${repr(key)}: ${repr(item)}`));
    return name ? `${name}(${parts.join(", ")})` : `{${parts.join(", ")}}`;
  }
  const { type, items } = value;
  if (type === "bytes" || type === "bytearray") {
    const literal = `b${quoted(String.fromCharCode(...items.map(Number)), /[^ -~]|\\/g)}`;
    return type === "bytes" ? literal : `bytearray(${literal})`;
  }
  const inner = items.map(repr).join(", ");
  return type === "tuple" ? `(${inner}${items.length === 1 ? "," : ""})` : `[${inner}]`;
}

/** As Python's `str()` gives it. */
export const asText = (value: PythonValue) => (typeof value === "string" ? value : repr(value));

export function readValues(variables: Variables, byteAt: ByteAt): Record<string, Value> {
  return Object.fromEntries([...variables].map(([name, layout]) => [name, plain(valueAt(layout, byteAt))]));
}

/** The address of each byte of a VALUES frame. */
function framedAddresses(variables: Variables): number[] {
  return [...variables.values()].flatMap((layout) => leavesOf(layout).flatMap(({ addresses }) => addresses));
}

export function valuesInFrame(variables: Variables, bytes: readonly number[]): Record<string, Value> {
  const byAddress = new Map(framedAddresses(variables).map((address, index) => [address, bytes[index]]));
  return readValues(variables, (address) => byAddress.get(address) ?? 0);
}

export const countValueBytes = (variables: Variables) => framedAddresses(variables).length;
