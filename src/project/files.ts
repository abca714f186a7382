import {
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { type ErrorCode, PicpyError } from "../diagnostics/errors.ts";
import { dependOn, wrote } from "./watched.ts";

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

const LARGEST_FILE = 4_000_000;

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a part of its path is not a folder",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
  ENOSPC: "the disk is full",
};

/** Turns the system's refusal of a file into a message. */
function withFile<Result>(verb: "read" | "write", path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    throw new PicpyError("usage", `cannot ${verb} ${path}: ${CAUSES[code ?? ""] ?? message}`);
  }
}

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  dependOn(path);
  return statOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  dependOn(path);
  return statOf(path)?.isDirectory() ?? false;
}

export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map(statOf);
  return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
}

export function readBytes(path: string, code: ErrorCode = "usage"): Buffer {
  dependOn(path);
  return withFile("read", path, () => {
    if (statSync(path).size <= LARGEST_FILE) return readFileSync(path);
    throw new PicpyError(code, `${path} is over ${LARGEST_FILE / 1e6} MB, the most that picpy reads`);
  });
}

/** For formats in which a stray byte can only stand in a comment, or be refused. */
export function readText(path: string, code?: ErrorCode): TextFile {
  return { path, text: new TextDecoder().decode(readBytes(path, code)) };
}

/** Python refuses what is not UTF-8, and so does this: a string would otherwise change in silence. */
export function readPython(path: string): TextFile {
  const bytes = readBytes(path, "source");
  try {
    return { path, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    const line = bytes.toString().split("\uFFFD")[0].split("\n").length;
    const hint = "save it as UTF-8";
    throw new PicpyError("source", "the file is not UTF-8 text", { place: { file: path, line }, hint });
  }
}

/** Replaces a file whole or not at all, and makes its folder. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  withFile("write", path, () => {
    const existing = statOf(path);
    // Such as /dev/stdout, which must not be replaced.
    if (existing && !existing.isFile()) return writeFileSync(path, content);
    const target = existing ? realpathSync(path) : path;
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    try {
      writeFileSync(draft, content);
      renameSync(draft, target);
      wrote(path);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

/** Writes a file and makes its folder, unless something has that name. Says whether it did. */
export function writeNew(path: string, text: string): boolean {
  return withFile("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    writeFileSync(path, text, { flag: "wx" });
    return true;
  });
}

/** For a file that may grow too large to hold. */
export function openForWriting(path: string): { write(text: string): void; close(): void } {
  const descriptor = withFile("write", path, () => {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, "w");
  });
  return {
    write: (text) => withFile("write", path, () => writeFileSync(descriptor, text)),
    close: () => closeSync(descriptor),
  };
}
