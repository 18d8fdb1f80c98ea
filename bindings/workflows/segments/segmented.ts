import type { OptionRules, Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { aFiniteNumber, arrayOf, orNull, type Rule, rule, shape } from "../../base/rules.js";
import { conform } from "../../data/conform.js";
import type { Label } from "../../data/labels.js";
import { aColumnKey, type ColumnKey } from "../../data/names.js";
import { CATEGORICAL, learnSchema } from "../../data/schema.js";
import { copyOf, type TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Problem } from "../../engine/problem.js";
import { type Scoring, scoringOption } from "../../metrics/scoring.js";
import { BaseEstimator, type ClassifierState, type Estimator } from "../../models/base/estimator.js";
import { callOnWorker } from "../../models/base/fit-jobs.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { OWN_FIT_RULES } from "../../models/base/learner.js";
import {
  type ClassifierMembers,
  classifierOf,
  type RegressorMembers,
  regressorOf,
} from "../../models/base/mixins.js";
import { fittedCopy } from "../../models/base/model.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import {
  type BinningOptions,
  binningOptionsOf,
  CUT_RULES,
  type CutOptions,
  plainOptions,
} from "../../models/binning/options.js";
import { type Bin, describeBins } from "../../models/binning/report.js";
import { binnerOf, type TreeBinner } from "../../models/binning/tree-binner.js";
import { CV, type Cv, foldsOf } from "../../models/folds/cv.js";
import { LinearRegression } from "../../models/linear/linear-regression.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, anEstimator, declaredTask, selfScoringOf } from "../validation/parts.js";
import { type HeldOutScores, scoreHeldOut } from "./held-out.js";
import {
  fitSegmentModels,
  loadSegmentModels,
  predictBySegment,
  type SegmentModels,
  saveSegmentModels,
  segmentsOf,
} from "./segment-models.js";

/** `E` is the type of the model of each segment. */
export interface SegmentedOptions<E extends AnyEstimator = Estimator> extends CutOptions {
  /** The column whose bins are the segments. */
  by: ColumnKey;
  /** The model to fit on each segment, on all the columns. Default `null`: a linear one that imputes missing values. */
  estimator?: E | null;
  /** The least share of all rows, or of their weight, that gets a model of its own. Default 0.05. */
  minBinShare?: number | "auto";
  /** The folds of the held-out scores, or `null` to skip them. Default 5. */
  cv?: Cv | null;
  /** The held-out score. Default `null`: AUC for two classes, accuracy for more, and R² for numbers. */
  scoring?: Scoring | null;
  /** Columns of numeric codes, which the bins and the models are to read as text. Default none. */
  categorical?: readonly ColumnKey[];
}

/** A bin, with its model and how well that does on the bin's rows. */
export interface Segment<E extends AnyEstimator = Estimator> extends Bin, HeldOutScores {
  /** The pooled model if the bin is below `minBinShare`. `null` if it held one class, which it then predicts. */
  estimator: E | null;
}

interface SegmentedState extends SegmentModels, ClassifierState {
  /** By segment, then for all rows. */
  readonly scores: readonly HeldOutScores[];
}

const aScorePair = shape<HeldOutScores>({ score: orNull(aFiniteNumber), pooledScore: orNull(aFiniteNumber) });

function segmentedRules<E extends AnyEstimator>(
  task: Task,
  example: string,
): OptionRules<SegmentedOptions<E>> {
  const suitsTask: Rule<E> = rule(
    `an estimator for ${task}, such as new ${example}()`,
    (value) => anEstimator().accepts(value) && (declaredTask(value) ?? task) === task,
  );
  return {
    by: [aColumnKey, undefined],
    estimator: [orNull(suitsTask), null],
    ...CUT_RULES,
    minBinShare: [CUT_RULES.minBinShare[0], 0.05],
    cv: [orNull(CV[0]), CV[1]],
    scoring: scoringOption(),
    categorical: CATEGORICAL,
  };
}

/**
 * What the classifier and the regressor share. `fit` bins the column `by`, fits a model on each bin and one on all rows,
 * and cross-validates the whole of that.
 */
export abstract class SegmentedModel<E extends AnyEstimator = Estimator> extends BaseEstimator<
  SegmentedOptions<E>,
  SegmentedState,
  GroupedFitOptions
> {
  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<GroupedFitOptions> {
    return GROUPED_FIT_RULES;
  }

  /** The model of a segment when `estimator` is not given. */
  protected abstract defaultEstimator(): Estimator;

  /** @internal */
  protected *train(given: Problem, run: Run): Work<SegmentedState> {
    const { by, estimator, cv, categorical, randomState } = this.options;
    const read = EncodedProblem.from(given, () => this.task);
    // Codes become text once, so that every segment and fold reads them alike.
    const problem = read.withTable(conform(learnSchema(read.source, categorical).schema, read.X));
    const segmenting = { by, template: estimator ?? this.defaultEstimator(), options: this.#binningOptions };
    const models = yield* fitSegmentModels(problem, segmenting, run);
    const { classes } = models.binning;
    const folds = cv === null ? [] : foldsOf(problem, cv, randomState);
    run.expect(folds.length + 1);
    run.advance();
    const scores = yield* scoreHeldOut(
      {
        model: this.clone() as this & Estimator,
        segmenting,
        problem,
        folds,
        segments: segmentsOf(models, problem.X),
        segmentCount: models.estimators.length,
        scoring: this.options.scoring ?? (classes.length === 2 ? "roc_auc" : null),
      },
      run,
    );
    return { ...models, classes, scores };
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return predictBySegment(this.state, X);
  }

  /** @internal */
  protected outputWork(X: TableInput): Work<Float64Array> {
    return callOnWorker(this, "outputs", copyOf(conform(this.state.schema, X)));
  }

  /** The segments in order, each with its held-out score beside the pooled model's on the same rows. */
  get segments(): Segment<E>[] {
    const { binning, estimators, pooled, scores } = this.state;
    return describeBins(binning).map((bin, index) => {
      const own = estimators[index];
      const estimator = own === "constant" ? null : (fittedCopy(own === "pooled" ? pooled : own) as E);
      return { ...bin, ...scores[index], estimator };
    });
  }

  /** The held-out scores over all rows, which say whether segmenting pays. */
  get heldOut(): HeldOutScores {
    const { scores } = this.state;
    return { ...scores[scores.length - 1] };
  }

  /** The model that was fitted on all rows. It also predicts rows whose `by` is missing, if `fit` saw no such rows. */
  get pooledEstimator(): E {
    return fittedCopy(this.state.pooled) as E;
  }

  /** The bins of the column `by`. Its `transform` gives each row's segment. */
  get binner(): TreeBinner {
    return binnerOf(this.state.binning, this.state.schema, this.#binningOptions);
  }

  protected saveState(state: SegmentedState): object {
    return { ...saveSegmentModels(state), scores: state.scores };
  }

  protected loadState(saved: SavedState): SegmentedState {
    const models = loadSegmentModels(saved, this.task);
    const scores = saved.get("scores", arrayOf(aScorePair));
    saved.require(scores.length === models.estimators.length + 1, "its scores do not match its segments");
    return { ...models, classes: models.binning.classes, scores };
  }

  get #binningOptions(): Resolved<BinningOptions> {
    const { cv } = this.options;
    return binningOptionsOf({ ...this.options, task: this.task, cv: typeof cv === "number" ? cv : CV[1] });
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring | null {
    const { cv, estimator } = this.options;
    if (cv !== null) return { by: "the folds", remedy: "Drop the sampler, or set cv: null." };
    const inner = estimator && selfScoringOf(estimator);
    return inner ? { by: inner.by, remedy: inner.remedy } : null;
  }
}

// The mixins cannot pass on a type parameter of the family.
type Rules<E extends AnyEstimator> = [OptionRules<SegmentedOptions<E>>, SegmentedOptions<E>];
const classifierBase = /* @__PURE__ */ classifierOf(SegmentedModel) as unknown as abstract new <
  L extends Label,
  E extends AnyEstimator,
>(
  ...args: Rules<E>
) => SegmentedModel<E> & ClassifierMembers<L>;
const regressorBase = /* @__PURE__ */ regressorOf(SegmentedModel) as unknown as abstract new <
  E extends AnyEstimator,
>(
  ...args: Rules<E>
) => SegmentedModel<E> & RegressorMembers;

/**
 * Fits a classifier on each bin of one column, so that the other columns may act differently in each.
 * `L` is the type of the labels, and `E` that of a segment's model.
 *
 * @example new SegmentedClassifier({ by: "age", nBins: 4 }).fit(X, y).segments;
 */
export class SegmentedClassifier<
  L extends Label = Label,
  E extends AnyEstimator = LogisticRegression<L>,
> extends classifierBase<L, E> {
  /** @internal */
  static readonly kind = "SegmentedClassifier";

  constructor(options: SegmentedOptions<E>) {
    super(
      segmentedRules("classification", "LogisticRegression"),
      plainOptions(SegmentedClassifier.kind, options),
    );
  }

  protected defaultEstimator(): Estimator {
    return new LogisticRegression({ standardize: true, missing: "impute" });
  }
}

/**
 * Fits a regressor on each bin of one column. `E` is the type of a segment's model.
 *
 * @example new SegmentedRegressor({ by: "carat", nBins: 3 }).fit(X, y).predict(XTest);
 */
export class SegmentedRegressor<E extends AnyEstimator = LinearRegression> extends regressorBase<E> {
  /** @internal */
  static readonly kind = "SegmentedRegressor";

  constructor(options: SegmentedOptions<E>) {
    super(segmentedRules("regression", "LinearRegression"), plainOptions(SegmentedRegressor.kind, options));
  }

  protected defaultEstimator(): Estimator {
    return new LinearRegression({ missing: "impute" });
  }
}
