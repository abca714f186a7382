// `import files from "bundled:boards"` gives a folder's text files by relative path,
// so that the compiler, assembler and simulator need no file system.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

const PREFIX = "bundled:";

function moduleFor(id) {
  const folder = join(import.meta.dirname, id.slice(PREFIX.length));
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".pyc"))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => [relative(folder, path).replaceAll(sep, "/"), readFileSync(path, "utf8")]);
  return `export default ${JSON.stringify(Object.fromEntries(files))};`;
}

export const esbuildBundledData = {
  name: "bundled-data",
  setup(build) {
    build.onResolve({ filter: /^bundled:/ }, ({ path }) => ({ path, namespace: "bundled" }));
    build.onLoad({ filter: /./, namespace: "bundled" }, ({ path }) => ({ contents: moduleFor(path) }));
  },
};

export const viteBundledData = {
  name: "bundled-data",
  resolveId: (id) => (id.startsWith(PREFIX) ? `\0${id}` : null),
  load: (id) => (id.startsWith(`\0${PREFIX}`) ? moduleFor(id.slice(1)) : null),
};
