// Scores candidate models on folds. A task is one fit and its scores.

import type { Run } from "../../base/progress.js";
import { isPlainObject } from "../../base/rules.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Scoring } from "../../metrics/scoring.js";
import { isBuiltIn } from "../../models/base/component.js";
import { ensembleSizeOf } from "../../models/base/ensemble-size.js";
import { fitJob, runTasks } from "../../models/base/fit-jobs.js";
import type { FoldRows } from "../../models/folds/cv.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, cloneOf } from "./parts.js";
import { scoreOn } from "./scores.js";
import { fitOn, inFold } from "./steps.js";

interface CandidatesInput {
  readonly problem: EncodedProblem;
  readonly folds: readonly FoldRows[];
  /** Candidates that differ only in size, the largest first. One fit serves them all. */
  readonly families: readonly (readonly AnyEstimator[])[];
  readonly scoring: Scoring<AnyEstimator> | null;
}

/** The fold that this thread last worked on. Tasks come fold by fold, so its encoding serves many. */
const lastFold = new WeakMap<
  CandidatesInput,
  { fold: number; train: EncodedProblem; test: EncodedProblem }
>();

export const CANDIDATES_JOB = /* @__PURE__ */ fitJob("candidates", (input: CandidatesInput, index, run) => {
  const { problem, folds, families } = input;
  const fold = Math.floor(index / families.length);
  let parts = lastFold.get(input);
  if (parts?.fold !== fold) {
    parts = { fold, train: problem.take(folds[fold].train), test: problem.take(folds[fold].test) };
    lastFold.set(input, parts);
  }
  return inFold(
    fold,
    folds.length,
    scoreFamily(families[index % families.length], parts, input.scoring, run),
  );
});

function* scoreFamily(
  [largest, ...smaller]: readonly AnyEstimator[],
  { train, test }: { train: EncodedProblem; test: EncodedProblem },
  scoring: Scoring<AnyEstimator> | null,
  run: Run,
): Work<number[]> {
  const model = yield* fitOn(cloneOf(largest), train, run);
  const scores = [yield* scoreOn(model, test, scoring)];
  for (const candidate of smaller) {
    const prefix = ensembleSizeOf(model)?.prefix(sizeOf(candidate)) as AnyEstimator;
    scores.push(yield* scoreOn(prefix, test, scoring));
  }
  return scores;
}

/** Each candidate's score on each fold, laid out [candidate][fold]. Progress counts one fit for each. */
export function* scoreCandidates<E extends AnyEstimator>(
  candidates: readonly E[],
  problem: EncodedProblem,
  folds: readonly FoldRows[],
  scoring: Scoring<E> | null,
  run: Run,
): Work<Float64Array> {
  const members = familiesOf(candidates);
  const families = members.map((family) => family.map((i) => candidates[i]));
  const input = { problem, folds, families, scoring } as CandidatesInput;
  const results = yield* runTasks(CANDIDATES_JOB, input, folds.length * families.length, {
    onDone: (task) => run.advance(families[task % families.length].length),
    hasParallelTasks: candidates.every((candidate) => ensembleSizeOf(candidate)?.isParallel),
    hasLocality: true,
  });
  const scores = new Float64Array(candidates.length * folds.length);
  results.forEach((own, task) => {
    members[task % families.length].forEach((candidate, i) => {
      scores[candidate * folds.length + Math.floor(task / families.length)] = own[i];
    });
  });
  return scores;
}

function sizeOf(model: object): number {
  return ensembleSizeOf(model)?.size ?? 0;
}

/** The positions of the candidates, grouped as `CandidatesInput.families` is. */
function familiesOf(candidates: readonly object[]): number[][] {
  const ids = new Map<unknown, number>();
  function keyOf(value: unknown): string {
    if (isBuiltIn(value)) return `${value.kind}${keyOf(value.options)}`;
    if (Array.isArray(value)) return `[${value.map(keyOf)}]`;
    if (isPlainObject(value)) return `{${Object.entries(value).map(keyOf)}}`;
    if (!ids.has(value)) ids.set(value, ids.size);
    return String(ids.get(value));
  }
  const families = new Map<string | number, number[]>();
  candidates.forEach((candidate, i) => {
    const smallest = isBuiltIn(candidate) && ensembleSizeOf(candidate)?.resized(1);
    const key = smallest ? keyOf(smallest) : i;
    families.set(key, [...(families.get(key) ?? []), i]);
  });
  return [...families.values()].map((family) =>
    family.sort((a, b) => sizeOf(candidates[b]) - sizeOf(candidates[a])),
  );
}
