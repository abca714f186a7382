// Floats as text.
import type { Context } from "../context.ts";
import type { Entry } from "../entries.ts";

/** Whether a format makes an integer a float. */
export const isFloatFormat = (specText: string) => /[eEfFgG%]$/.test(specText);

const refuse = (cx: Context) => cx.refuse("a float cannot be printed", "print int(x) or round(x)");

/** Gives a string if the number is known, and otherwise a rope of one field, whose only item is a `real`. */
export const formatFloat = (cx: Context, _number: Entry, _specText: string): Entry => refuse(cx);

/** Sends such a field. */
export const sendFloat = (cx: Context, _real: Entry, _specText: string): void => refuse(cx);

/** The most characters that such a field is expected to take, which sizes the buffer of a string that holds it. */
export const floatWidth = (_specText: string): number => 16;
