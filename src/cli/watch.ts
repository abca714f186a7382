// --watch. Each round is a process of its own, so that it lets go of the port and the terminal however it ends.
import { fork } from "node:child_process";
import { once } from "node:events";
import { relative } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { type Dependency, onDependency, stampOf } from "../project/watched.ts";
import { EXIT, STOP_SIGNALS } from "./exit.ts";
import type { CommonFlags } from "./options.ts";
import { say } from "./streams.ts";

const ROUND_MARK = "PICPY_WATCH_ROUND";
/** Polling sees a save however the editor makes it, and also on network drives. */
const POLL_MS = 150;
/** How long a round may take to end in good order. */
const GRACE_MS = 3000;

function startRound(onEnd: () => void) {
  const stamps = new Map<string, string>();
  const child = fork(process.argv[1], process.argv.slice(2), { env: { ...process.env, [ROUND_MARK]: "1" } });
  child.on("message", ({ path, stamp }: Dependency) => stamps.set(path, stamp));
  const ended = once(child, "close");
  child.on("close", onEnd);
  return {
    changedFile: () => [...stamps].find(([path, stamp]) => stampOf(path) !== stamp)?.[0],
    async stop() {
      child.off("close", onEnd);
      child.kill("SIGINT");
      const impatience = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
      await ended;
      clearTimeout(impatience);
    },
  };
}

/** Runs the command now, and again whenever a file that it used is saved, until Ctrl-C. */
export async function watch(run: () => Promise<number>, { quiet }: CommonFlags): Promise<number> {
  if (process.env[ROUND_MARK] && process.send) {
    onDependency((dependency) => process.send?.(dependency));
    process.on("disconnect", () => process.exit(EXIT.interrupted));
    return run();
  }
  const tell = quiet ? () => undefined : say;
  let isInterrupted = false;
  for (const signal of STOP_SIGNALS) process.on(signal, () => (isInterrupted = true));
  while (!isInterrupted) {
    const round = startRound(() => isInterrupted || tell("waiting for a change (Ctrl-C ends)"));
    let changed: string | undefined;
    while (!isInterrupted && changed === undefined) {
      changed = round.changedFile();
      // After a change, this lets the editor finish saving.
      await pause(POLL_MS);
    }
    await round.stop();
    if (!isInterrupted) tell(`\n${relative(".", changed ?? ".")} has changed`);
  }
  return EXIT.interrupted;
}
