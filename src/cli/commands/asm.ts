import build, { type BuildFlags } from "./build.ts";

export default function asm(file: string, flags: BuildFlags): Promise<number> {
  return build(file, flags, "asm");
}
