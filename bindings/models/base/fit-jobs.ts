// Work on whole models that may go to another thread.

import { allRows } from "../../base/arrays.js";
import { Run } from "../../base/progress.js";
import { takeRows } from "../../data/list.js";
import { readRelations } from "../../data/relations.js";
import { readTarget } from "../../data/rows.js";
import { SOURCE } from "../../data/source.js";
import { Table } from "../../data/table.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Problem } from "../../engine/problem.js";
import { MODELS_SCRIPT } from "../../generated/models-script.js";
import { SavedState, SNAPSHOT } from "../../persistence/snapshot.js";
import { allKernels } from "../../runtime/extras.js";
import { runHere } from "../../runtime/inline-executor.js";
import { type Batch, type FitJob, runBatch, type Work } from "../../runtime/job.js";
import { pack, unpack } from "./codec.js";
import { FIT, type Learner } from "./learner.js";

/** A job whose task is a number. `workers/models.ts` must list it. */
export function fitJob<Input, Result>(
  name: string,
  steps: (input: Input, index: number, run: Run) => Work<Result>,
): FitJob<Input, number, Result> {
  return {
    name,
    script: MODELS_SCRIPT,
    prepare: allKernels,
    codec: { pack, unpack },
    steps: (input, index, isInline) => steps(input, index, new Run(isInline)),
  };
}

/** `fitJob` for tasks that yield no batches. */
export function plainJob<Input, Result>(
  name: string,
  work: (input: Input, index: number) => Result,
): FitJob<Input, number, Result> {
  // biome-ignore lint/correctness/useYield: the task is a single step.
  return fitJob(name, function* (input: Input, index) {
    return work(input, index);
  });
}

/** The results of tasks 0 to `count` - 1, in order. */
export function* runTasks<Input, Result>(
  job: FitJob<Input, number, Result>,
  input: Input,
  count: number,
  {
    onDone,
    ...hints
  }: { onDone?: (index: number) => void } & Pick<Batch, "hasParallelTasks" | "hasLocality"> = {},
): Work<Result[]> {
  const results = new Array<Result>(count);
  const take = (result: Result, index: number): void => {
    results[index] = result;
    onDone?.(index);
  };
  yield* runBatch({ job, input, count, task: (index) => index, take, ...hints });
  return results;
}

export function* runTask<Input, Result>(job: FitJob<Input, number, Result>, input: Input): Work<Result> {
  return (yield* runTasks(job, input, 1))[0];
}

type Method = (...args: unknown[]) => unknown;

export const CALL_JOB = /* @__PURE__ */ plainJob(
  "call",
  ({ model, method, args }: { model: object; method: string; args: unknown[] }) =>
    (model as Record<string, Method>)[method](...args),
);

/** Calls a method that does not change `model`, on a worker if the run has them. */
export function* callOnWorker<Result>(model: object, method: string, ...args: unknown[]): Work<Result> {
  return (yield* runTask(CALL_JOB, { model, method, args })) as Result;
}

interface LearnInput {
  readonly model: Learner;
  readonly problem:
    | EncodedProblem
    | (Pick<Problem, "y" | "weights" | "groups" | "time"> & { readonly X: Table });
}

export const LEARN_JOB = /* @__PURE__ */ plainJob("learn", ({ model, problem }: LearnInput) => {
  const whole =
    problem instanceof EncodedProblem
      ? problem
      : { ...problem, source: problem.X[SOURCE], validation: null, task: null };
  return runHere(model[FIT](whole, new Run(true)))[SNAPSHOT]().state;
});

/**
 * The steps of a fit that is one task. In an inline run, `learn` does the fit. Otherwise a worker fits a copy of
 * `model`, and `load` reads the state that it saved.
 */
export function* asOneTask<State>(
  model: Learner<object, State, object, never>,
  problem: Problem,
  run: Run,
  {
    learn,
    load,
    readsTarget = true,
  }: { learn(): State; load(saved: SavedState): State; readsTarget?: boolean },
): Work<State> {
  if (run.isInline) return learn();
  const saved = yield* runTask(LEARN_JOB, {
    model: model as Learner,
    problem: sendable(problem, readsTarget),
  });
  run.expect(1);
  run.advance();
  return load(new SavedState(saved));
}

/** `problem` in a form that can go to a worker, and that borrows none of the caller's arrays. */
function sendable(problem: Problem, readsTarget: boolean): LearnInput["problem"] {
  if (problem instanceof EncodedProblem) return problem;
  const { source, weights } = problem;
  const y = readsTarget ? takeRows(readTarget(problem.y, source.rowCount), allRows(source.rowCount)) : null;
  return { X: Table.from({ [SOURCE]: source }), y, weights, ...readRelations(problem, source.rowCount) };
}
