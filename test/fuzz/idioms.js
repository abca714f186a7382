// What firmware does all the time, and so where an optimiser has the most rules.
import { bounded } from "./bounds.js";
import { line, literal, py, statement } from "./code.js";
import { binary, condition, constant, fitted, integer, masked, read, stored, upTo } from "./expressions.js";
import { bitLength, signed, span, within } from "./ranges.js";

const isUnsigned = ({ low }) => low === 0n;
const byte = (scope) => upTo(scope, 255);
const repeat = (scope, times, body) => {
  scope.spend(times * body.length);
  return statement(py`for ${scope.random.pick(["_", scope.fresh("k")])} in range(${times})`, body);
};

/** Stores a value that may be too wide, as a program with or without declared types would. */
const set = (scope, x, value) => line`${x.name} = ${x.type ? value : fitted(scope, value, x)}`;
const op = (x, operator, amount) => binary(x.name ? read(x) : x, operator, amount.parts ? amount : literal(amount));

/** Each takes a variable to assign to, and gives nothing if it does not suit. */
const IDIOMS = {
  crcLeft(scope, x) {
    if (!isUnsigned(x)) return undefined;
    const shifted = op(x, "<<", 1);
    const step = statement(
      py`if ${masked(read(x), (x.high + 1n) / 2n)}`,
      [set(scope, x, op(shifted, "^", constant(scope, x)))],
      [statement(py`else`, [set(scope, x, shifted)])],
    );
    const data = op(byte(scope), "<<", Math.max(0, bitLength(x.high) - 8));
    return [set(scope, x, op(x, "^", data)), repeat(scope, scope.random.pick([8, 8, 4, 3]), [step])];
  },
  crcRight(scope, x) {
    const [{ name }, poly] = [x, constant(scope, x)];
    const step = scope.random.pick([
      [line`${name} = (${name} >> 1) ^ ${poly} if ${name} & 1 else ${name} >> 1`],
      [line`${name} = (${name} >> 1) ^ (-(${name} & 1) & ${poly})`],
      [
        statement(
          py`if ${name} & 1`,
          [line`${name} = ${name} >> 1 ^ ${poly}`],
          [statement(py`else`, [line`${name} >>= 1`])],
        ),
      ],
    ]);
    return [repeat(scope, scope.random.pick([8, 8, 16, 2]), step)];
  },
  joinBytes: (scope, x) => [set(scope, x, op(op(byte(scope), "<<", 8), scope.random.pick(["|", "+"]), byte(scope)))],
  shiftInByte: (scope, x) => [set(scope, x, op(op(x, "<<", 8), "|", byte(scope)))],
  shiftInBit: (scope, x) => [set(scope, x, op(op(x, "<<", 1), "|", upTo(scope, 1, 1)))],
  takeByte: (scope, x) => [set(scope, x, masked(op(integer(scope, 0), ">>", scope.random.pick([4, 8, 16])), 255))],
  rotate(scope, x) {
    const bits = bitLength(x.high);
    const by = scope.random.pick([1, bits - 1, bits >> 1]);
    return isUnsigned(x) && [set(scope, x, op(op(x, "<<", by), "|", op(x, ">>", bits - by)))];
  },
  xorshift: (scope, x) => [
    set(scope, x, op(x, "^", op(x, scope.random.pick(["<<", ">>"]), scope.random.between(1, 9)))),
  ],
  scale(scope, x) {
    const factor = scope.random.pick([3, 5, 7, 10, 12, 100, 255, 257]);
    const product = op(upTo(scope, scope.random.pick([255, 1023])), "*", factor);
    return [set(scope, x, scope.random.pick([op(product, ">>", 8), op(product, "//", 100), product]))];
  },
  average: (scope, x) => [set(scope, x, op(op(byte(scope), "+", byte(scope)), ">>", 1))],
  smooth(scope, x) {
    const step = op(op(upTo(scope, 1023), "-", read(x)), ">>", scope.random.between(1, 4));
    return within(x, signed(30)) && [set(scope, x, op(x, "+", step))];
  },
  /** It ends between the old value and the new, so it needs no mask. */
  follow(scope, x) {
    const [{ name }, target, k] = [x, stored(scope, x, 0), scope.random.between(1, 4)];
    const step = scope.random.pick([
      line`${name} += (${target} - ${name}) >> ${k}`,
      line`${name} += (${target} - ${name}) // ${k + 2}`,
      line`${name} = (${name} * ${2 ** k - 1} + ${target}) >> ${k}`,
    ]);
    return within(x, signed(26)) && within(target, signed(26)) && [step];
  },
  clamp(scope, x) {
    const { name } = x;
    const [low, high] = [constant(scope, x), constant(scope, x)].sort((a, b) => Number(a.low - b.low));
    const below = statement(py`elif ${name} < ${low}`, [line`${name} = ${low}`]);
    return [
      line`${name} = ${stored(scope, x, 1)}`,
      statement(py`if ${name} > ${high}`, [line`${name} = ${high}`], [below]),
    ];
  },
  saturate(scope, x) {
    const { name } = x;
    const down = statement(py`elif ${name} > ${x.low}`, [line`${name} -= 1`]);
    return [statement(py`if ${condition(scope, 0)} and ${name} < ${x.high}`, [line`${name} += 1`], [down])];
  },
  wrapCounter(scope, x) {
    const reset = statement(py`if ${x.name} >= ${constant(scope, span(1, x.high))}`, [line`${x.name} = 0`]);
    return [set(scope, x, op(x, "+", 1)), reset];
  },
  subtractIfEnough(scope, x) {
    const amount = scope.random.chance(0.5) ? byte(scope) : constant(scope, span(1, x.high));
    return [statement(py`if ${x.name} >= ${amount}`, [line`${x.name} -= ${amount}`])];
  },
  setOrClear(scope, x) {
    const bit = op(literal(1), "<<", scope.random.chance(0.6) ? literal(scope.random.below(3)) : upTo(scope, 2));
    const clear = statement(py`else`, [line`${x.name} &= ~${bit}`]);
    return [statement(py`if ${condition(scope, 0)}`, [line`${x.name} |= ${bit}`], [clear])];
  },
  storeBit(scope, x) {
    const bit = scope.random.chance(0.6) ? literal(scope.random.below(8)) : upTo(scope, 7);
    return x.type?.[0] === "u" && [line`${x.name}[${bit}] = ${upTo(scope, 1)}`];
  },
  countBits(scope, x) {
    const rest = scope.fresh("t");
    const [test, step] = scope.random.pick([
      [literal(1), line`${rest} &= ${rest} - 1`],
      [masked(read({ name: rest, ...span(0, 65535) }), 1), line`${rest} >>= 1`],
    ]);
    scope.spend(24);
    const loop = statement(py`while ${rest}`, [set(scope, x, op(x, "+", test)), step]);
    return [line`${rest} = ${upTo(scope, scope.random.pick([255, 65535]))}`, loop];
  },
  digits(scope, x) {
    const rest = scope.fresh("t");
    const base = scope.random.pick([10, 10, 16, 3]);
    const digit = op({ name: rest, ...span(0, 65535) }, "%", base);
    const body = [set(scope, x, op(op(x, "*", 3), "+", digit)), line`${rest} //= ${base}`];
    return [line`${rest} = ${upTo(scope, scope.random.pick([255, 9999, 65535]))}`, repeat(scope, 3, body)];
  },
  signExtend(scope, x) {
    const half = scope.random.pick([8, 128, 2048]);
    return [set(scope, x, op(op(upTo(scope, 2 * half - 1), "^", half), "-", half))];
  },
  distance(scope, x) {
    const [a, b] = [byte(scope), byte(scope)];
    const otherwise = statement(py`else`, [set(scope, x, op(b, "-", a))]);
    return [statement(py`if ${a} >= ${b}`, [set(scope, x, op(a, "-", b))], [otherwise])];
  },
};

/** The passes that the code from `bounded` may make, roughly. */
const BOUNDED_WORK = 60;

function needingProof(scope) {
  scope.spend(BOUNDED_WORK);
  return bounded({
    random: scope.random,
    types: scope.profile.declaredShare > 0 ? ["u8", "i8", "u16", "i16"] : undefined,
    fresh: (prefix) => scope.fresh(prefix),
    number: (low, high) => op(upTo(scope, high - low), "+", low),
    show: (value) => line`print(${value})`,
  });
}

export function idiom(scope) {
  if (scope.affords(BOUNDED_WORK) && scope.random.chance(0.3)) return needingProof(scope);
  const variable = scope.affords(24) && scope.target();
  return variable && scope.random.pick(Object.values(IDIOMS))(scope, variable);
}
