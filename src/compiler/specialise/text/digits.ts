// The buffer that numbers are printed from.

import { listNamed } from "../sequences/lists.ts";
import type { Context } from "../state/context.ts";
import { int, type ListObject, type Ram } from "../state/entries.ts";
import { HELD } from "../state/shapes.ts";

/** Enough for the widest value in binary. Memories shrink to the items that are used. */
const MOST_DIGITS = 80;

const digitBuffers = new WeakMap<Context, ListObject>();
const digitRam = (): Ram => ({ shape: int(HELD), memories: new Map(), capacity: MOST_DIGITS });

/** Gives the buffer that numbers are printed from a place of its own for the code that follows. */
export function renewDigits(cx: Context): ListObject {
  const digits = digitBuffers.get(cx) ?? { ...listNamed(cx, "list", "digits"), name: "output.digits", isFrozen: true };
  digitBuffers.set(cx, digits);
  digits.ram = digitRam();
  cx.lessons.lists.set(digits.key, { shape: digits.ram.shape });
  return digits;
}
