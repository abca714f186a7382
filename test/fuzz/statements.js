import { line, literal, py, statement } from "./code.js";
import {
  binary,
  boolean,
  callOf,
  condition,
  constant,
  divisor,
  fitted,
  index,
  integer,
  isSafe,
  OPERATORS,
  read,
  rightOperand,
  stored,
  upTo,
} from "./expressions.js";
import { idiom } from "./idioms.js";
import { print } from "./printing.js";
import { RANGE_OF, signed, span, union, within } from "./ranges.js";
import { annotation } from "./scope.js";

const MAX_LEVEL = 4;

/** Makes a variable that the rest of the block can read. */
function readOnly(scope, prefix, { low, high }, proved) {
  const variable = { name: scope.fresh(prefix), low, high, proved, isReadOnly: true };
  scope.variables.push(variable);
  return variable;
}

export function define(scope) {
  const variable = { ...scope.newKind(), name: scope.fresh("v") };
  const value = stored(scope, variable, scope.profile.depth);
  scope.variables.push(variable);
  return [line`${variable.name}${annotation(variable)} = ${value}`];
}

/** `place op= value`, where the place is a variable or an item of that kind. */
function update(scope, place, kind) {
  const op = scope.random.pick(OPERATORS);
  const right = rightOperand(scope, op, scope.profile.depth - 1);
  const result = binary(read({ ...kind, name: place }), op, right);
  const head = line`${place} ${op}= ${right}`;
  if (kind.type) return (isSafe(result) || op !== "//") && [head];
  if (within(result, kind) || (kind.isByte && isSafe(result) && scope.risks())) return [head];
  const isMaskedAfter = typeof place === "string" && kind.low === 0n && within(result, signed(32));
  return isMaskedAfter && [head, line`${place} &= ${literal(kind.high, true)}`];
}

function assignment(scope) {
  const { random, profile } = scope;
  const target = scope.target();
  const other = scope.target((each) => each !== target);
  const [a, b] = [integer(scope, 0), divisor(scope, 0)];
  const setFlag = () => {
    const value = boolean(scope, profile.depth - 1);
    const known = random.chance(0.5) && scope.assigning(random.pick(scope.flags));
    const flag = known || { name: scope.fresh("b") };
    if (!known) scope.flags.push(flag);
    return [line`${flag.name}${!known && random.chance(profile.declaredShare) ? ": bool" : ""} = ${value}`];
  };
  const divide = () => {
    const [quotient, rest] = ["//", "%"].map((op) => readOnly(scope, "t", RANGE_OF[op](a, b), a.proved && b.proved));
    const both = random.chance(0.5) ? py`divmod(${a}, ${b})` : py`${a} // ${b}, ${a} % ${b}`;
    return [line`${quotient.name}, ${rest.name} = ${both}`];
  };
  const temporary = () => {
    const value = integer(scope, profile.depth);
    return [line`${readOnly(scope, "t", value, value.proved).name} = ${value}`];
  };
  const swap = () => [
    line`${target.name}, ${other.name} = ${fitted(scope, read(other), target)}, ${stored(scope, other, 1)}`,
  ];
  return random.choose([
    [5, () => target && [line`${target.name} = ${stored(scope, target, profile.depth)}`]],
    [8, () => target && update(scope, target.name, target)],
    [2, () => define(scope)],
    [1.5, temporary],
    [1, setFlag],
    [1, () => target && other && swap()],
    [0.5, () => isSafe(binary(a, "//", b)) && divide()],
    [20 * profile.risk, () => [line`assert ${condition(scope, 1)} or ${condition(scope, 0)}`]],
  ]);
}

function listStatement(scope) {
  const { random, profile } = scope;
  const list = random.pick(scope.lists.filter(({ family }) => family));
  if (!list) return undefined;
  const item = () => py`${list.name}[${index(scope, list)}]`;
  const alias = () => {
    const other = random.pick(scope.lists.filter(({ family }) => family === list.family));
    const name = scope.fresh("a");
    const value = other === list ? list.name : py`${list.name} if ${condition(scope, 0)} else ${other.name}`;
    scope.lists.push({ ...list, name, length: list.length === other.length ? list.length : undefined });
    return [line`${name} = ${value}`];
  };
  const [first, second] = [item(), item()];
  return random.choose([
    [5, () => [line`${first} = ${stored(scope, list.item, profile.depth)}`]],
    [5, () => update(scope, first, list.item)],
    [1, () => [line`${first}, ${second} = ${second}, ${first}`]],
    [1, alias],
  ]);
}

export function callStatement(scope, callee = scope.random.pick(scope.functions)) {
  const call = callee && callOf(scope, callee, 1);
  if (!call) return undefined;
  if (callee.results.length === 0 || scope.random.chance(0.1)) return [statement(call)];
  const names = callee.results.map((kind) => readOnly(scope, "r", kind, kind.proved).name);
  return [line`${names} = ${call}`];
}

export function returnStatement(scope) {
  const values = scope.owner.results.map((kind) => stored(scope, kind, scope.profile.depth));
  return values.length > 0 ? line`return ${values}` : line`return`;
}

function branch(scope) {
  const { random, profile } = scope;
  const arm = (head, mayLeave) => {
    const inner = scope.inner();
    const body = block(inner, 1, 2);
    if (mayLeave && scope.inLoop && random.chance(0.35)) body.push(line`${random.pick(["break", "continue"])}`);
    else if (mayLeave && scope.owner.results && random.chance(0.25)) body.push(returnStatement(inner));
    return statement(head, body);
  };
  if (random.chance(0.12)) {
    const selector = upTo(scope, random.pick([3, 7]));
    const [first, ...rest] = random.times(3, 4, (at) => arm(py`${at ? "elif" : "if"} ${selector} == ${at}`, true));
    return [{ ...first, clauses: rest }];
  }
  const first = arm(py`if ${condition(scope, profile.depth)}`, true);
  const clauses = random.chance(0.2) ? [arm(py`elif ${condition(scope, 1)}`, true)] : [];
  if (random.chance(0.5)) clauses.push(arm(py`else`, false));
  return [{ ...first, clauses }];
}

/** Each gives the head of a loop, its most passes, and what goes before it and first in it. */
function loopHeads(scope, inner) {
  const { random } = scope;
  const counter = (range, proved = true) => readOnly(inner, "k", range, proved).name;
  const item = (list) => readOnly(inner, "x", list.item, list.item.proved).name;
  const [list, second] = [0, 1].map(() => random.pick(scope.lists.filter(({ isText }) => !isText)));
  const over = (head) => list && { head: head(), passes: list.length ?? scope.profile.listLength[1] };
  const counted = (passes) => {
    const source = random.chance(0.15) ? `reversed(range(${passes}))` : `range(${passes})`;
    return { head: py`for ${counter(span(0, passes - 1))} in ${source}`, passes };
  };
  const stepped = () => {
    const start = random.chance(0.5)
      ? upTo(scope, random.pick([7, 255]))
      : literal(random.pick([-130, -3, 0, 120, 250, 65530]));
    const [step, passes] = [random.pick([1, 2, 3, 16, -1, -1, -2, -7]), random.between(0, 8)];
    const stop = binary(start, "+", literal(step * passes + random.below(2)));
    const limit = start.low === start.high ? literal(stop.low) : stop;
    return { head: py`for ${counter(union(start, stop), stop.proved)} in range(${start}, ${limit}, ${step})`, passes };
  };
  const anyStep = () => {
    const [start, stop] = [upTo(scope, 7), upTo(scope, 7)];
    const step = scope.risks() ? py`${upTo(scope, 3)} - 1` : py`${upTo(scope, 3)} - 2 or 2`;
    return { head: py`for ${counter(span(0, 7))} in range(${start}, ${stop}, ${step})`, passes: 7 };
  };
  const countingWhile = () => {
    const [name, bound] = [counter(span(0, 8)), upTo(scope, 7)];
    const typed = `${name}${random.chance(scope.profile.declaredShare) ? ": u8" : ""}`;
    const [start, head, first] = random.pick([
      [bound, py`while ${name}`, [line`${name} -= 1`]],
      [bound, py`while ${name} > 0 and ${condition(scope, 0)}`, [line`${name} -= 1`]],
      [0, py`while ${name} < ${bound}`, [line`${name} += 1`]],
      [0, py`while True`, [line`${name} += 1`, statement(py`if ${name} > ${bound}`, [line`break`])]],
    ]);
    return { before: [line`${typed} = ${start}`], head, first, passes: 7 };
  };
  return [
    [4, () => counted(random.pick([1, 2, 3, 4, 5, 8, 8, 16]))],
    [0.5, () => scope.affords(200) && counted(random.pick([63, 64, 65, 128, 255, 256, 257]))],
    [2, () => ({ head: py`for ${counter(span(0, 6))} in range(${upTo(scope, 7)})`, passes: 6 })],
    [2, stepped],
    [0.5, anyStep],
    [3, countingWhile],
    [
      0.4,
      () => ({ head: py`for ${counter(signed(9))} in (${[upTo(scope, 255), constant(scope, signed(8))]})`, passes: 2 }),
    ],
    [3, () => list?.length && counted(list.length)],
    [2, () => over(() => py`for ${item(list)} in ${random.chance(0.25) ? `reversed(${list.name})` : list.name}`)],
    [
      1,
      () => over(() => py`for ${counter(span(0, (list.length ?? 128) - 1))}, ${item(list)} in enumerate(${list.name})`),
    ],
    [0.7, () => over(() => py`for ${item(list)}, ${item(second)} in zip(${list.name}, ${second.name})`)],
  ];
}

function loop(scope) {
  if (!scope.affords(16)) return undefined;
  const inner = scope.inner({ inLoop: true });
  const { before = [], head, first = [], passes } = scope.random.choose(loopHeads(scope, inner));
  if (!scope.affords(passes)) return undefined;
  inner.passes *= Math.max(passes, 1);
  const body = [...first, ...block(inner, 1, passes > 16 ? 1 : 3)];
  const clauses = scope.random.chance(0.15) ? [statement(py`else`, block(scope.inner(), 1, 1))] : [];
  return [...before, statement(head, body, clauses)];
}

export function block(scope, least, most) {
  const { random, profile } = scope;
  const { weights } = profile;
  const nesting = Math.max(0, 1 - scope.level / MAX_LEVEL) ** 2;
  const makers = [
    [weights.assign, () => assignment(scope)],
    [weights.branch * nesting, () => branch(scope)],
    [weights.loop * nesting, () => loop(scope)],
    [weights.list, () => listStatement(scope)],
    [profile.chained ? 0 : weights.call, () => callStatement(scope)],
    [weights.print, () => scope.affords(30) && print(scope)],
    [weights.idiom, () => idiom(scope)],
  ];
  const statements = random.times(least, most, () => random.choose(makers)).flat();
  scope.spend(statements.length);
  return statements;
}
