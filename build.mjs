// Bundles the command line and the library into dist/. With --package it starts afresh and adds the type declarations.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { esbuildBundledData } from "./bundled-data.mjs";

process.chdir(import.meta.dirname);
const forPackage = process.argv.includes("--package");
if (forPackage) rmSync("dist", { recursive: true, force: true });

// For `npm install --global git+URL`, npm prepares its clone without installing the clone's own dependencies.
if (forPackage && process.env.npm_execpath && !existsSync("node_modules")) {
  const install = ["ci", "--global=false", "--location=project", "--prefix=.", "--include=dev", "--ignore-scripts"];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: "inherit" });
}

const { build } = await import("esbuild");
await build({
  entryPoints: { cli: "src/cli/main.ts", index: "src/index.ts", "pty-relay": "src/port/pty-relay.ts" },
  absWorkingDir: import.meta.dirname,
  outdir: "dist",
  bundle: true,
  // A command loads only the chunks that it needs.
  splitting: true,
  chunkNames: "chunks/[name]-[hash]",
  format: "esm",
  platform: "node",
  target: "node20",
  // serialport has a native part, and execa is seldom needed.
  external: ["serialport", "@serialport/parser-readline", "execa"],
  // The bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
  plugins: [esbuildBundledData],
  logLevel: "warning",
}).catch(() => process.exit(1));

if (forPackage) {
  const manifest = createRequire(import.meta.url).resolve("typescript/package.json");
  const tsc = join(dirname(manifest), JSON.parse(readFileSync(manifest, "utf8")).bin.tsc);
  execFileSync(process.execPath, [tsc, "--noCheck"], { stdio: "inherit" });
}
