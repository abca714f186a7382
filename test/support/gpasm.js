import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readHex } from "../../src/image/hex.ts";

/** The text of the header that gputils installed for a chip such as "16f877". */
export function installedHeader(chipName) {
  const [, folder] = /header file path\s+(.+)/.exec(spawnSync("gpasm", ["--help"], { encoding: "utf8" }).stdout);
  return readFileSync(join(folder.trim(), `p${chipName}.inc`), "latin1");
}

/** Assembles text with gpasm, and throws its messages if it refuses. `files` are laid beside the source. */
export function gpasm(text, { chip = "16f877", files = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "picpy-gpasm-"));
  try {
    for (const [name, content] of Object.entries({ ...files, "main.asm": text })) {
      writeFileSync(join(folder, name), content);
    }
    const run = spawnSync("gpasm", ["-p", chip, "main.asm"], { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 });
    const messages = run.stdout + run.stderr;
    if (run.status !== 0) throw new Error(`gpasm refused the source:\n${messages.replace(/^.*Message\[.*\n/gm, "")}`);
    const hex = readFileSync(join(folder, "main.hex"), "utf8");
    return { hex, image: readHex(hex, "main.hex"), messages };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
