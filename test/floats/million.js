// Holds each basic operation to Math.fround on the edge values and a million seeded pairs, in the simulator.
import { importBundled } from "../support/bundled.js";
import { EDGE_PAIRS, seededPairs } from "./operands.js";

const { BASIC, misrounded } = await importBundled("floats/rounding.js");
const pairs = EDGE_PAIRS.concat(seededPairs(Number(process.argv[2] ?? 0), 1_000_000));

for (const expression of Object.keys(BASIC)) {
  const wrong = misrounded(expression, pairs);
  console.log(`${expression}: ${pairs.length} cases, ${wrong.length} differ from Math.fround`);
  for (const pair of wrong.slice(0, 5)) console.log(`  ${pair.map((bits) => `0x${bits.toString(16)}`).join(", ")}`);
  if (wrong.length > 0) process.exitCode = 1;
}
