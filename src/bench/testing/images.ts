// Packs tests into as few images as will compile. A test that is refused on its own takes no other with it.
import { PicpyError } from "../../diagnostics/errors.ts";
import { MOST_TESTS } from "../../wire/tests.ts";
import type { Target } from "../connection.ts";
import type { Program } from "../program.ts";
import type { TestCase } from "./collect.ts";
import type { TestModule } from "./test-module.ts";

/** A test's number is its position in `cases`. */
export type Batch = { readonly cases: readonly TestCase[] } & (
  | { readonly program: Program }
  | { readonly error: PicpyError }
);

function mainProgram(module: TestModule, cases: readonly TestCase[]): string {
  // Each branch ends the program, so that no test's effects are merged with another's.
  const branches = cases.flatMap(({ code }, number) => [
    `if number == ${number}:`,
    ...[...code, "_testing.finish(number)"].map((line) => `    ${line}`),
  ]);
  return ["import _testing", "number = _testing.choose()", ...module.imports, "_testing.start()", ...branches, ""].join(
    "\n",
  );
}

/** Compiles each batch only when it is asked for. */
export function* batchesOf(module: TestModule, all: readonly TestCase[], target: Target, isSimulated: boolean) {
  function attempt(cases: readonly TestCase[]): Batch {
    try {
      return { cases, program: module.build(mainProgram(module, cases), target, isSimulated) };
    } catch (error) {
      if (error instanceof PicpyError) return { cases, error };
      const hint = "this is a fault in picpy; please report it, with the test's files";
      return { cases, error: new PicpyError("internal", `internal error: ${(error as Error).message}`, { hint }) };
    }
  }

  let topLevel: Batch | undefined;
  function* pack(cases: readonly TestCase[]): Generator<Batch> {
    const batch = cases.length > MOST_TESTS ? undefined : attempt(cases);
    if (batch && ("program" in batch || cases.length === 1)) return yield batch;
    if (batch) topLevel ??= attempt([]);
    if (topLevel && "error" in topLevel) return yield { cases, error: topLevel.error };
    const half = Math.ceil(cases.length / 2);
    yield* pack(cases.slice(0, half));
    yield* pack(cases.slice(half));
  }
  if (all.length > 0) yield* pack(all);
}
