import { sum } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import { likeliest, type Matrix, Probabilities } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import { type BoostingState, loadBoosting } from "../../predictor/boosted.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import type { Work } from "../../runtime/job.js";
import { ENSEMBLE_SIZE, type EnsembleSize } from "../base/ensemble-size.js";
import { classifierOf, regressorOf } from "../base/mixins.js";
import { SELF_SCORING, type SelfScoring } from "../base/self-scoring.js";
import { requireTwoClasses, type TrainingSet } from "../trees/training.js";
import { BoostedModel, checkQuantile } from "./boosted-model.js";
import {
  type BoostingClassifierOptions,
  type BoostingOptions,
  type BoostingRegressorOptions,
  CLASSIFIER_RULES,
  REGRESSOR_RULES,
} from "./boosting-options.js";
import { bestOfFirst, boost, holdOutOf, type LossOptions } from "./boosting-plan.js";
import { mapStages, stagedOutputs } from "./boosting-stages.js";

/** What the classifier and the regressor share. */
export abstract class HistGradientBoosting<
  Options extends BoostingOptions = BoostingOptions,
> extends BoostedModel<Options, BoostingState> {
  /** The number of rounds in the model. With early stopping, the last is the best one. */
  get nIter(): number {
    const { members, baseline } = this.state.ensemble;
    return members.length / baseline.length;
  }

  /** The negative held-out loss before the first round and after each kept round. Empty without early stopping. */
  get validationScore(): Float64Array {
    return this.state.validationScore.slice();
  }

  /** @internal */
  get [ENSEMBLE_SIZE](): EnsembleSize<this> {
    const resized = (maxIter: number): this => this.clone({ maxIter } as Partial<Options>);
    const prefix = (size: number): this =>
      resized(size).adopt({ ...this.state, ...bestOfFirst(this.state, size) });
    return { size: this.#lossOptions.maxIter, isParallel: false, resized, prefix };
  }

  /** @internal */
  protected *grow(training: TrainingSet, run: Run, problem: Problem): Work<BoostingState> {
    const { schema, classes } = training;
    if (this.task === "classification") requireTwoClasses(this.kind, classes);
    if (problem.validation && this.options.earlyStopping === false) {
      throw new CoppiceError(
        "INVALID_OPTION",
        `${this.kind}: validation is for early stopping, but earlyStopping is false.`,
      );
    }
    return { schema, classes, ...(yield* boost(this.#lossOptions, training, problem, run)) };
  }

  protected override saveState(state: BoostingState): object {
    return { ...super.saveState(state), validationScore: state.validationScore };
  }

  protected loadState(saved: SavedModelState): BoostingState {
    return loadBoosting(saved, this.task, this.#lossOptions.loss);
  }

  get #lossOptions(): LossOptions {
    return this.options as unknown as LossOptions;
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring | null {
    if (this.options.earlyStopping === false) return null;
    return {
      by: "the early stopping",
      remedy: "Set earlyStopping: false.",
      holdOut: ({ sizes }) => holdOutOf(this.#lossOptions, sum(sizes)),
    };
  }
}

/**
 * Gradient boosting for classification: small trees on binned columns, each correcting the errors of the earlier ones.
 * `L` is the type of the labels.
 *
 * @example new HistGradientBoostingClassifier().fit(XTrain, yTrain).predictProba(XTest).forClass(1);
 */
export class HistGradientBoostingClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  HistGradientBoosting<BoostingClassifierOptions>,
)<L> {
  /** @internal */
  static readonly kind = "HistGradientBoostingClassifier";

  constructor(options?: BoostingClassifierOptions) {
    super(CLASSIFIER_RULES, options);
  }

  /** The raw scores: one column of log odds for two classes, and otherwise a column per class. */
  decisionFunction(X: TableInput): Matrix {
    return this.rawScores(X);
  }

  /** `predict` after each round in turn. It copies `X` before it returns. */
  stagedPredict(X: TableInput): Generator<L[], void, void> {
    const { classes } = this;
    return mapStages(stagesOf(this.state, X), (shares) => likeliest(new Probabilities(shares, classes)));
  }

  /** `predictProba` after each round in turn. It copies `X` before it returns. */
  stagedPredictProba(X: TableInput): Generator<Probabilities<L>, void, void> {
    const { classes } = this;
    return mapStages(stagesOf(this.state, X), (shares) => new Probabilities(shares, classes));
  }
}

/** Gradient boosting for regression: small trees on binned columns, each correcting the errors of the earlier ones. */
export class HistGradientBoostingRegressor extends /* @__PURE__ */ regressorOf(
  HistGradientBoosting<BoostingRegressorOptions>,
) {
  /** @internal */
  static readonly kind = "HistGradientBoostingRegressor";

  constructor(options?: BoostingRegressorOptions) {
    super(REGRESSOR_RULES, options);
    checkQuantile(this);
  }

  /** `predict` after each round in turn. It copies `X` before it returns. */
  stagedPredict(X: TableInput): Generator<Float64Array, void, void> {
    return stagesOf(this.state, X);
  }
}

function stagesOf({ ensemble, schema }: BoostingState, X: TableInput): Generator<Float64Array, void, void> {
  return stagedOutputs(ensemble, schema.read(X).copy());
}
