// One fit of a selector: rank, order and score the columns in each fold, then choose a count and fit the final model.

import type { Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { ColumnIndex } from "../../data/names.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Predictor, Scoring } from "../../metrics/scoring.js";
import { fitJob, runTask, runTasks } from "../../models/base/fit-jobs.js";
import { RandomForestClassifier, RandomForestRegressor } from "../../models/ensembles/random-forest.js";
import type { FoldRows } from "../../models/folds/cv.js";
import { LinearRegression } from "../../models/linear/linear-regression.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, cloneOf, optionsOf } from "../validation/parts.js";
import { holdOutFor, resample } from "../validation/resampling.js";
import { scoreOn, scoreWithSubsets } from "../validation/scores.js";
import { fitOn, inFold } from "../validation/steps.js";
import { type CurvePoint, chooseCount, curveCounts, fixedCount } from "./curve.js";
import { LINEAR_STEPS_JOB } from "./linear-steps.js";
import type { FeatureSelectorOptions } from "./options.js";
import { constantEstimator, defaultEstimator } from "./plain-models.js";
import { type Corrected, correctPrior, predictorOf } from "./prior.js";
import { innerSplits, orderOf, Ranker } from "./ranking.js";
import { type FeatureStability, STABILITY_JOB } from "./stability.js";
import { type FoldScores, jackknife, summariseFolds, summariseJackknife } from "./summary.js";
import { trialSteps } from "./trial-steps.js";

/** A forward search takes its columns from this many of the ranker's best, and orders at most half as many. */
const SHORTLIST = 128;
/** A trial is scored on at least this many rows, if the table has them. On fewer, noise often wins a step by luck. */
const SCORED_ROWS = 500;

/** What a search found, whatever count is then kept. */
export interface Findings {
  /** By column. */
  readonly importances: Float64Array;
  /** Every column, in the order in which the search adds it on all the rows, and in each fold. */
  readonly order: Int32Array;
  readonly foldOrders: readonly Int32Array[];
  readonly curve: readonly CurvePoint[];
  readonly baselineScore: number;
  /** The score of a constant prediction. `null` if it has none, and in a model from format 1. */
  readonly chanceScore: number | null;
}

export interface Selection<E extends AnyEstimator = AnyEstimator> extends Findings, Corrected<E> {
  readonly selectedCount: number;
  readonly stability: readonly FeatureStability[];
}

export function scoringFor(scoring: Scoring | null, task: Task): Scoring {
  return scoring ?? (task === "classification" ? "roc_auc" : "r2");
}

/** In these problems, columns that an option lists as categorical are already text. */
export interface SelectionInput {
  readonly options: Resolved<FeatureSelectorOptions>;
  readonly problem: EncodedProblem;
  readonly validation: EncodedProblem | null;
  readonly folds: readonly FoldRows[];
}

/** Task 0 orders the columns on all the rows, and scores any validation rows. Each later task searches one fold. */
export const SELECTION_JOB = /* @__PURE__ */ fitJob("selection", (input: SelectionInput, index, run) => {
  const search = new ColumnSearch(input, run);
  return index === 0
    ? search.searchAll()
    : inFold(index - 1, input.folds.length, search.searchFold(input.folds[index - 1]));
});

interface TaskResult {
  readonly importances: Float64Array;
  readonly order: Int32Array;
  readonly scores: FoldScores | null;
}

export class ColumnSearch {
  readonly #input: SelectionInput;
  readonly #run: Run;
  readonly #scoring: Scoring;
  readonly #ranker: Ranker;
  readonly #estimator: AnyEstimator;
  readonly #kept: readonly number[];
  readonly #fixedCount: number | null;
  readonly #counts: readonly number[];

  constructor(input: SelectionInput, run: Run) {
    const { options, problem } = input;
    const columnCount = problem.X.names.length;
    this.#input = input;
    this.#run = run;
    this.#scoring = scoringFor(options.scoring, problem.task);
    this.#ranker = new Ranker(
      rankerFor(options, problem.task),
      options,
      this.#scoring,
      problem.groups !== null || problem.time !== null,
    );
    this.#estimator = estimatorFor(options, problem.task);
    const index = new ColumnIndex(problem.X.names);
    this.#kept = [...new Set(options.keep.map((key) => index.find(key, " It is listed in keep.")))];
    this.#fixedCount = fixedCount(options.nFeatures, columnCount, this.#kept.length);
    this.#counts = curveCounts(
      columnCount,
      options.maxSteps,
      this.#fixedCount,
      Math.max(this.#kept.length, 1),
    );
  }

  *select(): Work<Selection> {
    const { problem, validation, folds } = this.#input;
    const run = this.#run;
    const [rankingFits, curveFits] = [this.#ranker.fitCount, this.#counts.length];
    run.expect((folds.length + 1) * rankingFits + Math.max(folds.length, 1) * curveFits + 1);
    const [whole, ...byFold] = yield* runTasks(SELECTION_JOB, this.#input, folds.length + 1, {
      onDone: (index) => run.advance(rankingFits + (index > 0 || validation ? curveFits : 0)),
      hasParallelTasks: validation !== null,
    });
    const { scores, ...references } = whole.scores
      ? summariseJackknife(whole.scores)
      : summariseFolds(byFold.map(({ scores }) => scores as FoldScores));
    const { importances, order } = whole;
    const curve = this.#counts.map((nFeatures, step) => ({
      nFeatures,
      feature: problem.X.names[order[nFeatures - 1]],
      ...scores[step],
    }));
    const foldOrders = byFold.map((fold) => fold.order);
    const selection = yield* this.choose({ ...references, importances, order, foldOrders, curve });
    run.advance();
    return selection;
  }

  /** Chooses the count, and fits the final estimator on that many columns. */
  *choose(findings: Findings): Work<Selection> {
    const { options, problem } = this.#input;
    const { order, foldOrders, curve, chanceScore } = findings;
    const count = this.#fixedCount ?? chooseCount(curve, chanceScore, options);
    const resampled = yield* this.#resample(problem);
    const columns = Array.from(order.subarray(0, count));
    const model = yield* fitOn(cloneOf(this.#estimator), resampled.select(columns), this.#run);
    const stability =
      foldOrders.length > 0 ? yield* runTask(STABILITY_JOB, { problem, order, foldOrders, count }) : [];
    return { ...findings, ...correctPrior(model, problem, resampled), selectedCount: count, stability };
  }

  searchAll(): Work<TaskResult> {
    const { options, problem, validation } = this.#input;
    return this.#search(problem, validation, validation ? jackknife(validation, options.randomState) : []);
  }

  searchFold({ train, test }: FoldRows): Work<TaskResult> {
    const { problem } = this.#input;
    return this.#search(problem.take(train), problem.take(test), []);
  }

  *#search(
    training: EncodedProblem,
    test: EncodedProblem | null,
    subsets: readonly Int32Array[],
  ): Work<TaskResult> {
    const { model: ranker, importances } = yield* this.#ranker.rank(training, this.#run);
    const ranked = orderOf(importances);
    const leading =
      this.#input.options.search === "forward" ? yield* this.#stepForward(training, ranked) : this.#kept;
    const order = Int32Array.from(new Set([...leading, ...ranked]));
    if (!test) return { importances, order, scores: null };
    const scores: FoldScores = {
      baseline: yield* scoreOn<Predictor>(ranker, test, this.#scoring),
      chance: yield* this.#scoreChance(test),
      train: [],
      held: [],
    };
    const resampled = yield* this.#resample(training);
    const warm =
      this.#estimator instanceof LogisticRegression ? this.#estimator.clone({ warmStart: true }) : null;
    for (const count of this.#counts) {
      const columns = Array.from(order.subarray(0, count));
      const model = yield* fitOn(warm ?? cloneOf(this.#estimator), resampled.select(columns), this.#run);
      const predictor = predictorOf(correctPrior(model, training, resampled));
      scores.train.push(yield* scoreOn(predictor, training.select(columns), this.#scoring));
      scores.held.push(yield* scoreWithSubsets(predictor, test.select(columns), this.#scoring, subsets));
    }
    return { importances, order, scores };
  }

  *#stepForward(problem: EncodedProblem, ranked: readonly number[]): Work<readonly number[]> {
    const [kept, estimator] = [this.#kept, this.#estimator];
    const shortlist = ranked.filter((j) => !kept.includes(j)).slice(0, SHORTLIST);
    const steps = {
      problem,
      kept,
      shortlist,
      limit: kept.length + Math.min(shortlist.length, SHORTLIST / 2),
    };
    const isLinear = estimator instanceof LogisticRegression || estimator instanceof LinearRegression;
    // With groups or time, a column that names a row's group or period fits the training rows well and no others.
    if (isLinear && !problem.groups && !problem.time) return yield* runTask(LINEAR_STEPS_JOB, steps);
    const splits = innerSplits(problem, this.#input.options.randomState, SCORED_ROWS);
    // Squared errors tell small gains apart. Unlike the AUC and R², they are defined for one class and for one row.
    const ofNumbers = this.#scoring === "r2" ? "neg_mean_squared_error" : this.#scoring;
    const scoring =
      problem.task === "classification" && "predictProba" in estimator ? "neg_brier_score" : ofNumbers;
    const run = this.#run;
    return yield* trialSteps(steps, function* (columns) {
      let total = 0;
      for (const { train, test } of splits) {
        const model = yield* fitOn(cloneOf(estimator), train.select(columns), run);
        total += yield* scoreOn<Predictor>(model, test.select(columns), scoring);
      }
      return total / splits.length;
    });
  }

  /** The score of predicting these rows' own mean. A user's function, such as a correlation, may have none. */
  *#scoreChance(test: EncodedProblem): Work<number | null> {
    const model = yield* fitOn(constantEstimator(test.task), test, this.#run);
    if (typeof this.#scoring !== "function") return yield* scoreOn<Predictor>(model, test, this.#scoring);
    const score = this.#scoring(model, test.X, test.y, { sampleWeight: test.weights });
    return Number.isFinite(score) ? score : null;
  }

  *#resample(problem: EncodedProblem): Work<EncodedProblem> {
    const { sampler } = this.#input.options;
    return sampler ? yield* resample(sampler, holdOutFor(this.#estimator, [sampler], problem)) : problem;
  }
}

/** The ranker never sees a sampler's rows, which would put relatives of its out-of-bag rows in the bag. */
function rankerFor(
  { ranker, sampler, randomState }: Resolved<FeatureSelectorOptions>,
  task: Task,
): AnyEstimator {
  const model =
    ranker ??
    new (task === "classification" ? RandomForestClassifier : RandomForestRegressor)({ randomState });
  return sampler && optionsOf(model).classWeight === null
    ? cloneOf(model, { classWeight: "balanced" })
    : model;
}

function estimatorFor({ estimator }: Resolved<FeatureSelectorOptions>, task: Task): AnyEstimator {
  if (estimator)
    return "categorical" in optionsOf(estimator) ? cloneOf(estimator, { categorical: [] }) : estimator;
  return defaultEstimator(task);
}
