// From values to the bytes of RAM. A value that its place cannot hold exactly is refused.
import { inspect } from "node:util";
import { PicpyError } from "../../diagnostics/errors.ts";
import type { NumberLayout, ValueLayout } from "../../image/symbols.ts";

/** Some bytes that must be stored together. */
export interface Store {
  readonly addresses: readonly number[];
  readonly bytes: readonly number[];
}

function refuse(what: string, wanted: string, value: unknown): never {
  const shown = typeof value === "bigint" ? value : inspect(value, { maxArrayLength: 8, maxStringLength: 40 });
  throw new PicpyError("usage", `${what} must be ${wanted}, not ${shown}`);
}

function bitsOf({ kind, addresses, signed }: NumberLayout, value: unknown, what: string): bigint {
  if (kind === "bool") {
    if (typeof value === "boolean" || value === 0 || value === 1) return BigInt(value);
    refuse(what, "true or false", value);
  }
  if (kind === "character") {
    const code = String(value).codePointAt(0) ?? 0;
    return code < 0x80 ? BigInt(code) : refuse(what, "an ASCII character", value);
  }
  if (kind === "float") {
    const number = typeof value === "bigint" ? Number(value) : value;
    const fits = typeof number === "number" && Number.isFinite(Math.fround(number)) === Number.isFinite(number);
    if (!fits) refuse(what, "a number that a single-precision float can hold", value);
    return BigInt(new Uint32Array(Float32Array.of(number).buffer)[0]);
  }
  const bits = 8 * addresses.length;
  const [lowest, highest] = signed
    ? [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n]
    : [0n, (1n << BigInt(bits)) - 1n];
  const isWhole = typeof value === "bigint" || typeof value === "boolean" || Number.isSafeInteger(value);
  const whole = isWhole ? BigInt(value as bigint) : undefined;
  if (whole !== undefined && whole >= lowest && whole <= highest) return whole;
  const form = !isWhole && Number.isInteger(value) && bits > 53 ? ", given as a bigint" : "";
  return refuse(what, `an integer from ${lowest} to ${highest} (${signed ? "i" : "u"}${bits})${form}`, value);
}

function itemsOf(type: string | undefined, value: unknown, what: string): readonly unknown[] {
  if (type === "str") return typeof value === "string" ? [...value] : refuse(what, "a string", value);
  if (Array.isArray(value)) return Array.from(value);
  if (ArrayBuffer.isView(value) && Symbol.iterator in value) return Array.from(value as Uint8Array);
  return refuse(what, type === "bytes" || type === "bytearray" ? "a list of bytes" : "a list", value);
}

/** `what` names the place in a message. A length comes last, so that it never counts items that are not there yet. */
export function storesFor(layout: ValueLayout, value: unknown, what: string): Store[] {
  if ("addresses" in layout) {
    const { addresses } = layout;
    const bits = bitsOf(layout, value, what);
    return [{ addresses, bytes: addresses.map((_, index) => Number((bits >> BigInt(8 * index)) & 255n)) }];
  }
  if (layout.kind !== "list") throw new PicpyError("usage", `${what} cannot be written`);
  const items = itemsOf(layout.type, value, what);
  const room = layout.items.length;
  const count = layout.length && "addresses" in layout.length ? layout.length : undefined;
  if (count ? items.length > room : items.length !== room) {
    const unit = layout.type === "str" ? "characters" : "items";
    throw new PicpyError("usage", `${what} must have ${count ? "at most " : ""}${room} ${unit}, not ${items.length}`);
  }
  const stores = items.flatMap((item, index) => storesFor(layout.items[index], item, `item ${index} of ${what}`));
  return count ? [...stores, ...storesFor(count, items.length, what)] : stores;
}
