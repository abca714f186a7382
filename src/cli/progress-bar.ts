import { SingleBar } from "cli-progress";
import type { Advance } from "../programmer/programmer.ts";

/** A bar on standard error, if that is a terminal. It is gone again when its task is done. */
export class ProgressBar {
  private bar?: SingleBar;

  readonly advance: Advance = (task, done, total) => {
    if (done >= total) return this.clear();
    if (!this.bar) {
      // Left to itself, the library would turn the terminal's line wrap off.
      this.bar = new SingleBar({ format: "{task} [{bar}] {percentage}%", clearOnComplete: true, linewrap: true });
      this.bar.start(total, done, { task });
    }
    this.bar.setTotal(total);
    this.bar.update(done, { task });
  };

  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
