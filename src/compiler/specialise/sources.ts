import runtimeFiles from "bundled:firmware-runtime";
import type { Chip } from "../../chip/chip.ts";
import { RUNTIME_FOLDER } from "../ir/ir.ts";
import type { CompileOptions, SourceFile } from "../options.ts";
import type { ModuleCode } from "../stackcode/operations.ts";
import { writeModule } from "../stackcode/statements.ts";
import { parse } from "../syntax/parse.ts";

/** The runtime library is the same for every program on a chip, so each of its modules is parsed once. */
const runtimeCodes = new Map<string, ModuleCode>();

/** The text of a module of the runtime library, such as "types/str". */
export const runtimeText = (name: string): string | undefined => runtimeFiles[`python/${name}.py`];

/** The modules that a program can import with no file of its own. */
export const shippedModules = () =>
  Object.keys(runtimeFiles).flatMap((path) => /^python\/lib\/([a-z]\w*)(?:\/__init__)?\.py$/.exec(path)?.[1] ?? []);

/** The program's files and their stack code, which every walk shares. */
export class Sources {
  /** The text of each file that has been read, by its path. */
  readonly texts = new Map<string, string>();
  private readonly codes = new Map<string, ModuleCode>();

  constructor(
    private readonly chip: Chip,
    private readonly options: Pick<CompileOptions, "findSource" | "dialect" | "parse">,
  ) {}

  /** The user's own files, the program's first. */
  get userFiles(): string[] {
    return [...this.texts.keys()].filter((path) => !path.startsWith(RUNTIME_FOLDER));
  }

  codeOf(source: SourceFile): ModuleCode {
    const code =
      this.codes.get(source.path) ??
      writeModule(
        (this.options.parse ?? parse)(source),
        source.path,
        this.chip.registers.keys(),
        this.options.dialect === "pyastra",
      );
    this.codes.set(source.path, code);
    this.texts.set(source.path, source.text);
    return code;
  }

  find(relativePath: string): ModuleCode | undefined {
    const source = this.options.findSource(relativePath);
    return source && this.codeOf(source);
  }

  runtime(name: string): ModuleCode {
    const source = { path: `${RUNTIME_FOLDER}${name}.py`, text: runtimeFiles[`python/${name}.py`] };
    const code =
      runtimeCodes.get(`${this.chip.name} ${name}`) ??
      writeModule(parse(source), source.path, this.chip.registers.keys());
    runtimeCodes.set(`${this.chip.name} ${name}`, code);
    this.texts.set(source.path, source.text);
    return code;
  }
}
