// Sends text over the UART.

import type { Fault } from "../../wire/faults.ts";
import { FRAME } from "../../wire/protocol.ts";
import type { Operand } from "../ir/ir.ts";
import type { Context } from "./context.ts";
import { bool, type Entry, type Group, int, isFloat, isGroup, NONE, str, typeName } from "./entries.ts";
import { sendFloat } from "./floats/formats.ts";
import { BASES, groupSize, prefixOf, type Spec } from "./format-spec.ts";
import { lengthOf } from "./sequences.ts";
import { FIELD, specFor } from "./text.ts";
import { isAscii, LONGEST_TEXT } from "./text-pool.ts";

/** Longer text is smaller as a table. */
const LONGEST_SENT_DIRECTLY = 2;

function sendKnown(cx: Context, text: string): void {
  if (/\p{Surrogate}/u.test(text)) cx.stop("surrogate");
  const bytes = new TextEncoder().encode(text);
  for (let start = 0; start < bytes.length; start += LONGEST_TEXT) {
    const chunk = bytes.subarray(start, start + LONGEST_TEXT);
    cx.open();
    if (chunk.length > LONGEST_SENT_DIRECTLY) sendPooled(cx, cx.pool.offsetOfBytes(chunk));
    else for (const byte of chunk) cx.emit({ op: "send" }, [BigInt(byte)]);
  }
}

function sendPooled(cx: Context, offset: Operand): void {
  cx.callRuntime("output.put_text", [int(offset)]);
}

function fillOf(cx: Context, { fill }: Spec): Entry {
  if (!isAscii(fill))
    cx.refuse(`'${fill}' cannot pad a value that is known only at run time`, "pad with an ASCII character");
  return int(BigInt(fill.charCodeAt(0)));
}

function sendNumber(cx: Context, value: Operand, spec: Spec): void {
  const { base } = BASES[spec.type];
  const sign = spec.sign.replace("-", "");
  if (base === 10 && spec.width <= 1 && !sign && !spec.separator) {
    cx.callRuntime("output.put_integer", [int(value)]);
    return;
  }
  cx.callRuntime("output.put_number", [int(value), int(BigInt(spec.width))], {
    base: int(BigInt(base)),
    upper: bool(spec.type === "X"),
    sign: str(sign),
    prefix: str(prefixOf(spec)),
    fill: fillOf(cx, spec),
    align: str(spec.align),
    separator: str(spec.separator),
    group: int(BigInt(groupSize(spec))),
  });
}

function sendPadded(cx: Context, text: Entry, spec: Spec): void {
  const gap = cx.exact("sub", BigInt(spec.width), lengthOf(cx, text));
  const before = spec.align === "<" ? 0n : spec.align === "^" ? cx.exact("shr", gap, 1n) : gap;
  const pad = (count: Operand) => cx.callRuntime("output.pad", [fillOf(cx, spec), int(count)]);
  if (before !== 0n) pad(before);
  send(cx, text);
  if (before !== gap) pad(cx.exact("sub", gap, before));
}

function sendField(cx: Context, { detail = "", items }: Group, changes: number): void {
  const [value] = items;
  if (detail === FIELD.repeat) {
    cx.callRuntime("builtins.put_repeated", [...items]);
  } else if (detail === FIELD.quoted) {
    cx.callRuntime("builtins.put_quoted", [value]);
  } else if (detail.startsWith(FIELD.list)) {
    if (value.kind === "list" && detail !== `${FIELD.list} ${changes}`) {
      cx.refuse("this list may change between being formatted and being printed", "print it at once");
    }
    cx.callRuntime(`output.put_${typeName(value)}`, [value]);
  } else if (isFloat(value)) {
    sendFloat(cx, value, detail);
  } else if (value.kind !== "int") {
    sendPadded(cx, value, specFor(cx, detail, "text"));
  } else {
    const asNumber = () => {
      sendNumber(cx, value.value, specFor(cx, detail, "number"));
      return NONE;
    };
    cx.choose(value.isBool, () => cx.callRuntime("output.put_bool", [int(value.value)]), asNumber);
  }
}

export function send(cx: Context, text: Entry, changes = cx.changes): void {
  cx.dispatch(text, (entry) => {
    if (entry.kind === "str") sendKnown(cx, entry.value);
    else if (entry.kind === "text") sendPooled(cx, entry.offset);
    else if (entry.kind === "char") cx.callRuntime("builtins.put_character", [int(entry.code)]);
    else if (isGroup(entry, "field")) sendField(cx, entry, changes);
    else if (isGroup(entry, "rope")) for (const part of entry.items) send(cx, part, changes);
    return NONE;
  });
}

/** Notes that the program prints or reads, so that it also reports its exceptions. */
export function useUart(cx: Context): void {
  cx.open();
  if (!cx.lessons.usesUart && cx.hasSilentMessages) cx.lessons.mustRestart = true;
  cx.lessons.usesUart = true;
}

/** Raises an exception. Its message is sent only by a program that has a UART for other reasons. */
export function raise(cx: Context, fault: Fault, message: Entry): never {
  cx.open();
  const isEmpty = message.kind === "str" && message.value === "";
  if (!isEmpty && cx.lessons.usesUart) {
    cx.emit({ op: "send" }, [BigInt(FRAME.MESSAGE)]);
    send(cx, message);
  }
  cx.hasSilentMessages ||= !isEmpty;
  return cx.stop(fault, message.kind === "str" && !isEmpty ? message.value : undefined);
}
