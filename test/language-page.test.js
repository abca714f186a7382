import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { startCPython } from "./support/cpython.js";
import { compileAndRun, compileProgram } from "./support/firmware.js";
import { describeWith } from "./support/judges.js";

const page = readFileSync(new URL("../docs/language.md", import.meta.url), "utf8");
const examples = [...page.matchAll(/^```python\n(.*?)^```/gms)].map(([, text]) => ({
  text,
  title: text.trim().split("\n").at(-1),
  input: /^# input: (.*)/.exec(text)?.[1].replaceAll(", ", "\n").concat("\n"),
  refusal: /# refused: (.*)/.exec(text)?.[1],
}));

describeWith("python3")("the examples of the language page", () => {
  const cpython = startCPython();
  afterAll(cpython.close);

  test.for(examples.filter(({ refusal }) => !refusal))("$title", async ({ text, input }) => {
    const { status, output } = await cpython.run({ text, input });
    expect([status, output === ""]).toEqual(["ok", false]);
    expect(compileAndRun(text, { input })).toMatchObject({ status, output });
  });

  test.for(examples.filter(({ refusal }) => refusal))("$title is refused", ({ text, refusal }) => {
    expect(() => compileProgram(text)).toThrow(refusal);
  });
});
