import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { esbuildBundledData } from "../../bundled-data.mjs";

/** Imports a file of test/ that uses the TypeScript sources, for scripts that run outside vitest. */
export async function importBundled(path) {
  const folder = mkdtempSync(join(tmpdir(), "picpy-bundle-"));
  const outfile = join(folder, "bundle.mjs");
  const entryPoints = [join(import.meta.dirname, "..", path)];
  try {
    await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", plugins: [esbuildBundledData] });
    return await import(pathToFileURL(outfile));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
