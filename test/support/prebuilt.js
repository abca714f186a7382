// Has tests import the sources from one esbuild build. Under vitest's own module loader the compiler runs at half speed.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { esbuildBundledData } from "../../bundled-data.mjs";

const ROOT = join(import.meta.dirname, "../..");
const FOLDER = join(ROOT, "dist/for-tests");
const SOURCE = /"(\.[./]*\/src\/[\w/-]+\.ts)"/g;

const nameOf = (source) => relative(join(ROOT, "src"), source).replace(/\.ts$/, "").replace(/[\\/]/g, ".");

function importedSources() {
  const tests = readdirSync(join(ROOT, "test"), { recursive: true }).filter((file) => file.endsWith(".js"));
  return tests.flatMap((file) => {
    const path = join(ROOT, "test", file);
    return [...readFileSync(path, "utf8").matchAll(SOURCE)].map(([, source]) => resolve(dirname(path), source));
  });
}

export async function prebuiltSources() {
  rmSync(FOLDER, { recursive: true, force: true });
  await build({
    entryPoints: Object.fromEntries(importedSources().map((source) => [nameOf(source), source])),
    outdir: FOLDER,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [esbuildBundledData],
  });
  return {
    name: "prebuilt-sources",
    enforce: "pre",
    resolveId: (id, importer) =>
      /^\..*\/src\/.*\.ts$/.test(id) ? join(FOLDER, `${nameOf(resolve(dirname(importer), id))}.js`) : null,
  };
}
