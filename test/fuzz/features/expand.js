// Expands the templates of the grammar.
//
// In a line: `<int>` is an expression of that type, `<@int>` a variable, `<=int>` one that may be assigned, `<a|b>` one
// of those texts, and `$x` a fresh name. `<int $x:int>` lets the expression see that name.
// A line `...` is a few statements, and one that starts with `?` may be left out.
// After `  # ` come notes. `$x:int` is a variable of the line's body, or with no body of the lines that follow. With `>`
// before it, it follows the body, and with `!` after it, it is never assigned. `if:FEATURE` keeps the line only with that
// feature. `returns:TYPE` and plain words, such as `loop`, say what kind of body it has.
import { statement } from "../code.js";

const HOLE = /(<[@=]?[a-z]+(?: \w+:\w+)*>|<(?! )[^<>]*\|[^<>]*>)/;
const CLAUSE = /^(?:elif|else|except|finally)\b/;
/** Thrown by a template that needs a variable that is not there. */
const UNFIT = Symbol("unfit");
/** The kinds of rule that need no feature. */
const PLAIN = ["int", "bool", "iterable", "short", "simple", "compound"];
/** Blocks nest this deep before they hold only simple statements. */
const DEEPEST_BLOCK = 3;

function parse(lines) {
  const nodes = [];
  while (lines.length > 0) {
    const indent = lines[0].search(/\S/);
    const [code, notes = ""] = lines.shift().trim().split("  # ");
    const end = lines.findIndex((line) => line.search(/\S/) <= indent);
    nodes.push({ code, notes: notes.split(" "), body: parse(lines.splice(0, end < 0 ? lines.length : end)) });
  }
  return nodes;
}

const variablesIn = (notes, pattern = /^([\w.]+):(\w+)(!?)$/) =>
  notes
    .map((note) => pattern.exec(note))
    .filter((match) => match && !["if", "returns"].includes(match[1]))
    .map(([, name, type, fixed]) => ({ name, type, isWritable: !fixed }));

const widened = (scope, variables) => ({ ...scope, variables: [...scope.variables, ...variables] });

export class Expander {
  names = 0;

  /** `budget` is how many statements may be drawn before blocks get only a short one each. */
  constructor(random, grammar, features, budget) {
    Object.assign(this, { random, features, budget });
    this.grammar = grammar.filter(({ feature }) => features.has(feature));
  }

  /** Expands one of the rules for `kind`, each `[weight, template, ...needs]`. A need is a feature or a kind of body. */
  choose(kind, scope, expand) {
    const has = (need) => this.features.has(need) || scope[need];
    let rules = this.grammar
      .flatMap((part) => ((has(part.feature) || !PLAIN.includes(kind)) && part[kind]) || [])
      .filter(([, , ...needs]) => needs.every(has));
    while (rules.length > 0) {
      const rule = this.random.choose(rules.map((each) => [each[0], () => each]));
      try {
        return expand(this.named(rule[1]));
      } catch (signal) {
        if (signal !== UNFIT) throw signal;
        rules = rules.filter((other) => other !== rule);
      }
    }
    throw UNFIT;
  }

  named(template) {
    const suffix = template.includes("$") ? ++this.names : "";
    return template.replace(/\$([a-zA-Z]+)/g, `$1${suffix}`);
  }

  variable(scope, type, mustBeWritable) {
    const fitting = scope.variables.filter((each) => each.type === type && (each.isWritable || !mustBeWritable));
    if (fitting.length === 0) throw UNFIT;
    // The latest are the likeliest, so that what has just been made gets used.
    return fitting[Math.max(this.random.below(fitting.length), this.random.below(fitting.length))].name;
  }

  expression(type, scope, depth) {
    const hasVariable = scope.variables.some((each) => each.type === type);
    if (hasVariable && this.random.chance(depth > 0 ? 0.25 : 0.8))
      return { parts: [this.variable(scope, type)], role: type, isLeaf: true };
    if (depth < -2) throw UNFIT;
    const { parts } = this.choose(depth <= 0 && type === "int" ? "constant" : type, scope, (template) => {
      if (depth <= 0 && template.includes(`<${type}>`)) throw UNFIT;
      return this.fill(template, scope, depth - 1);
    });
    return { parts, role: type, isLeaf: parts.length === 1 };
  }

  fill(code, scope, depth) {
    const fillHole = (hole) => {
      if (hole.includes("|")) return this.random.pick(hole.split("|"));
      if (/^[@=]/.test(hole)) return this.variable(scope, hole.slice(1), hole[0] === "=");
      const [type, ...notes] = hole.split(" ");
      const inner = notes.length > 0 ? this.deferred(scope) : scope;
      return this.expression(type === "result" ? scope.returns : type, widened(inner, variablesIn(notes)), depth);
    };
    const parts = code.split(HOLE).map((part, index) => (index % 2 ? fillHole(part.slice(1, -1)) : part));
    return { parts: parts.every((part) => typeof part === "string") ? [parts.join("")] : parts };
  }

  /** What code that runs later may see: no variable through which it could come to call itself. */
  deferred(scope) {
    const isSafe = ({ type, isWritable }) => !isWritable || !["fn", "gen"].includes(type);
    return { ...scope, eager: false, variables: scope.variables.filter(isSafe) };
  }

  /** The scope of a function's body, and the statements that let it assign to some of what is outside. */
  enterFunction(scope, notes) {
    const outside = this.deferred(scope).variables;
    const isShared = ({ name, isWritable }) => isWritable && !name.includes(".") && this.random.chance(0.25);
    const shared = outside.filter(isShared);
    const variables = outside.map((each) => ({
      ...each,
      isWritable: shared.includes(each) || each.name.includes("."),
    }));
    const returns = notes.find((note) => note.startsWith("returns:"))?.slice("returns:".length);
    const globals = scope.globals ?? scope.variables;
    const declare = ({ name }) => `${globals.some((each) => each.name === name) ? "global" : "nonlocal"} ${name}`;
    return [
      { variables, globals, returns, eager: true, level: scope.level },
      shared.map((each) => statement({ parts: [declare(each)] })),
    ];
  }

  /** A few statements. What they define is added to the scope. */
  statements(scope) {
    const count = this.budget > 0 ? this.random.between(1, scope.level > 1 ? 2 : 3) : 1;
    return Array.from({ length: count }).flatMap(() => {
      const mayNest = this.budget-- > 0 && scope.level < DEEPEST_BLOCK && this.random.chance(0.45);
      return this.choose(mayNest ? "compound" : this.budget < 0 ? "short" : "simple", scope, (template) => {
        const trial = { ...scope };
        const made = this.lines(template, trial);
        scope.variables = trial.variables;
        return made;
      });
    });
  }

  lines(template, scope) {
    return this.block(parse(template.split("\n").filter((line) => line.trim())), scope);
  }

  block(nodes, scope) {
    const made = [];
    for (const { code: written, notes, body } of nodes) {
      const isWanted = notes.every((note) => !note.startsWith("if:") || this.features.has(note.slice("if:".length)));
      if (!isWanted || (written[0] === "?" && this.random.chance(0.5))) continue;
      const code = written.replace(/^\?/, "");
      if (code === "...") made.push(...this.statements(scope));
      else if (body.length === 0) {
        made.push(statement(this.fill(code, scope, this.random.pick([0, 1, 1, 1, 2]))));
        scope.variables = [...scope.variables, ...variablesIn(notes)];
      } else {
        const head = this.fill(code.slice(0, -1), scope, 1);
        const [inner, first] = code.startsWith("def ") ? this.enterFunction(scope, notes) : [scope, []];
        const level = scope.level + Number(body.some((node) => node.code.endsWith("...")));
        const kinds = Object.fromEntries(notes.filter((note) => /^\w+$/.test(note)).map((note) => [note, true]));
        const within = { ...widened(inner, variablesIn(notes)), ...kinds, level };
        (CLAUSE.test(code) ? made.at(-1).clauses : made).push(statement(head, [...first, ...this.block(body, within)]));
        scope.variables = [...scope.variables, ...variablesIn(notes, /^>([\w.]+):(\w+)(!?)$/)];
      }
    }
    return made;
  }
}
