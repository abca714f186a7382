// A whole test run, on the simulator or on each of some boards at once.
import { PicpyError } from "../../diagnostics/errors.ts";
import type { Settings } from "../../project/settings.ts";
import type { ConnectionOptions, Target } from "../connection.ts";
import { describeBoard } from "../describe.ts";
import { report } from "../result.ts";
import type { TestCase } from "./collect.ts";
import type { Coverage } from "./coverage.ts";
import type { TestFile } from "./discover.ts";
import { execute } from "./execute.ts";
import { type Batch, batchesOf } from "./images.ts";
import { type Plan, type PlannedFile, planFor, type Selection } from "./plan.ts";
import {
  isFailure,
  NOT_RUN,
  OUTCOMES,
  type SuiteResult,
  type TargetResult,
  type TestFailure,
  type TestResult,
  type Verdict,
} from "./results.ts";
import { boardRig, type Rig, simulatorRig } from "./rigs.ts";
import { HARNESS } from "./test-module.ts";

export interface SuiteOptions extends Selection {
  /** None for the simulator. */
  readonly ports: readonly string[];
  readonly settingsFor: (file: string) => Settings;
  readonly connection?: ConnectionOptions;
  readonly checks?: boolean;
  /** Seconds for each test, on the target's clock. */
  readonly timeout?: number;
  /** Stop after this many failures. */
  readonly mostFailures?: number;
  readonly coverage?: Coverage;
  readonly signal?: AbortSignal;
  readonly onStart?: (target: string, board: string, tests: number) => void;
  readonly onResult?: (result: TestResult) => void;
}

const DEFAULT_TIMEOUT = 10;

function failureOf(
  { code, message, place, hint }: PicpyError,
  fallback?: { file: string; line?: number },
): TestFailure {
  return { ...report(code, message, place && place.file !== HARNESS ? place : fallback), hint };
}

function skipReason({ skip, needs }: TestCase, { isSimulated }: Rig): string | undefined {
  if (skip !== undefined || !needs || (needs === "simulator") === isSimulated) return skip;
  return needs === "simulator" ? "it needs the simulator" : "it needs hardware";
}

function asExpected(verdict: Verdict, { xfail }: TestCase, place: { file: string; line?: number }): Verdict {
  if (!xfail || (verdict.outcome !== "passed" && verdict.outcome !== "failed")) return verdict;
  if (verdict.outcome === "failed") return { ...verdict, outcome: "xfailed", reason: xfail.reason };
  if (!xfail.isStrict) return { ...verdict, outcome: "xpassed", reason: xfail.reason };
  return { ...verdict, outcome: "failed", error: report("Failed", "it passed, but is marked as sure to fail", place) };
}

/** The tests of one plan on one target. */
class Run {
  readonly results: TestResult[] = [];
  private readonly done = new Set<TestCase>();
  private readonly batches = new Map<PlannedFile, Iterable<Batch>>();
  private images = 0;
  private error?: PicpyError;
  private rig?: Rig;

  constructor(
    private readonly name: string,
    private plan: Plan,
    private readonly options: SuiteOptions,
    private readonly shared: { failures: number },
  ) {}

  get summary(): TargetResult {
    const { name, rig, images, error } = this;
    return {
      name,
      board: rig ? describeBoard(rig.target.board) : null,
      images,
      error: error ? failureOf(error) : null,
    };
  }

  /** `isEager` compiles everything now, so that the compiler never keeps another board waiting. */
  async prepare(open: () => Promise<Rig>, planFor: (target: Target) => Plan, isEager: boolean): Promise<void> {
    await this.guarded(async () => {
      const rig = await open();
      this.rig = rig;
      this.plan = planFor(rig.target);
      for (const file of this.plan.files) {
        const runnable = file.cases.filter((each) => !each.error && skipReason(each, rig) === undefined);
        const batches = file.module ? batchesOf(file.module, runnable, rig.target, rig.isSimulated) : [];
        this.batches.set(file, isEager ? [...batches] : batches);
      }
    });
  }

  async run(): Promise<void> {
    const { rig, plan, options } = this;
    if (rig && !this.error) {
      options.onStart?.(this.name, describeBoard(rig.target.board), plan.files.flatMap(({ cases }) => cases).length);
      await this.guarded(async () => {
        for (const file of plan.files) await this.runFile(rig, file);
      });
    }
    const { error } = this;
    if (!error) return;
    for (const { path, cases } of plan.files)
      for (const each of cases)
        if (!this.done.has(each))
          this.record(path, each, { ...NOT_RUN, outcome: "error", error: failureOf(error) }, false);
  }

  close(): Promise<void> {
    return this.guarded(async () => this.rig?.close(), true);
  }

  private get mustStop(): boolean {
    const { signal, mostFailures = Infinity } = this.options;
    return signal?.aborted === true || this.shared.failures >= mostFailures;
  }

  /** A failure of one board leaves the others to go on. */
  private async guarded(work: () => Promise<void>, isClosing = false): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof PicpyError) || error.code === "usage") throw error;
      if (isClosing || !this.options.signal?.aborted) this.error = error;
    }
  }

  private async runFile(rig: Rig, file: PlannedFile): Promise<void> {
    const { path, module, cases } = file;
    const { timeout = DEFAULT_TIMEOUT, coverage, signal } = this.options;
    const batches = (this.batches.get(file) ?? [])[Symbol.iterator]();
    let batch: Batch | undefined;
    let problem: PicpyError | undefined;
    for (const each of cases) {
      if (this.mustStop) return;
      const place = { file: path, line: each.line ?? undefined };
      const reason = skipReason(each, rig);
      if (reason !== undefined) {
        this.record(path, each, { ...NOT_RUN, outcome: "skipped", reason });
        continue;
      }
      let warnings: readonly string[] = [];
      if (!each.error && !batch?.cases.includes(each)) {
        batch = batches.next().value as Batch;
        problem = "error" in batch ? batch.error : undefined;
        if ("program" in batch) {
          // An image that this board cannot take, as for its configuration word, fails only its own tests.
          warnings = await rig.load(batch.program).catch((error) => {
            if (!(error instanceof PicpyError) || error.code !== "hex") throw error;
            problem = error;
            return [];
          });
          this.images++;
        }
      }
      const error = each.error ?? problem;
      if (error) this.record(path, each, { ...NOT_RUN, outcome: "error", error: failureOf(error, place) });
      else if (batch && "program" in batch && module) {
        const number = batch.cases.indexOf(each);
        const { assertions } = module;
        const trial = {
          program: batch.program,
          number,
          assertions,
          timeout: each.timeout ?? timeout,
          place,
          coverage,
          signal,
        };
        const verdict = asExpected(await execute(rig, trial), each, place);
        const noted = warnings.map((warning) => report("config", warning, { file: path }));
        this.record(path, each, { ...verdict, warnings: [...noted, ...verdict.warnings] });
      }
    }
  }

  private record(file: string, test: TestCase, verdict: Verdict, hasRun = true): void {
    const { name, line } = test;
    const result = { id: name ? `${file}::${name}` : file, file, name, line, target: this.name, ...verdict };
    this.done.add(test);
    this.results.push(result);
    if (!hasRun) return;
    if (isFailure(result)) this.shared.failures++;
    this.options.onResult?.(result);
  }
}

/** Gives the plan for each board, which is made once. */
export async function planner(files: readonly TestFile[], options: SuiteOptions): Promise<(target: Target) => Plan> {
  const { settingsFor, checks = true, coverage } = options;
  const usesCPython = files.some(({ path }) => settingsFor(path).frontend === "cpython");
  const parse = usesCPython ? (await import("../../project/cpython.ts")).parseWithCPython : undefined;
  const plans = new Map<string, Plan>();
  return (target) => {
    const key = describeBoard(target.board);
    const plan =
      plans.get(key) ??
      planFor(files, target, (path) => ({ settings: settingsFor(path), checks, parse, coverage }), options);
    plans.set(key, plan);
    return plan;
  };
}

export async function runSuite(files: readonly TestFile[], options: SuiteOptions): Promise<SuiteResult> {
  const began = performance.now();
  const { ports, coverage, signal } = options;
  const settings = options.settingsFor(files[0]?.path ?? ".");
  const simulator = simulatorRig(settings, coverage !== undefined);
  const planFor = await planner(files, options);
  // Bad usage is refused before any board is touched.
  const plan = planFor(simulator.target);
  const shared = { failures: 0 };
  const runs = (ports.length > 0 ? ports : ["sim"]).map((name) => new Run(name, plan, options, shared));
  const open = (port?: string) => async () =>
    port === undefined ? simulator : boardRig({ ...settings, port }, options.connection);
  const settled = async (work: Promise<void>[]) => {
    for (const outcome of await Promise.allSettled(work)) if (outcome.status === "rejected") throw outcome.reason;
  };
  try {
    await settled(runs.map((run, index) => run.prepare(open(ports[index]), planFor, runs.length > 1)));
    await settled(runs.map((run) => run.run()));
  } finally {
    await settled(runs.map((run) => run.close()));
  }

  const tests = runs.flatMap(({ results }) => results);
  const targets = runs.map(({ summary }) => summary);
  const counts = OUTCOMES.map((outcome) => [outcome, tests.filter((test) => test.outcome === outcome).length]);
  const failed = tests.some(isFailure) ? "failed" : "ok";
  return {
    target: targets.map(({ name }) => name).join(", "),
    status: targets.some(({ error }) => error) ? "error" : signal?.aborted ? "interrupted" : failed,
    targets,
    summary: { ...Object.fromEntries(counts), deselected: plan.deselected },
    seconds: (performance.now() - began) / 1000,
    tests,
  };
}
