// Walks the lines of a source: into includes, macros and loops, and past the branches not taken.
import { PicpyError } from "../diagnostics/errors.ts";
import { didYouMean } from "../diagnostics/suggest.ts";
import { CONDITIONALS, Conditions } from "./conditions.ts";
import { DATA_OPERATIONS } from "./data.ts";
import { DIRECTIVE_OPERATIONS, defineBlockEntries } from "./directives.ts";
import { includedLines } from "./include.ts";
import { INSTRUCTION_OPERATIONS } from "./instructions.ts";
import { COSTS, FatalError, LIMITS, refuse } from "./limits.ts";
import { type Frame, type Macro, type Pass, Warning } from "./pass.ts";
import { bindParameters, checkLength, replaceDefines, replaceParameters, replaceValues } from "./substitute.ts";
import { checkName, Phrase, type SourceLine } from "./syntax.ts";

/** A run of lines that is being read, with the arguments of the macro that they belong to. */
interface Cursor {
  readonly lines: readonly SourceLine[];
  readonly values?: ReadonlyMap<string, string>;
  next: number;
}

type Step = (pass: Pass, phrase: Phrase, reader: Reader, cursor: Cursor) => void;

const unopened: Step = (_, { key }) => refuse(`'${key}' closes nothing`);
const unnamed: Step = (_, { key }) => refuse(`'${key}' needs a name before it`);
const include: Step = (pass, { rest }, reader) => reader.readNested("include", includedLines(pass, rest));

const FLOW_STEPS: Readonly<Record<string, Step>> = {
  include,
  "#include": include,
  while: (_, phrase, reader, cursor) => reader.repeat(phrase, cursor),
  cblock(pass, { rest }, reader) {
    reader.openBlock = pass.line;
    if (rest !== "") pass.nextBlockAddress = pass.evaluate(rest);
  },
  exitm(pass, _, reader) {
    reader.leaving = pass.symbols.inMacro ? "macro" : refuse("'exitm' belongs inside a macro");
  },
  end(_pass, _phrase, reader) {
    reader.leaving = "source";
  },
  endc: unopened,
  endm: unopened,
  endw: unopened,
  equ: unnamed,
  set: unnamed,
  macro: unnamed,
};

const STEPS: ReadonlyMap<string, Step> = new Map(
  Object.entries({ ...INSTRUCTION_OPERATIONS, ...DATA_OPERATIONS, ...DIRECTIVE_OPERATIONS, ...FLOW_STEPS }),
);

const isReserved = (key: string) => STEPS.has(key) || CONDITIONALS.has(key);

const NAMES_A_DEFINE = /^\s*(?:#define|#undefine|#?(?:el)?ifn?def|#?include)\b/i;
const NAMING = /^(?:equ|set|macro)(?![\w.?@])/i;
const ASSIGNMENT = /^(?:(\+\+|--)$|([-+*/%&|^]|<<|>>)?=(.*))/s;
const INDENTED = /^\s/;
const VALUE_MARK = /#v\(/i;

export class Reader {
  /** Set by `exitm` and `end`. */
  leaving?: "macro" | "source";
  /** The line of the `cblock` that has had no `endc` yet. */
  openBlock?: SourceLine;
  /** Told of each line that is reached, for the listing. */
  onLine?: (line: SourceLine, expanded: string | undefined) => void;
  readonly #conditions = new Conditions();

  constructor(readonly pass: Pass) {}

  readSource(lines: readonly SourceLine[]): void {
    const { pass } = this;
    try {
      this.#read({ lines, next: 0 });
    } catch (error) {
      if (!(error instanceof FatalError)) throw error;
      pass.record(error.message, error.hint);
      return;
    }
    const unclosed = this.openBlock ?? this.#conditions.open.at(-1)?.line;
    if (!unclosed) return;
    pass.line = unclosed;
    if (this.openBlock) pass.record("this 'cblock' has no 'endc'");
    else pass.warn(Warning.missingEndif, "this 'if' has no 'endif'");
  }

  readNested(kind: Frame["kind"], lines: readonly SourceLine[], values?: Cursor["values"]): void {
    const { pass } = this;
    const { line } = pass;
    if (pass.frames.length >= LIMITS.nesting) {
      const hint = kind === "include" ? "a file may be including itself" : "a macro may be calling itself without end";
      throw new FatalError(`macros, includes and loops are nested over ${LIMITS.nesting} deep`, hint);
    }
    pass.frames.push({ kind, line });
    this.#read({ lines, values, next: 0 });
    pass.frames.pop();
    pass.line = line;
  }

  repeat(phrase: Phrase, cursor: Cursor): void {
    const body = this.#takeBody(cursor, "while", "endw");
    while (!this.leaving && this.pass.evaluate(phrase.expect(1)[0]) !== 0) {
      this.pass.spend(COSTS.line + phrase.rest.length);
      this.readNested("while", body, cursor.values);
    }
  }

  #read(cursor: Cursor): void {
    const { pass } = this;
    while (cursor.next < cursor.lines.length && !this.leaving) {
      const line = cursor.lines[cursor.next++];
      pass.line = line;
      pass.spend(COSTS.line + line.code.length);
      if (line.code === "") {
        this.onLine?.(line, undefined);
        continue;
      }
      try {
        this.#readLine(line, cursor);
      } catch (error) {
        if (error instanceof FatalError || !(error instanceof PicpyError)) throw error;
        pass.complain(error.message, error.hint);
        if (pass.hasTooManyErrors) this.leaving = "source";
      }
    }
  }

  #readLine(line: SourceLine, cursor: Cursor): void {
    const { pass } = this;
    const conditions = this.#conditions;
    let code = checkLength(line.code);
    if (conditions.skipping) {
      const key = this.#keyOf(code);
      // Only a branch of the innermost `if` can end the skipping, so other lines may hold anything.
      if (!CONDITIONALS.has(key) || (key.endsWith("if") && conditions.open.at(-1)?.state === "done")) {
        const phrase = this.#operationOf(code);
        if (phrase) CONDITIONALS.get(key)?.(pass, conditions, phrase);
        this.onLine?.(line, undefined);
        return;
      }
    }
    code = this.#expand(code, cursor);
    this.onLine?.(line, code);
    const first = this.#parse(code);
    if (!first) {
      if (code.trim() !== "") refuse(`a line cannot start with '${code.trim()[0]}'`, "a comment starts with ';'");
    } else if (this.openBlock && !CONDITIONALS.has(first.key)) {
      if (first.key === "endc") this.openBlock = undefined;
      else if (pass.memory.macros.has(first.word) || STEPS.get(first.key) === include) this.#perform(first, cursor);
      else defineBlockEntries(pass, code);
    } else if (this.#isOperation(first)) {
      if (code[0] > " " && Object.hasOwn(INSTRUCTION_OPERATIONS, first.key)) {
        pass.warn(Warning.inFirstColumn, `'${first.word}' is in the first column, but is an instruction, not a label`);
      }
      this.#perform(first, cursor);
    } else {
      this.#readLabelled(first, code, cursor);
    }
  }

  #expand(original: string, { values }: Cursor): string {
    const { pass } = this;
    let code = values?.size ? replaceParameters(original, values) : original;
    if (code !== original) pass.spend(code.length);
    if (pass.defines.size > 0 && !NAMES_A_DEFINE.test(code)) code = this.#replaceDefines(code);
    if (!code.includes("#") || !VALUE_MARK.test(code)) return code;
    return replaceValues(code, (expression) => pass.evaluate(this.#replaceDefines(expression)));
  }

  #replaceDefines(text: string): string {
    return replaceDefines(text, this.pass.defines, (part) => this.pass.spend(COSTS.line + part.length));
  }

  #parse(code: string): Phrase | null {
    const { phrases } = this.pass.memory;
    let phrase = phrases.get(code);
    if (phrase === undefined) {
      phrase = Phrase.parse(code);
      phrases.set(code, phrase);
    }
    return phrase;
  }

  #isOperation(phrase: Phrase): boolean {
    const known = isReserved(phrase.key) || this.pass.memory.macros.has(phrase.word);
    return known && !phrase.hasColon && !NAMING.test(phrase.rest);
  }

  /** The operation of a line that is only being looked at, not assembled. */
  #operationOf(code: string): Phrase | null {
    const first = this.#parse(code);
    if (!first || this.#isOperation(first)) return first;
    return first.hasColon || !INDENTED.test(code) || NAMING.test(first.rest) ? first.next : null;
  }

  #keyOf(code: string): string {
    return this.#operationOf(code)?.key ?? "";
  }

  #readLabelled(label: Phrase, code: string, cursor: Cursor): void {
    const { pass } = this;
    const { word: name, rest, next } = label;
    if (name[0] === "#") this.#refuseUnknown(label);
    if (next?.key === "equ") pass.define(name, "constant", pass.evaluate(next.rest));
    else if (next?.key === "set") pass.define(name, "variable", pass.evaluate(next.rest));
    else if (next?.key === "macro") this.#defineMacro(name, next, cursor);
    else if (!next && ASSIGNMENT.test(rest)) this.#assign(name, rest);
    else {
      if (!label.hasColon && INDENTED.test(code)) this.#checkIndentedLabel(label);
      if (!next && rest !== "") this.#refuseUnknown(label);
      if (next?.key === "org") this.#perform(next, cursor);
      pass.define(name, "label", pass.address);
      if (next && next.key !== "org") this.#perform(next, cursor);
    }
  }

  /** MPASM takes any unknown word for a label, and so drops a misspelt instruction. Here something must refer to it. */
  #checkIndentedLabel(label: Phrase): void {
    const { pass } = this;
    const isUsed = !pass.isFinal || pass.symbols.usedAhead.has(label.word) || pass.symbols.find(label.word)?.used;
    if (!(label.next ? this.#isOperation(label.next) : isUsed)) this.#refuseUnknown(label);
    pass.warn(Warning.indentedLabel, `'${label.word}' is taken as a label, though it is not in the first column`);
  }

  #assign(name: string, assignment: string): void {
    const [, step, operator, value] = ASSIGNMENT.exec(assignment) ?? [];
    const changed = step ? `${name}${step[0]}1` : `${name}${operator}(${value})`;
    this.pass.define(name, "variable", this.pass.evaluate(step || operator ? changed : value));
  }

  #perform(phrase: Phrase, cursor: Cursor): void {
    const { pass } = this;
    const macro = pass.memory.macros.get(phrase.word);
    if (macro) {
      this.#call(macro, phrase);
      return;
    }
    const step = STEPS.get(phrase.key);
    if (step) step(pass, phrase, this, cursor);
    else (CONDITIONALS.get(phrase.key) ?? this.#refuseUnknown(phrase))(pass, this.#conditions, phrase);
  }

  #refuseUnknown({ word }: Phrase): never {
    const known = [...STEPS.keys(), ...CONDITIONALS.keys(), ...this.pass.memory.macros.keys()];
    const hint = this.pass.isFinal ? didYouMean(word, known) : undefined;
    return refuse(`'${word}' is not an instruction, a directive or a macro`, hint);
  }

  /** Moves the cursor past the line that closes the block just opened, and returns the lines between. */
  #takeBody(cursor: Cursor, opener: string, closer: string): readonly SourceLine[] {
    let depth = 1;
    for (let index = cursor.next; index < cursor.lines.length; index++) {
      const line = cursor.lines[index];
      this.pass.spend(COSTS.line + line.code.length);
      const key = this.#keyOf(line.code);
      if (opener === "macro") this.onLine?.(line, undefined);
      if (key === opener) depth++;
      if (key !== closer || --depth > 0) continue;
      // A label before the closing word is still the body's.
      const label = line.code.slice(0, line.code.toLowerCase().lastIndexOf(closer)).trimEnd();
      const body = cursor.lines.slice(cursor.next, index);
      cursor.next = index + 1;
      return label === "" ? body : [...body, { ...line, code: label }];
    }
    throw new FatalError(`this '${opener}' has no '${closer}'`);
  }

  #defineMacro(name: string, { operands }: Phrase, cursor: Cursor): void {
    const { macros, symbols } = this.pass.memory;
    const body = this.#takeBody(cursor, "macro", "endm");
    if (macros.get(name)?.pass === symbols.pass) refuse(`the macro '${name}' is already defined`);
    macros.set(name, { parameters: operands.map(checkName), body, pass: symbols.pass });
  }

  #call(macro: Macro, { word, operands }: Phrase): void {
    const values = bindParameters(word, macro.parameters, operands);
    const { open } = this.#conditions;
    const openBefore = open.length;
    this.pass.symbols.enterMacro();
    this.readNested("macro", macro.body, values);
    this.pass.symbols.leaveMacro();
    if (this.leaving !== "macro") return;
    this.leaving = undefined;
    open.splice(openBefore);
  }
}
