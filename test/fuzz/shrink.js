const SIMPLEST = { number: "1", truth: "True", int: "1", bool: "True", iterable: "range(2)", str: '"a"', list: "[1]" };

const replaced = (items, index, ...others) => items.toSpliced(index, 1, ...others);
const isPiece = (part) => typeof part === "object";

function* descendants({ parts }, role) {
  for (const part of parts.filter(isPiece)) {
    if (part.role === role) yield part;
    else yield* descendants(part, role);
  }
}

function* simplerPieces(piece) {
  if (piece.role && !piece.isLeaf) {
    if (piece.role in SIMPLEST) yield { parts: [SIMPLEST[piece.role]], role: piece.role, isLeaf: true };
    yield* descendants(piece, piece.role);
  }
  for (const [index, part] of piece.parts.entries()) {
    if (!isPiece(part)) continue;
    for (const simpler of simplerPieces(part)) yield { ...piece, parts: replaced(piece.parts, index, simpler) };
  }
}

/** Each version of a block with one change, which `change` makes to a statement at any depth. Last first. */
function* changed(statements, change) {
  for (let index = statements.length - 1; index >= 0; index--) {
    const statement = statements[index];
    for (const others of change(statement)) yield replaced(statements, index, ...others);
    for (const field of statement.body ? ["clauses", "body"] : []) {
      for (const inner of changed(statement[field], change)) {
        yield replaced(statements, index, { ...statement, [field]: inner });
      }
    }
  }
}

function* withoutStatement({ body, clauses }) {
  yield [];
  if (body) yield* [body, ...clauses.map((clause) => clause.body ?? [])];
}

function* withSimplerHead(statement) {
  for (const head of simplerPieces(statement.head)) yield [{ ...statement, head }];
}

const ofStatements = (change) =>
  function* (program) {
    for (const statements of changed(program.statements, change)) yield { ...program, statements };
  };

const onlyText = (key, part) => (typeof part !== "bigint" && /^(parts|\d*)$/.test(key) ? part : undefined);

/** A statement that reads can only go together with its number. */
function* withoutReading(program) {
  let readings = 0;
  for (const [index, { head, body }] of program.statements.entries()) {
    if (body || !JSON.stringify(head, onlyText).includes("input()")) continue;
    yield { ...program, statements: replaced(program.statements, index), input: replaced(program.input, readings++) };
  }
}

function* withLessInput(program) {
  const { input } = program;
  for (const count of [3, 2, 1]) {
    for (let at = input.length - count; at >= 0; at--) yield { ...program, input: input.toSpliced(at, count) };
  }
}

/** A smaller program for which `stillFails` holds. Expressions are left whole if a lost mask could excuse the fault. */
export async function shrink(program, stillFails, { keepExpressions = false } = {}) {
  const ways = [ofStatements(withoutStatement), withoutReading, withLessInput];
  if (!keepExpressions) ways.push(ofStatements(withSimplerHead));
  let best = program;
  for (let before; before !== best; ) {
    before = best;
    for (const way of ways) {
      // After a success, go on from the same place: what was tried before it is left for the next round.
      for (let tried = 0, candidates = [...way(best)]; tried < candidates.length; ) {
        if (await stillFails(candidates[tried])) {
          best = candidates[tried];
          candidates = [...way(best)];
        } else tried++;
      }
    }
  }
  return best;
}
