import { PicpyError } from "../diagnostics/errors.ts";
import { ignoreFor, type ModemLines, type Port } from "./port.ts";

const PULSE_MS = 100;
const COMMAND_MS = 10_000;
const RELEASED: ModemLines = { dtr: false, rts: false };
const PULSES = new Map<string | undefined, ModemLines>([
  [undefined, { dtr: true, rts: true }],
  ["rts", { dtr: false, rts: true }],
  ["dtr", { dtr: true, rts: false }],
]);

async function runCommand(command: string): Promise<void> {
  const { execa } = await import("execa");
  const result = await execa(command, { shell: true, stdin: "ignore", timeout: COMMAND_MS, reject: false });
  if (!result.failed) return;
  const cause = result.timedOut ? `did not end in ${COMMAND_MS / 1000} s` : `failed with status ${result.exitCode}`;
  throw new PicpyError("port", `the reset command '${command}' ${cause}`, {
    notes: result.stderr ? [{ message: result.stderr }] : [],
    hint: "--reset takes rts, dtr, none or a shell command that resets the board",
  });
}

/** `method` is "rts", "dtr", "none" or a shell command. Without one, both lines are pulsed, if the port has them. False if nothing was done. */
export async function resetBoard(port: Port, method?: string): Promise<boolean> {
  const keyword = method?.toLowerCase();
  const pulse = PULSES.get(keyword);
  if (method !== undefined && !pulse) {
    if (keyword !== "none") await runCommand(method);
    return keyword !== "none";
  }
  if (!pulse || !(await port.setLines(pulse))) return false;
  await ignoreFor(port, PULSE_MS);
  return port.setLines(RELEASED);
}

/** Opening a port asserts both lines, which holds a board that is wired to one of them in reset. */
export async function releaseReset(port: Port, method?: string): Promise<void> {
  if (PULSES.has(method?.toLowerCase())) await port.setLines(RELEASED);
}
