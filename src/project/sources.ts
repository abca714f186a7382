import { readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { isFile, isFolder, readPython, readText, type TextFile } from "./files.ts";

/** Finds a program's imports: in its own folder, then in its lib/, then in each of the others. */
export function moduleFinder(entry: string, folders: readonly string[]): (relative: string) => TextFile | undefined {
  const path = [dirname(entry), join(dirname(entry), "lib"), ...folders];
  return (relative) => {
    const found = path.map((folder) => join(folder, relative)).find(isFile);
    return found === undefined ? undefined : readPython(found);
  };
}

/** Assembly is often written on Windows, where the case of a file's name does not matter. */
function inAnyCase(path: string): string | undefined {
  if (isFile(path)) return path;
  const folder = dirname(path);
  const names = isFolder(folder) ? readdirSync(folder) : [];
  const name = names.find((candidate) => candidate.toLowerCase() === basename(path).toLowerCase());
  return name !== undefined && isFile(join(folder, name)) ? join(folder, name) : undefined;
}

/** Finds what `#include` names: beside the file that includes it, then in each of the folders. */
export function includeFinder(folders: readonly string[]): (name: string, from: string) => TextFile | undefined {
  return (name, from) => {
    const path = name.replaceAll("\\", "/");
    const candidates = isAbsolute(path) ? [path] : [dirname(from), ...folders].map((folder) => join(folder, path));
    const found = candidates.map(inAnyCase).find((candidate) => candidate !== undefined);
    return found === undefined ? undefined : readText(found, "source");
  };
}
