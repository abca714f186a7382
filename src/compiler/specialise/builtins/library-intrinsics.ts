// What the methods of built-in types, and the standard library, ask of the compiler.

import type { Fault } from "../../../wire/faults.ts";
import { UNROLLED } from "../control/cursors.ts";
import { allItems, asInteger } from "../sequences/sequences.ts";
import { itemsAt } from "../sequences/subscripts.ts";
import type { Context } from "../state/context.ts";
import { bool, type Entry, group, int, knownInt, str } from "../state/entries.ts";
import { type Builtin, builtin, constantText } from "./builtin.ts";

const text = (cx: Context, entry: Entry) => constantText(cx, entry, "the argument");

/** The chip has no tables of Unicode, so only known text may go beyond ASCII. */
const ofKnownText = (run: (cx: Context, known: string, how: string) => Entry) =>
  builtin(2, 2, (cx, [entry, how]) =>
    entry.kind === "str" ? run(cx, entry.value, text(cx, how)) : cx.fail("notAscii"),
  );

/** JavaScript has no title case. It is the upper case, but for ligatures and the like. */
function titleCase(cx: Context, character: string): string {
  const changes = /\p{Changes_When_Titlecased}/u;
  const upper = character.toUpperCase();
  if (!changes.test(character)) return character;
  return [...upper].length > 1 || changes.test(upper)
    ? cx.refuse(`the title case of '${character}' is not known`)
    : upper;
}

function decode(cx: Context, [data, isAscii, errors]: readonly Entry[]): Entry {
  const bytes = Uint8Array.from(allItems(cx, data), (byte) => Number(knownInt(byte)));
  // No sequence of UTF-8 holds 0xFF.
  const allowed = knownInt(isAscii) ? bytes.map((byte) => (byte < 0x80 ? byte : 0xff)) : bytes;
  const decoded = new TextDecoder("utf-8", { ignoreBOM: true }).decode(allowed);
  if (new TextEncoder().encode(decoded).join() === bytes.join() || text(cx, errors) === "replace") return str(decoded);
  if (text(cx, errors) === "strict") cx.fail("undecodable");
  return `,${bytes},`.includes(",239,191,189,") ? cx.fail("notAscii") : str(decoded.replaceAll("\ufffd", ""));
}

export const LIBRARY_INTRINSICS: Readonly<Record<string, Builtin>> = {
  /** As `fail`, with CPython's own words. */
  fail_with: builtin(2, 2, (cx, [name, message]) => cx.fail(text(cx, name) as Fault, text(cx, message), false)),
  /** A mistake that is certain: a compile error, unless the program catches that exception. */
  refuse_as: builtin(2, 2, (cx, [name, message]) => cx.refuseFault(text(cx, name) as Fault, text(cx, message))),
  /** The items, marked so that a `for` gives each its own code. */
  unrolled: builtin(1, 1, (cx, [items]) => group("tuple", allItems(cx, items), UNROLLED)),
  /** A slice whose bounds are not checked. */
  part_of: builtin(3, 3, (cx, [sequences, start, stop]) => {
    const bounds = [start, stop].map((bound) => int(asInteger(cx, bound, "a bound")));
    return cx.dispatch(sequences, (sequence) => itemsAt(cx, sequence, group("range", [...bounds, int(1n)])));
  }),

  /** Whether a character matches a regular expression. */
  matches: ofKnownText((_, character, pattern) => bool(new RegExp(pattern, "u").test(character))),
  /** Known bytes as text: data, whether the encoding is ASCII, errors. */
  decoded: builtin(3, 3, decode),
  recased: ofKnownText((cx, known, how) =>
    str(how === "title" ? titleCase(cx, known) : how === "upper" ? known.toUpperCase() : known.toLowerCase()),
  ),
};
