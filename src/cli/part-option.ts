import { InvalidArgumentError } from "commander";
import type { PartInputs, PartOptions, PartValue } from "../chip/parts.ts";
import { timedStep } from "./pin-option.ts";

export type PartFlags = Readonly<Record<string, PartOptions>>;

/** The settings that are lists even with one item. */
const LISTS = ["data", "bytes"];

function valueIn(text: string): number | boolean | string {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  return Number.isNaN(Number(text)) ? text : Number(text);
}

function refuse(): never {
  throw new InvalidArgumentError(
    "Give a part, a setting and its values, as in pot.position=0.3 or button.pressed=true@10ms,false@1s.",
  );
}

/** Reads `pot.position=0.3`, `lcd.data=RD4,RD5,RD6,RD7` or `button.pressed=true@10ms,false@1s`. */
export function partSettings(text: string, earlier: PartFlags = {}): PartFlags {
  const [, name, key, given] = /^\s*([^=]+)\.(\w+)\s*=(.*)$/.exec(text) ?? refuse();
  const steps = given.split(",").map((step) => timedStep(step) ?? refuse());
  const first = steps.filter(({ at }) => at === 0).map(({ value }) => valueIn(value));
  const later = steps.filter(({ at }) => at > 0).map(({ value, at }) => ({ at, [key]: valueIn(value) }));
  const isList = LISTS.includes(key);
  if (first.length > 1 && !isList) refuse();
  const before = Object.hasOwn(earlier, name) ? earlier[name] : {};
  const settings = {
    ...before,
    ...(first.length > 0 && { [key]: isList ? (first as PartValue) : first[0] }),
    ...(later.length > 0 && { changes: [...((before.changes ?? []) as PartInputs[]), ...later] }),
  };
  return { ...earlier, [name]: settings };
}
