import { join } from "node:path";
import { expect, test } from "vitest";
import { build, run } from "../../src/index.ts";
import { picpy, scratch } from "../support/picpy.js";

/** Each line that ends in `# !` is refused, and no other. */
const PROGRAMS = {
  "separate mistakes": `
print(PIR1[TXFI])  # !
def f():
    return bar  # !
PORTB[0] = nothing  # !
for i in range(3):
    PORTB[RB9] = 1  # !
f()
print(len(5))  # !`,
  "a name that was never set": `
import nowhere  # !
a, b = missing, 2  # !
c = a + 1
print(c, b, nowhere.x)
print(other)  # !`,
  "a name that keeps an earlier value": `
def size(items):
    return len(items)
items = None
items = [one]  # !
print(size(items))`,
  "a function that gives nothing": `
def pair():
    return first, 2  # !
def double():
    a, b = pair()
    return a + b
print(double() + 1)`,
  "a guard": `
def size(items):
    if items is nil:  # !
        return 0
    return len(items)
size(None)`,
  "a star import": `
from nowhere import *  # !
print(anything)`,
  "syntax errors": `
"""A ( in a
docstring."""
def f(x)  # !
    if x = 1:  # !
        print "a"  # !
    else if x:  # !
        return 1 +  # !
    else:
        return 2
for i in range(3)  # !
    break`,
  "a syntax error inside brackets": `
table = [
    1 2,  # !
    3,
]`,
};

test.each(Object.entries(PROGRAMS))("%s", async (_, text) => {
  const error = await build(join(scratch({ "main.py": text }), "main.py")).catch((thrown) => thrown);
  const marked = text.split("\n").flatMap((line, index) => (line.endsWith("# !") ? [index + 1] : []));
  expect([error, ...error.others].map(({ place }) => place.line).sort((a, b) => a - b)).toEqual(marked);
});

test("the command shows the errors of all files, and counts them", async () => {
  const cwd = scratch({ "main.py": "import other\nprint(a)\nother.f()", "other.py": "def f():\n    print(b)" });
  const { stderr, stdout } = await picpy("build --json", { cwd });
  expect(stderr).toMatch(/^main.py:2:7: error.*\nother.py:2:11: error.*\n2 errors\n$/s);
  expect(JSON.parse(stdout).errors.map(({ file }) => file)).toEqual(["main.py", "other.py"]);
});

test.each([
  ["PORTBB = 1", ["PORTB"]],
  ["def f():\n    trisb = 0\n    trisb = 1\nf()", ["TRISB"]],
  ["RB0 = 1\nLATB = 0\nOPTION = 7", ["PORTB[RB0]", "PORTB", "OPTION_REG"]],
  ["TRIES = 3\nprint(TRIES)\nC = 5\nstatus = 0\nLIMIT = 2\nPORTB = 1", []],
])("%j is warned of: %j", async (text, meant) => {
  const { warnings } = await run(join(scratch({ "main.py": text }), "main.py"));
  expect(warnings.map(({ message }) => /did you mean '(.*)'/.exec(message)[1])).toEqual(meant);
});
