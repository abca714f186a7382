import { execa } from "execa";
import { expect, test } from "vitest";
import { describeWith } from "../support/judges.js";
import { PICPY, picpy, scratch } from "../support/picpy.js";
import { DRIVERS } from "./support.js";

const GREETING = `
import lcd
from picpy import delay_us
lcd.start()
lcd.show(b"Hello\\x01")
PORTB = 0
TRISB = 1
print("ready")
while PORTA[4]:
    pass
PORTB[1] = 1
delay_us(200000)
`;
const ARGS = ["run", "main.py", "-I", DRIVERS, "--board", "picdem2-plus", "--part", "button0.pressed=true@300ms"];
const DISPLAY = "┌────────────────┐ lcd\n│Hello▒          │\n│                │\n└────────────────┘\n";
const folder = () => scratch({ "main.py": GREETING });

test("without a terminal, run shows the displays at the end, and --json has every part", async () => {
  const cwd = folder();
  expect(await picpy(ARGS, { cwd })).toMatchObject({ exitCode: 0, stdout: "ready\n", stderr: DISPLAY });
  const more = ["--json", "--part", "store.type=24cxx", "--part", "store.kilobits=2", "--part", "store.bytes=1,0x20"];
  const { stdout, stderr } = await picpy([...ARGS, ...more], { cwd });
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).parts).toMatchObject({
    lcd: { text: "Hello\x01" },
    led1: { on: true },
    store: { bytes: [1, 32] },
  });
});

test.for([
  ["pot=1", /Give a part, a setting/],
  ["pot.position=0,1", /Give a part, a setting/],
  ["pott.position=1", /no part 'pott'.*did you mean 'pot'/s],
])("--part %s is refused", async ([setting, message]) => {
  const result = await picpy([...ARGS, "--part", setting], { cwd: folder() });
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});

describeWith("python3")("on a terminal", () => {
  async function onTerminal(...more) {
    const spawn = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, PICPY, ...ARGS, ...more];
    const options = { cwd: folder(), stripFinalNewline: false, env: { TERM: "xterm", NO_COLOR: "1" } };
    return (await execa("python3", spawn, { ...options, stdin: "ignore" })).stdout.replaceAll("\r", "");
  }

  test("the board is drawn as it changes, and its last picture stays", async () => {
    const screens = (await onTerminal()).split("\x1b[J");
    const at = (seconds) => screens.findLast((screen) => screen.includes(`${seconds} s`));
    expect(at(0.2)).toContain(`○ led0  ○ led1  ○ led2  ○ led3\n${DISPLAY}`);
    expect(at(0.4)).toContain("● led1");
    expect(screens.filter((screen) => !screen.includes("led0")).join("")).toBe("ready\n");
    expect(screens.at(-1)).toBe(`○ led0  ● led1  ○ led2  ○ led3\n${DISPLAY}`);
  });

  test("--no-live does without", async () => expect(await onTerminal("--no-live")).toBe(`ready\n${DISPLAY}`));
});
