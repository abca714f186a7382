import type { Symbols, ValueLayout } from "../image/symbols.ts";
import type { Value } from "./result.ts";

type Variables = Symbols["variables"];

const narrowed = (value: bigint) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

function valueAt(layout: ValueLayout, byteAt: (address: number) => number): Value {
  if (layout.kind === "list") return layout.items.map((item) => valueAt(item, byteAt));
  if (layout.kind === "constant") return typeof layout.value === "bigint" ? narrowed(layout.value) : layout.value;
  const bits = layout.addresses.reduce(
    (sum, address, index) => sum | (BigInt(byteAt(address)) << BigInt(8 * index)),
    0n,
  );
  if (layout.kind === "bool") return bits !== 0n;
  return narrowed(layout.signed ? BigInt.asIntN(8 * layout.addresses.length, bits) : bits);
}

/** Calls `byteAt` in the order of the layouts, which is also the order of a VALUES frame. */
export function readValues(variables: Variables, byteAt: (address: number) => number): Record<string, Value> {
  return Object.fromEntries([...variables].map(([name, layout]) => [name, valueAt(layout, byteAt)]));
}

export function valuesInFrame(variables: Variables, bytes: readonly number[]): Record<string, Value> {
  let next = 0;
  return readValues(variables, () => bytes[next++]);
}

export function countValueBytes(variables: Variables): number {
  let count = 0;
  readValues(variables, () => {
    count++;
    return 0;
  });
  return count;
}
