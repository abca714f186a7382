// Which files a command's work depends on, so that --watch knows when to run it again.
import { readdirSync, statSync } from "node:fs";

export interface Dependency {
  readonly path: string;
  /** As the file was when it was first looked at. */
  readonly stamp: string;
}

const seen = new Set<string>();
let listener: ((dependency: Dependency) => void) | undefined;

/** Changes when a file is saved, made or removed, and when a folder gains or loses a Python file. */
export function stampOf(path: string): string {
  try {
    const status = statSync(path);
    if (!status.isDirectory()) return `${status.ino} ${status.size} ${status.mtimeMs}`;
    return String(readdirSync(path).filter((name) => /\.py$/i.test(name)));
  } catch {
    return "absent";
  }
}

export function onDependency(listen: (dependency: Dependency) => void): void {
  listener = listen;
}

/** For a file that is about to be read or looked for, or a folder that is searched. */
export function dependOn(path: string): void {
  if (!listener || seen.has(path)) return;
  seen.add(path);
  listener({ path, stamp: stampOf(path) });
}

/** What the command wrote itself is no reason to run it again. */
export function wrote(path: string): void {
  if (seen.delete(path)) dependOn(path);
}
