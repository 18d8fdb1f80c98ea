// Ranks columns by a model's importances.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { conform } from "../../data/conform.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { OOB_IMPORTANCE_JOB } from "../../inspection/oob-importance.js";
import { measurePermutations } from "../../inspection/permutation.js";
import type { Scoring } from "../../metrics/scoring.js";
import { isEstimator } from "../../models/base/estimator.js";
import { runTask } from "../../models/base/fit-jobs.js";
import { stateOf } from "../../models/base/model.js";
import { Forest } from "../../models/ensembles/forest.js";
import { foldsOf } from "../../models/folds/cv.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, cloneOf } from "../validation/parts.js";
import { fitOn } from "../validation/steps.js";
import type { FeatureSelectorOptions } from "./options.js";

/** Where out-of-bag rows cannot serve, one fold of this many is held out instead. */
const HELD_OUT_FOLDS = 4;
const REPEATS = 5;

export interface Ranking {
  /** Fitted on all the rows that were ranked. */
  readonly model: AnyEstimator;
  /** By column. */
  readonly importances: Float64Array;
}

export class Ranker {
  readonly #template: AnyEstimator;
  readonly #method: "impurity" | "out-of-bag" | "held-out";
  readonly #scoring: Scoring;
  readonly #randomState: number;

  constructor(
    model: AnyEstimator,
    { importance, randomState }: Resolved<FeatureSelectorOptions>,
    scoring: Scoring,
    areRowsRelated: boolean,
  ) {
    if (importance === "impurity" && !("featureImportances" in model)) {
      throw new CoppiceError(
        "INVALID_OPTION",
        `FeatureSelector: a ${"kind" in model ? model.kind : "ranker of your own"} has no impurity importances. Use importance: "permutation", or a tree model.`,
      );
    }
    // With groups or time, an out-of-bag row has relatives in the bag, and a column that names its group would rank
    // high.
    const isBagged = model instanceof Forest && model.options.bootstrap && !areRowsRelated;
    this.#template = model;
    this.#method = importance === "impurity" ? importance : isBagged ? "out-of-bag" : "held-out";
    this.#scoring = scoring;
    this.#randomState = randomState;
  }

  /** How many fits one ranking takes. */
  get fitCount(): number {
    return this.#method === "held-out" ? 2 : 1;
  }

  *rank(problem: EncodedProblem, run: Run): Work<Ranking> {
    const model = yield* fitOn(cloneOf(this.#template), problem, run);
    if (this.#method === "held-out")
      return { model, importances: yield* this.#heldOutImportances(problem, run) };
    const forest = model as AnyEstimator & Forest;
    const importances =
      this.#method === "impurity"
        ? forest.featureImportances
        : yield* runTask(OOB_IMPORTANCE_JOB, { forest, problem });
    return { model, importances };
  }

  *#heldOutImportances(problem: EncodedProblem, run: Run): Work<Float64Array> {
    const randomState = this.#randomState;
    const [{ train, test }] = innerSplits(problem, randomState);
    const model = yield* fitOn(cloneOf(this.#template), train, run);
    const { X, y: truth, weights } = test;
    const table = isEstimator(model) ? conform(stateOf(model).schema, X) : X;
    const input = { model, table, truth, weights, nRepeats: REPEATS, scoring: this.#scoring, randomState };
    return (yield* measurePermutations(input, run.part)).importancesMean;
  }
}

/** Rows to fit on, and others to score that fit on: one such split, or as many as it takes to score `leastRows`. */
export function innerSplits(
  problem: EncodedProblem,
  randomState: number,
  leastRows = 1,
): Record<"train" | "test", EncodedProblem>[] {
  const groupCount = problem.groups ? new Set(problem.groups).size : problem.rowCount;
  const folds = foldsOf(problem, Math.max(2, Math.min(HELD_OUT_FOLDS, groupCount)), randomState);
  // In time, the last fold has the most rows to learn from, and the first may have too few.
  const usable = problem.time ? folds.slice(folds.length >> 1).reverse() : folds;
  return usable
    .slice(0, Math.ceil(leastRows / usable[0].test.length))
    .map(({ train, test }) => ({ train: problem.take(train), test: problem.take(test) }));
}

/** The columns' positions, most important first. Equal ones keep their order. */
export function orderOf(importances: Float64Array): number[] {
  return [...importances.keys()].sort((a, b) => importances[b] - importances[a]);
}
