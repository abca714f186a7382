import { line, literal, py, statement } from "./code.js";
import { constant, fitted, read, stored } from "./expressions.js";
import { PROFILES } from "./profiles.js";
import { Random } from "./random.js";
import { hull, signed, span, unsigned, within } from "./ranges.js";
import { annotation, Scope } from "./scope.js";
import { block, callStatement, returnStatement } from "./statements.js";

const IMPORTS = "from picpy import u8, u16, u24, u32, u64, i8, i16, i24, i32, i64";

/** Lists that hold the same kind of item, and so can stand for each other. */
function newFamily(scope) {
  const { random, profile } = scope;
  const isBytes = random.chance(profile.listLength[0] > 16 ? 0.7 : 0.35);
  const family = { item: isBytes ? { ...unsigned(8), proved: true, isByte: true } : scope.newKind() };
  scope.families.push(family);
  return random.times(1, 2, () => newList(scope, family, random.between(...profile.listLength)));
}

function newList(scope, family, length) {
  const { random } = scope;
  const { item } = family;
  const name = scope.fresh("a");
  const isSpelledOut = length <= 8 && random.chance(0.6);
  const items = isSpelledOut && py`[${random.times(length, length, () => stored(scope, item, 0))}]`;
  const value = item.isByte ? py`bytearray(${items || length})` : items || py`[${constant(scope, item)}] * ${length}`;
  scope.lists.push({ name, family, item, length });
  return line`${name}${item.type ? `: list[${item.type}]` : ""} = ${value}`;
}

function newTable(scope) {
  const { random } = scope;
  const name = scope.fresh("T");
  const length = random.chance(0.05) ? random.pick([200, 256, 300]) : random.pick([2, 3, 4, 8, 10, 16]);
  const form = random.pick(["tuple", "tuple", "bytes", "text"]);
  const kind = { tuple: scope.newKind(), bytes: unsigned(8), text: span(97, 122) }[form];
  const values = random.times(length, length, () => random.edgy(kind));
  const item = form === "bytes" ? { ...kind, isByte: true } : hull(...values);
  scope.lists.push({ name, length, item: { ...item, proved: true }, isText: form === "text" });
  if (form === "text") return line`${name} = "${String.fromCharCode(...values.map(Number))}"`;
  return line`${name} = ${form === "bytes" ? "bytes" : ""}(${form === "bytes" ? py`(${values})` : values})`;
}

function newFunction(outer) {
  const { random, profile } = outer;
  const results = Array.from({ length: random.pick([0, 1, 1, 1, 1, 2]) }, () => outer.newKind());
  const owner = { results, globals: new Set(), work: 1 };
  const scope = outer.inner({ owner, passes: 4, level: 1 });
  const parameters = random.times(0, profile.chained ? 2 : 3, () => {
    const family = random.chance(0.3) && random.pick(scope.families);
    const parameter = { ...(family ? { family, item: family.item } : scope.newKind()), name: scope.fresh("p") };
    (family ? scope.lists : scope.variables).push(parameter);
    return parameter;
  });
  const last = parameters.at(-1);
  if (last && !last.family) last.hasDefault = random.chance(0.4);
  const body = random.chance(0.15) && scope.families.length > 0 ? [newList(scope, scope.families[0], 3)] : [];
  const previous = profile.chained && outer.functions.at(-1);
  if (previous) body.push(...callStatement(scope, previous));
  body.push(...block(scope, 1, profile.chained ? 1 : 3));
  if (previous && random.chance(0.3) && owner.work < 400) body.push(...callStatement(scope, previous));
  if (results.length > 0) body.push(returnStatement(scope));
  if (owner.globals.size > 0) body.unshift(line`global ${[...owner.globals]}`);

  const name = scope.fresh("f");
  outer.functions.push({ name, parameters, results, work: owner.work / 4 });
  const types = results.map(({ type }) => type ?? "int");
  const returns = results.some(({ type }) => type) && (types.length > 1 ? `tuple[${types.join(", ")}]` : types[0]);
  const spelled = parameters.map(
    (each) => py`${each.name}${annotation(each)}${each.hasDefault ? py` = ${constant(scope, each)}` : ""}`,
  );
  return statement(py`def ${name}(${spelled})${returns ? ` -> ${returns}` : ""}`, body);
}

/** A statement that reads the variable from the host, and the range of what the host may send. */
function reading(scope, variable, prefix) {
  const { random } = scope;
  const sent = within(variable, signed(32)) ? variable : span(variable.low < 0n ? -(2n ** 31n) : 0n, 2n ** 31n - 1n);
  const isRaw = variable.type || (sent === variable && random.chance(0.4));
  const raw = read({ name: "int(input())", ...signed(32), proved: false });
  const value = isRaw ? raw : fitted(scope, raw, variable);
  const isCutDown = variable.type || !isRaw;
  const range = isCutDown && random.chance(0.2) ? signed(32) : sent;
  return { code: line`${variable.name}${prefix} = ${value}`, range };
}

function showLists(scope) {
  const sums = scope.lists
    .filter(({ family }) => family)
    .map(({ name, length }) => {
      if (length <= 8) return [statement(py`for item in ${name}`, [line`print(item)`])];
      const step = line`digest = (digest * 31 + item) & 0xFFFF`;
      return [line`digest = 0`, statement(py`for item in ${name}`, [step]), line`print(digest)`];
    });
  return sums.flat();
}

/** The program of a seed: `{ profile, statements, input }`, with the input as a list of numbers. */
export function generate(seed) {
  const random = new Random(seed);
  const profile = PROFILES[seed % PROFILES.length];
  const scope = new Scope(random, profile);
  const statements = profile.declaredShare > 0 ? [line`${IMPORTS}`] : [];
  const input = [];

  const globals = random.times(...profile.globals, () => ({
    ...scope.newKind(),
    name: scope.fresh("g"),
    isGlobal: true,
  }));
  for (const [at, variable] of globals.entries()) {
    const { code, range } = reading(scope, variable, annotation(variable));
    const startsKnown = at > 1 && random.chance(0.4);
    statements.push(startsKnown ? line`${variable.name}${annotation(variable)} = ${constant(scope, variable)}` : code);
    if (!startsKnown) input.push(random.edgy(range));
    scope.variables.push(variable);
  }
  if (random.chance(0.3)) {
    scope.flags.push({ name: "ready", isGlobal: true });
    statements.push(line`ready = False`);
  }
  statements.push(...random.times(...profile.listFamilies, () => newFamily(scope)).flat());
  statements.push(...random.times(0, 1, () => newTable(scope)));
  statements.push(...random.times(...profile.functions, () => newFunction(scope)));

  // Several rounds on fresh input, so that each compiled program is tried on many values.
  const rounds = random.pick([1, 4, 6, 8]);
  const owner = { globals: new Set(), work: 0 };
  const main = scope.inner({ owner, passes: 2, level: 0 });
  const readings = globals.slice(0, random.between(1, 3)).map((each) => reading(main, main.assigning(each), ""));
  let body = [...readings.map(({ code }) => code), ...block(main, ...profile.statements)];
  for (const callee of scope.functions.slice(profile.chained ? -1 : -2))
    body.push(...(callStatement(main, callee) ?? []));
  const shown = [...main.variables, ...main.flags].filter((each) => each.isGlobal || random.chance(0.7));
  body.push(line`print(${shown.map(({ name }) => name)})`);
  if (rounds > 1) body = [statement(py`for turn in range(${literal(rounds)})`, body)];
  for (let round = 0; round < rounds; round++) input.push(...readings.map(({ range }) => random.edgy(range)));

  if (random.chance(0.5)) statements.push(...body);
  else statements.push(statement(py`def main()`, [line`global ${[...owner.globals]}`, ...body]), line`main()`);
  return { profile, statements: [...statements, ...showLists(scope)], input };
}
