import { literal, number, py, truth } from "./code.js";
import { bitLength, hull, magnitude, RANGE_OF, rangeOfType, signed, span, union, unsigned, within } from "./ranges.js";

const COMPARISONS = ["<", "<=", "==", "!=", ">", ">="];
const DIVISORS = [2, 3, 4, 5, 7, 8, 10, 10, 16, 60, 100, 255, 256, 1000, 1024, 65536, -1, -2, -3, -10];
const SHIFTS = [0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 15, 16, 24, 31];

const fitsAnyType = (range) => within(range, signed(64)) || within(range, unsigned(64));
export const read = (variable) => ({ ...number(py`${variable.name}`, variable, variable.proved), isLeaf: true });
/** Whether neither the value nor an operation inside it can overflow. */
export const isSafe = (value) =>
  value.isLeaf || (!value.hidesOverflow && (value.proved ? fitsAnyType(value) : within(value, signed(32))));
export const binary = (a, op, b) => ({
  ...number(py`(${a} ${op} ${b})`, RANGE_OF[op](a, b), a.proved && b.proved),
  hidesOverflow: !isSafe(a) || !isSafe(b),
});
export const masked = (value, mask) => number(binary(value, "&", literal(mask, true)), span(0, mask));
const modulo = (value, modulus) => number(binary(value, "%", literal(modulus)), span(0, modulus - 1n));
const allProved = (values) => values.every(({ proved }) => proved);

export function constant({ random, profile }, range) {
  const bits = random.pick([3, 4, 8, ...profile.widths]);
  const value = random.edgy(range ?? (random.chance(profile.signedShare / 2) ? signed(bits) : unsigned(bits)));
  return literal(value, random.chance(0.3));
}

function variable(scope) {
  const chosen = scope.random.pick(scope.variables);
  return chosen && read(chosen);
}

/** Any run-time number from 0 to `most`. */
export function upTo(scope, most, depth = 0) {
  const value = integer(scope, depth);
  if (within(value, span(0, most))) return value;
  const isMask = (BigInt(most) & (BigInt(most) + 1n)) === 0n;
  return isMask ? masked(value, most) : modulo(value, BigInt(most) + 1n);
}

export function divisor(scope, depth) {
  const { random } = scope;
  if (scope.risks(6)) return binary(integer(scope, 0), "&", literal(3));
  if (random.chance(0.5)) return literal(random.pick(DIVISORS));
  const value = integer(scope, depth);
  if (value.low > 0n || value.high < 0n) return value;
  const fallback = literal(random.pick(DIVISORS.filter((each) => each > 0)));
  return random.pick([
    binary(value, "|", literal(1)),
    number(py`(${value} or ${fallback})`, union(value, fallback), value.proved),
    binary(masked(value, random.pick([7, 255])), "+", literal(1)),
  ]);
}

export function rightOperand(scope, op, depth) {
  const { random } = scope;
  if (op === "//" || op === "%") return divisor(scope, depth);
  if (op === "**") return random.chance(0.6) ? literal(random.between(0, 3)) : upTo(scope, random.pick([3, 7]));
  if (op !== "<<" && op !== ">>") return random.chance(0.4) ? constant(scope) : integer(scope, depth);
  if (scope.risks()) return binary(upTo(scope, 7), "-", literal(2));
  return random.chance(0.7) ? literal(random.pick(SHIFTS)) : upTo(scope, random.pick([3, 7, 7, 15, 31, 39]));
}

export const OPERATORS = "+ + + - - - * * & & | ^ ^ << >> >> // % **".split(" ");

/** An operation of any size, for a mask or a declared type to cut down. */
export function unbounded(scope, depth) {
  if (depth <= 0) return integer(scope, 0);
  const { random } = scope;
  if (random.chance(0.1)) {
    const value = unbounded(scope, depth - 1);
    const [op, less] = random.pick([
      ["-", 0n],
      ["~", 1n],
    ]);
    const range = span(-value.high - less, -value.low - less);
    return { ...number(py`(${op}${value})`, range, value.proved), hidesOverflow: !isSafe(value) };
  }
  const op = random.pick(OPERATORS);
  const keepsLowBits = !["//", "%", ">>", "**"].includes(op);
  const left = (keepsLowBits ? unbounded : integer)(scope, depth - 1);
  const right = rightOperand(scope, op, depth - 1);
  if (!keepsLowBits && op !== "**" && !isSafe(binary(left, op, right))) return binary(masked(left, 0xffff), op, right);
  if ("+-*".includes(op) && random.chance(0.05)) return binary(left, op, number(py`${boolean(scope, 0)}`, unsigned(1)));
  const mayTurn = ["+", "-", "*", "&", "|", "^"].includes(op) && isSafe(left);
  return mayTurn && random.chance(0.2) ? binary(right, op, left) : binary(left, op, right);
}

/** The value itself if it cannot overflow, and otherwise its low bits. */
function tamed(scope, value) {
  const { random, profile } = scope;
  const isWide = !within(value, signed(Math.max(...profile.widths) + 8));
  if (isSafe(value) && !(isWide && random.chance(0.7))) return value;
  if (!profile.allProved && scope.risks()) return value;
  return lowBits(scope, value, unsigned(Math.min(random.pick(profile.widths), random.pick([31, 32]))));
}

function lowBits({ random }, value, { high }) {
  return random.chance(0.8) ? masked(value, high) : modulo(value, high + 1n);
}

export function index(scope, list) {
  const { random } = scope;
  const length = list.length ?? 2;
  if (scope.risks()) return binary(upTo(scope, 15), "-", literal(6));
  return random.choose([
    [2, () => literal(random.between(-length, length - 1))],
    [6, () => random.pick(scope.variables.filter((each) => within(each, span(-length, length - 1))).map(read))],
    [3, () => (list.length ? upTo(scope, length - 1) : py`${integer(scope, 0)} % len(${list.name})`)],
    [1, () => upTo(scope, 2 ** (bitLength(BigInt(length)) - 1) - 1, 1)],
    [0.5, () => binary(upTo(scope, length - 1), "-", literal(random.between(1, length)))],
  ]);
}

function fromList(scope) {
  const { random } = scope;
  const list = random.pick(scope.lists);
  if (!list) return undefined;
  const { item, name } = list;
  if (list.isText) return number(py`ord(${name}[${index(scope, list)}])`, item);
  const total = RANGE_OF["*"](item, span(0, list.length ?? scope.profile.listLength[1]));
  return random.choose([
    [12, () => number(py`${name}[${index(scope, list)}]`, item, item.proved)],
    [1, () => number(py`${random.pick(["min", "max"])}(${name})`, item, item.proved)],
    [1, () => within(total, signed(32)) && number(py`sum(${name})`, total, item.proved)],
    [0.5, () => number(py`len(${name})`, span(0, 128))],
  ]);
}

/** A call of `callee`, by position, keyword and default. */
export function callOf(scope, callee, depth = 0) {
  const { random } = scope;
  const candidates = (parameter) => scope.lists.filter(({ family }) => family === parameter.family);
  if (!scope.affords(callee.work) && !scope.profile.chained) return undefined;
  scope.spend(callee.work);
  const argument = (parameter) =>
    parameter.family ? random.pick(candidates(parameter)).name : stored(scope, parameter, depth);
  const positional = random.chance(0.7) ? callee.parameters.length : random.below(callee.parameters.length);
  const given = callee.parameters.filter((parameter) => !parameter.hasDefault || random.chance(0.5));
  const inOrder = given.filter((parameter, at) => at < positional && parameter === callee.parameters[at]);
  const named = given.slice(inOrder.length);
  if (random.chance(0.5)) named.reverse();
  const keywords = named.map((parameter) => py`${parameter.name}=${argument(parameter)}`);
  return py`${callee.name}(${[...inOrder.map(argument), ...keywords]})`;
}

function functionResult(scope, depth) {
  const callee = scope.random.pick(scope.functions.filter(({ results }) => results.length === 1));
  const call = callee && !scope.profile.chained && callOf(scope, callee, depth);
  return call && number(call, callee.results[0], callee.results[0].proved);
}

function builtIn(scope, depth) {
  const { random, profile } = scope;
  const [a, b] = [integer(scope, depth), random.chance(0.5) ? constant(scope) : integer(scope, depth)];
  const either = (piece) => fitsAnyType(union(a, b)) && number(piece, union(a, b), allProved([a, b]));
  const size = number(py`abs(${a})`, span(0, magnitude(a)), a.proved);
  const type = `${random.pick(["u", "i"])}${random.pick(profile.widths)}`;
  const modulus = literal(random.pick([7, 10, 97, 251, 1000, 32749]));
  const cast = () => number(py`${type}(${unfolded(scope, rangeOfType(type), depth + 1)})`, rangeOfType(type));
  return random.choose([
    [2, () => isSafe(size) && size],
    [3, () => either(py`${random.pick(["min", "max"])}(${a}, ${b})`)],
    [0.5, () => either(py`${random.pick(["min", "max"])}(${b}, ${a}, ${b})`)],
    [4, () => either(py`(${a} if ${condition(scope, depth)} else ${b})`)],
    [1.5, () => either(py`(${a} ${random.pick(["and", "or"])} ${b})`)],
    [3 * profile.declaredShare, cast],
    [1, () => number(py`int(${boolean(scope, depth)})`, unsigned(1))],
    [0.3, () => number(py`pow(${a}, ${upTo(scope, 15)}, ${modulus})`, span(0, modulus.high))],
    [1, () => bitOf(scope)],
  ]);
}

function bitOf(scope) {
  const chosen = scope.random.pick(scope.variables.filter(({ type }) => type));
  const bit = scope.random.chance(0.7) ? literal(scope.random.below(8)) : upTo(scope, 7);
  return chosen && number(py`${chosen.name}[${bit}]`, unsigned(1));
}

/** An integer, never a bool, that seldom overflows. */
export function integer(scope, depth) {
  const { random, profile } = scope;
  if (depth <= 0) return (random.chance(0.9) && variable(scope)) || constant(scope);
  return random.choose([
    [10, () => tamed(scope, unbounded(scope, depth))],
    [2, () => integer(scope, 0)],
    [3, () => builtIn(scope, depth - 1)],
    [profile.weights.list, () => fromList(scope)],
    [profile.weights.call / 2, () => functionResult(scope, depth - 1)],
  ]);
}

/** A value for a declared type: any size will do, except for a literal. */
function unfolded(scope, range, depth) {
  const value = scope.random.chance(0.6) ? unbounded(scope, depth) : integer(scope, depth);
  return value.low === value.high && !within(value, range) ? constant(scope, range) : value;
}

/** The value, brought into a range that starts at 0 or is that of a signed width. */
export function fitted(scope, value, kind) {
  if (isSafe(value) && within(value, kind) && (value.proved || within(kind, signed(32)))) return value;
  const { low, high } = kind;
  if (low === 0n) return lowBits(scope, value, kind);
  return binary(masked(value, high - low), "-", literal(-low));
}

/** A value that may be stored in a variable, item or result of this kind. */
export function stored(scope, kind, depth) {
  const { random } = scope;
  if (random.chance(0.08)) return constant(scope, kind);
  if (kind.type) return unfolded(scope, kind, depth);
  const value = integer(scope, depth);
  if (scope.risks() && kind.isByte) return value;
  if (within(value, kind) || random.chance(0.8) || !within(kind, signed(32))) return fitted(scope, value, kind);
  const { low, high } = hull(random.edgy(kind), random.edgy(kind));
  return number(py`max(${low}, min(${value}, ${high}))`, { low, high });
}

/** True or False. */
export function boolean(scope, depth) {
  const { random } = scope;
  const operand = () => integer(scope, random.between(0, depth));
  const compare = () => random.pick(COMPARISONS);
  const left = operand();
  const near = () => (random.chance(0.2) ? constant(scope) : constant(scope, span(left.low - 1n, left.high + 1n)));
  const list = random.pick(scope.lists.filter(({ isText }) => !isText));
  const isSearchable = list && (!list.item.isByte || within(left, list.item));
  const pair = (ops) => () => depth > 0 && py`(${boolean(scope, depth - 1)} ${random.pick(ops)} ${boolean(scope, 0)})`;
  return truth(
    random.choose([
      [6, () => fitsAnyType(span(left.low - 1n, left.high + 1n)) && py`(${left} ${compare()} ${near()})`],
      [4, () => py`(${left} ${compare()} ${operand()})`],
      [1, () => py`(${constant(scope, left)} ${compare()} ${left} ${compare()} ${operand()})`],
      [3, pair(["and", "or"])],
      [0.5, pair(["&", "|", "^", "==", "!="])],
      [1, () => py`(not ${depth > 0 ? condition(scope, depth - 1) : left})`],
      [0.5, () => py`bool(${left})`],
      [0.5, () => py`(${left} ${random.pick(["in", "not in"])} (${random.times(2, 4, () => constant(scope, left))}))`],
      [0.3, () => isSearchable && py`(${left} in ${list.name})`],
      [2, () => scope.flags.length > 0 && py`${random.pick(scope.flags).name}`],
    ]),
  );
}

/** Anything whose truth can be tested. */
export function condition(scope, depth) {
  const { random } = scope;
  const mixed = () => truth(py`(${condition(scope, 0)} ${random.pick(["and", "or"])} ${condition(scope, 0)})`);
  return random.choose([
    [7, () => boolean(scope, depth)],
    [2, () => masked(integer(scope, 0), 1n << BigInt(random.below(random.pick(scope.profile.widths))))],
    [1, () => integer(scope, depth)],
    [1, () => depth > 0 && mixed()],
  ]);
}
