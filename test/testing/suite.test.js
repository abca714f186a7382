// `picpy test` on the simulator.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parseSelection, shardOf } from "../../src/bench/testing/select.ts";
import { testWith } from "../support/judges.js";
import { picpy, scratch } from "../support/picpy.js";

const STAND_IN = join(import.meta.dirname, "../../python");

async function suite(files, args = []) {
  const cwd = typeof files === "string" ? files : scratch(files);
  const { stdout, stderr, exitCode } = await picpy(["test", ...args, "--json"], { cwd });
  const result = JSON.parse(stdout);
  const named = Object.fromEntries(result.tests?.map((each) => [each.name, each]) ?? []);
  return { ...result, named, exitCode, stderr, cwd };
}

const LOGIC = `from picpy import u8
count = 0
def bump():
    global count
    count += 1
    return count
def triangle(n: u8):
    total = 0
    for i in range(n + 1):
        total += i
    return total
def checked(n):
    if n > 9:
        raise ValueError("too big")
    return n
def never():
    return 1
`;

const PURE = {
  "logic.py": LOGIC,
  "tests/conftest.py": "import pytest\n@pytest.fixture(params=[2, 3])\ndef size(request):\n    yield request.param\n",
  "tests/helpers.py": "def test_not_collected(): assert False\n",
  "tests/test_pure.py": `import pytest
from logic import checked, triangle
ROWS = [(n, n * (n + 1) // 2) for n in (3, 200)]

@pytest.mark.parametrize("n, total", ROWS + [pytest.param(1, 5, id="wrong", marks=pytest.mark.xfail)])
def test_triangle(n, total):
    assert triangle(n) == total

@pytest.mark.parametrize("flag", [None, True])
@pytest.mark.parametrize("word", ["a b", "é"])
def test_ids(word, flag): pass

def test_fails():
    print("<&>\\x01 ]]>")
    assert 0 < triangle(4) < triangle(3), "why"

def test_raises():
    with pytest.raises(ValueError, match="^too b.g") as caught:
        checked(10)
    assert str(caught.value) == "too big"

def test_does_not_raise():
    with pytest.raises(ValueError):
        checked(1)

@pytest.mark.skipif(len(ROWS) > 1, reason="rows")
def test_skipped(): assert False

class TestGroup:
    def setup_method(self):
        self.base = 1
    def test_sized(self, size):
        assert checked(size) > self.base
`,
};

testWith("python3", "pytest")("names and outcomes are pytest's, and the reports hold the chip's values", async () => {
  const { tests, named, exitCode, cwd } = await suite(PURE, ["--junit", "out/ours.xml", "--coverage"]);
  const env = { PYTHONPATH: `${STAND_IN}${process.platform === "win32" ? ";" : ":"}.` };
  await execa("pytest", ["-p", "picpy", "--junitxml", "theirs.xml"], { cwd, env, reject: false });
  const script = `import json, sys, xml.etree.ElementTree as E
print(json.dumps([[c.get("classname"), c.get("name"), [k.tag for k in c if k.tag in ("failure", "error", "skipped")], c.findtext("system-out")] for c in E.parse(sys.argv[1]).iter("testcase")]))`;
  const casesIn = async (file) => JSON.parse((await execa("python3", ["-c", script, file], { cwd })).stdout);
  const [ours, theirs] = [await casesIn("out/ours.xml"), await casesIn("theirs.xml")];
  expect(ours.map((row) => row.slice(0, 3))).toEqual(theirs.map((row) => row.slice(0, 3)));
  expect(ours.find(([, name]) => name === "test_fails")[3]).toBe("<&>#x01 ]]>\n");

  expect([exitCode, tests.length]).toEqual([1, 13]);
  expect(named.test_fails).toMatchObject({
    target: "sim",
    output: "<&>\x01 ]]>\n",
    error: { type: "AssertionError", message: "why", file: "tests/test_pure.py", line: 15, assertion: "assert 10 < 6" },
  });
  // The loop ran on the chip.
  expect(named["test_triangle[200-20100]"].cycles).toBeGreaterThan(named["test_triangle[3-6]"].cycles + 197 * 5);
  const hits = Object.fromEntries(
    [...readFileSync(join(cwd, "lcov.info"), "utf8").matchAll(/^DA:(\d+),(\d+)/gm)].map(([, line, count]) => [
      line,
      Number(count),
    ]),
  );
  expect(hits).toMatchObject({ 5: 0, 10: 4 + 201 + 2 + 5 + 4, 14: 1, 17: 0 });
});

test("a crash, a hang or a refusal fails only its own test, and each test starts afresh", async () => {
  const { named, exitCode } = await suite(
    {
      "logic.py": LOGIC,
      "test_rough.py": `import pytest
from logic import bump
from picpy import eeprom
def test_first():
    eeprom[0] = bump()
def test_refused():
    eval("1")
def test_hang():
    while True: pass
def test_crash():
    [1][bump() + PIE2]
def test_fixture(bord): pass
def size(n): return len(bytearray(n))
def test_needs_its_constant():
    assert size(3) == 3
@pytest.mark.hardware
def test_hardware(): assert False
def test_last():
    assert (bump(), eeprom[0]) == (1, 255)
`,
    },
    ["--timeout", "0.05"],
  );
  expect(Object.values(named).map(({ name, outcome, error }) => [name, outcome, error?.type, error?.line])).toEqual([
    ["test_first", "passed", undefined, undefined],
    ["test_refused", "error", "source", 7],
    ["test_hang", "failed", "Timeout", 9],
    ["test_crash", "failed", "IndexError", 11],
    ["test_fixture", "error", "source", 12],
    ["test_needs_its_constant", "passed", undefined, undefined],
    ["test_hardware", "skipped", undefined, undefined],
    ["test_last", "passed", undefined, undefined],
  ]);
  expect(exitCode).toBe(1);
});

test("the board fixture plays the outside world", async () => {
  const { named, summary } = await suite({
    "picpy.toml": 'board = "bench.toml"',
    "bench.toml":
      'chip = "16f877"\nclock = "20MHz"\n[parts.key]\ntype = "button"\npin = "RD0"\n[parts.lamp]\ntype = "led"\npin = "RB1"\n',
    "test_world.py": `
def test_pins(board):
    board.drive("RB0", 0)
    board.drive("RB0", 1, after=0.01)
    while not PORTB[0]: pass
    assert 10_000 < board.microseconds() < 11_000
    board.watch("RB1")
    PORTB[1] = 0
    TRISB[1] = 0
    PORTB[1] = 1
    assert board.level("RB1") == 1 and board.edges("RB1") == 1 and board.level("RB2") is None
    assert board.number("lamp", "on") == 1
    before = PORTD[0]
    board.set("key", pressed=True)
    assert PORTD[0] != before
def test_text(board):
    board.feed("41\\n")
    print(int(input()) + 1)
    assert board.printed("42") and board.output() == "42\\n" and board.output() == ""
def test_misuse(board):
    board.drive("RZ9", 1)
`,
    "test_uart.py": `from machine import UART
def test_binary(board):
    uart = UART(0, 9600, timeout=20)
    board.feed(b"\\xf9")
    uart.write(uart.read(1))
    assert board.output_bytes() == b"\\xf9"
`,
  });
  expect(Object.values(named).flatMap(({ error }) => error ?? [])).toMatchObject([
    { line: 21, message: expect.stringContaining("RZ9") },
  ]);
  expect(summary.passed).toBe(3);
});

test("a suite that is too large for the chip is split", async () => {
  const tests = [1, 2, 3].map((n) => `def test_${n}():\n    asm("nop\\n" * 3000)\n`);
  const { summary, targets } = await suite({ "test_big.py": ["from picpy import asm\n", ...tests].join("") });
  expect([summary.passed, targets[0].images]).toEqual([3, 2]);
});

test("tests are chosen, and a run with none is bad usage", async () => {
  const cwd = scratch({
    "a_test.py": "def test_one(): assert 0\ndef test_two(): assert 0\n",
    "broken/test_b.py": "def test(:\n",
  });
  const stopped = await picpy("test a_test.py -x", { cwd });
  expect(stopped.stdout).toMatch(/> 1 \| def test_one.*FAILED a_test.py::test_one.*= 1 failed in \S+ on sim =/s);
  expect((await picpy("test a_test.py::test_two --collect-only", { cwd })).stdout).toBe("a_test.py::test_two\n");
  expect(await suite(cwd, ["broken"])).toMatchObject({ exitCode: 2, tests: [{ error: { line: 1 } }] });
  expect(await suite(cwd, ["a_test.py", "-k", "three"])).toMatchObject({ exitCode: 2, status: "error" });
});

test("-k reads as pytest's does, and shards cover a suite once", () => {
  const selects = (text) =>
    ["a", "b", "ab", ""].filter((name) => parseSelection(text, "-k")((word) => name.includes(word)));
  expect(selects("a and not b or not (a or b)")).toEqual(["a", ""]);
  for (const text of ["a and", "(a", "a b"]) expect(() => selects(text)).toThrow("should be");
  const items = [...Array(10).keys()];
  expect([1, 2, 3].flatMap((index) => shardOf(items, { index, count: 3 }))).toEqual(items);
});
