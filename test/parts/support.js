import { join } from "node:path";
import { run } from "../../src/index.ts";
import { scratch } from "../support/picpy.js";

export const DRIVERS = join(import.meta.dirname, "programs");

/** Runs a source, whose line 1 is an import of picpy and which may import the drivers. */
export function runWith(parts, source, options) {
  const file = join(scratch({ "main.py": `from picpy import *${source}` }), "main.py");
  return run(file, { parts, include: [DRIVERS], timeout: 10, ...options });
}

export const complaints = ({ warnings }) => warnings.map(({ message }) => message);
export const clean = (fields) => ({ status: "ok", warnings: [], ...fields });
