// Outside programs that decide what is right. Use as `describeWith("gpasm")("title", () => ...)` or
// `testWith("gpasm", "gpsim")("title", () => ...)`.
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, test } from "vitest";

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Whether a program such as python3, gpasm, gpsim or socat is on the PATH. */
export function hasJudge(name) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return (process.env.PATH ?? "").split(delimiter).some((folder) => isExecutable(join(folder, file)));
}

function guarded(declare, judges) {
  const missing = judges.filter((name) => !hasJudge(name)).join(" and ");
  if (!missing) return declare;
  const standIn = (title) => {
    if (process.env.CI !== "true") return test.skip(`${title} (needs ${missing})`);
    return test(title, () => {
      throw new Error(`${missing} must be installed under CI`);
    });
  };
  return Object.assign(standIn, { each: () => standIn, for: () => standIn });
}

/** Vitest's `test`, if all the judges are installed. Otherwise the test is skipped by name, or fails under CI. */
export const testWith = (...judges) => guarded(test, judges);

/** The same for `describe`, whose body is not run when a judge is missing. */
export const describeWith = (...judges) => guarded(describe, judges);
