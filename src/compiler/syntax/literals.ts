import type { Text } from "./text.ts";
import { endOfField, type Token } from "./tokens.ts";
import type { Constant, ConstantValue, Expression, FormattedValue, JoinedStr, Located } from "./tree.ts";

/** Parses the expression between two offsets of the text. */
export type FieldParser = (start: number, end: number) => Expression;

const MAX_DIGITS = 4300;
const ESCAPE = /\\(?:[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs;
const SIMPLE_ESCAPES: Readonly<Record<string, string>> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export function numberValue(text: Text, token: Token): ConstantValue {
  const digits = token.text.replaceAll("_", "").toLowerCase();
  if (digits.endsWith("j")) return { kind: "Complex", imaginary: Number(digits.slice(0, -1)) };
  if (/^0[xob]/.test(digits)) return BigInt(digits);
  if (/[.e]/.test(digits)) return Number(digits);
  if (digits.length > MAX_DIGITS) throw text.error(token.offset, `an integer may have at most ${MAX_DIGITS} digits`);
  return BigInt(digits);
}

/** One string token: its prefix, and where the part between its quotes lies. */
interface Literal {
  readonly prefix: string;
  readonly start: number;
  readonly end: number;
}

function literalOf({ text, offset }: Token): Literal {
  const prefix = text.slice(0, text.search(/['"]/)).toLowerCase();
  const quotes = /^('''|""")/.test(text.slice(prefix.length)) ? 3 : 1;
  return { prefix, start: offset + prefix.length + quotes, end: offset + text.length - quotes };
}

function unescaped(text: Text, { prefix, start, end }: Literal): string {
  const written = text.content.slice(start, end);
  if (prefix.includes("r")) return written;
  return written.replace(ESCAPE, (sequence, index: number) => {
    const letter = sequence.charAt(1);
    const refuse = (message: string, hint: string) => text.error(start + index, message, hint);
    if (/[0-7]/.test(letter)) return String.fromCharCode(Number.parseInt(sequence.slice(1), 8));
    if (!(prefix.includes("b") ? "x" : "xuUN").includes(letter)) return SIMPLE_ESCAPES[letter] ?? sequence;
    if (letter === "N")
      throw refuse("this parser does not take \\N{name}", "write the character itself, or use --frontend cpython");
    const code = Number.parseInt(sequence.slice(2), 16);
    if (code <= 0x10ffff) return String.fromCodePoint(code);
    throw refuse(`invalid \\${letter} escape`, "for a backslash, write \\\\");
  });
}

/** Gathers the parts of an f-string, by Python 3.12's rules. */
class Parts {
  private readonly values: (Constant | FormattedValue)[] = [];

  constructor(
    private readonly text: Text,
    private readonly place: Located,
    private readonly parseField: FieldParser,
  ) {}

  joined(): JoinedStr {
    return { kind: "JoinedStr", ...this.place, values: this.values };
  }

  addText(value: string): void {
    if (value === "") return;
    const last = this.values.at(-1);
    if (last?.kind === "Constant") this.values[this.values.length - 1] = { ...last, value: `${last.value}${value}` };
    else this.values.push({ kind: "Constant", ...this.place, value });
  }

  /** Reads text and fields up to the literal's end, or to the brace that ends a format spec, and says where that is. */
  addTemplate(literal: Literal, level: number): number {
    const { content } = this.text;
    let at = literal.start;
    for (;;) {
      const start = at;
      while (at < literal.end && !"{}".includes(content.charAt(at))) at++;
      this.addText(unescaped(this.text, { ...literal, start, end: at }));
      const brace = content.charAt(at);
      if (at === literal.end || (level > 0 && brace === "}")) return at;
      if (level === 0 && content[at + 1] === brace) {
        this.addText(brace);
        at += 2;
      } else if (brace === "{") at = this.addField({ ...literal, start: at + 1 }, level);
      else throw this.text.error(at, "f-string: single '}' is not allowed", "for a brace, write }}");
    }
  }

  private addField(literal: Literal, level: number): number {
    const { text } = this;
    const { content } = text;
    if (level > 2) throw text.error(literal.start, "f-string: expressions nested too deeply");
    let at = endOfField(text, literal.start, literal.end);
    if (at === undefined) throw this.unclosed(literal);
    if (content.slice(literal.start, at).trim() === "") throw text.error(at, "f-string: empty expression not allowed");
    const value = this.parseField(literal.start, at);
    const showsSource = content[at] === "=";
    if (showsSource) {
      do at++;
      while (/\s/.test(content.charAt(at)));
      this.addText(content.slice(literal.start, at));
    }
    let conversion = showsSource && content[at] === "}" ? "r" : undefined;
    if (content[at] === "!") {
      conversion = content.charAt(at + 1);
      if (!"sra".includes(conversion)) throw text.error(at, "f-string: the conversion must be !s, !r or !a");
      at += 2;
    }
    const spec = content[at] === ":" ? new Parts(text, this.place, this.parseField) : undefined;
    if (spec) at = spec.addTemplate({ ...literal, start: at + 1 }, level + 1);
    if (content[at] !== "}") throw this.unclosed(literal);
    this.values.push({
      kind: "FormattedValue",
      ...this.place,
      value,
      conversion: conversion?.charCodeAt(0) ?? -1,
      format_spec: spec?.joined() ?? null,
    });
    return at + 1;
  }

  private unclosed({ start }: Literal) {
    return this.text.error(start - 1, "f-string: expecting '}'", "for a brace, write {{");
  }
}

/** The value of string tokens that stand side by side. */
export function stringsValue(text: Text, tokens: readonly Token[], place: Located, parseField: FieldParser) {
  const literals = tokens.map(literalOf);
  const bytes = literals.filter(({ prefix }) => prefix.includes("b"));
  if (bytes.length > 0 && bytes.length < literals.length) throw text.errorAt(place, "cannot mix bytes and strings");
  for (const { start, end } of bytes) {
    const index = text.content.slice(start, end).search(/\P{ASCII}/u);
    if (index >= 0) throw text.error(start + index, "bytes can only contain ASCII characters", "use \\x escapes");
  }
  if (literals.some(({ prefix }) => prefix.includes("f"))) {
    const parts = new Parts(text, place, parseField);
    for (const literal of literals) {
      if (literal.prefix.includes("f")) parts.addTemplate(literal, 0);
      else parts.addText(unescaped(text, literal));
    }
    return parts.joined();
  }
  const string = literals.map((literal) => unescaped(text, literal)).join("");
  const value = bytes.length > 0 ? Uint8Array.from(string, (character) => character.charCodeAt(0)) : string;
  return { kind: "Constant", ...place, value } satisfies Constant;
}
