// Each profile leans on another part of the compiler. Seeds take them in turn.

const BASE = {
  /** The widths of variables, in bits. */
  widths: [8, 8, 16, 16, 24, 32],
  signedShare: 0.4,
  declaredShare: 0.5,
  /** Whether every value has a proved range, so that no OverflowError is allowed at all. */
  allProved: false,
  /** How often a divisor, index, count or wide result is left unguarded. */
  risk: 0.001,
  depth: 2,
  globals: [2, 4],
  functions: [0, 2],
  statements: [3, 6],
  listFamilies: [0, 1],
  listLength: [2, 8],
  /** Whether each function calls the one before it. */
  chained: false,
  weights: { assign: 6, branch: 3, loop: 2, list: 2, call: 2, print: 2, idiom: 2, format: 0.15 },
};

const profile = (name, changes, weights) => ({ ...BASE, name, ...changes, weights: { ...BASE.weights, ...weights } });

export const PROFILES = [
  profile("mixed", {}),
  profile("bytes", { widths: [8], signedShare: 0.15, declaredShare: 0.8, statements: [5, 9] }, { format: 0 }),
  profile("firmware", { widths: [8, 8, 16], signedShare: 0.2, depth: 1, statements: [4, 7] }, { idiom: 14 }),
  profile("arithmetic", { depth: 3, functions: [0, 0], listFamilies: [0, 0] }, { print: 8, branch: 1, loop: 0.5 }),
  profile("plain", { declaredShare: 0, widths: [4, 8, 10, 12, 16, 20, 32] }),
  profile("declared", { declaredShare: 1, allProved: true, widths: [8, 16, 24, 32, 64], statements: [2, 5] }),
  profile("flow", { widths: [8, 8, 16], depth: 1, statements: [5, 9] }, { branch: 8, loop: 7 }),
  profile("lists", { widths: [8, 8, 16, 24], listFamilies: [1, 2], depth: 1 }, { list: 10, loop: 4 }),
  profile("calls", { widths: [8, 16], functions: [3, 5], depth: 1, statements: [2, 4] }, { call: 8 }),
  profile("chain", { widths: [8, 16], functions: [7, 12], chained: true, depth: 1, statements: [1, 2] }, { loop: 0.5 }),
  profile(
    "banks",
    { widths: [8], listFamilies: [1, 1], listLength: [40, 100], declaredShare: 0.9, depth: 1, globals: [4, 8] },
    { list: 8 },
  ),
  profile("text", { functions: [0, 1], depth: 1, statements: [2, 4] }, { print: 12, format: 0.8 }),
  profile("risky", { risk: 0.06, depth: 1, listFamilies: [1, 1] }),
];
