import { expect, test } from "vitest";
import { picpy, scratch } from "../support/picpy.js";

test.each([
  ["upload main.py", "did you mean 'flash'?"],
  ["main.py", "did you mean 'picpy run main.py'?"],
  ["build --optimize=speed", "did you mean '--optimise'?"],
  ["build --out a.hex", "did you mean '--output'?"],
  ["--port sim flash", "put it after one of these commands: "],
  ["build -O sped", "did you mean 'speed'?"],
  ["build -O 2", "the choices are size, speed"],
  ["build --emit mpa", "did you mean 'map'?"],
  ["disasm", "see 'picpy disasm --help'"],
])("picpy %s gets a hint", async (args, hint) => {
  const { exitCode, stderr } = await picpy(args, { cwd: scratch({ "main.py": "" }) });
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(/^picpy: error: .*\nhint: .*\n$/);
  expect(stderr).toContain(hint);
});

test.each([
  [{}, false],
  [{ FORCE_COLOR: "1" }, true],
  [{ FORCE_COLOR: "0" }, false],
  [{ FORCE_COLOR: "1", NO_COLOR: "1" }, false],
])("with %o, colour in a pipe is %s", async (env, isColoured) => {
  const { stderr } = await picpy("biuld", { env: { NO_COLOR: undefined, ...env } });
  expect(stderr.includes("\x1b[31merror")).toBe(isColoured);
});
