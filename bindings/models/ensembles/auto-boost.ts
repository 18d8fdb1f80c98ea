import { type OptionRules, resolveOptions } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import type { Matrix } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import { type AutoBoostState, loadAutoBoost } from "../../predictor/boosted.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import type { Work } from "../../runtime/job.js";
import { classifierOf, regressorOf } from "../base/mixins.js";
import { SELF_SCORING, type SelfScoring } from "../base/self-scoring.js";
import { requireTwoClasses, type TrainingSet } from "../trees/training.js";
import { autoBoost } from "./auto-fit.js";
import { HELD_SHARE } from "./auto-folds.js";
import { BoostedModel, checkQuantile } from "./boosted-model.js";
import {
  type BoostingClassifierOptions,
  type BoostingOptions,
  type BoostingRegressorOptions,
  CLASSIFIER_RULES,
  REGRESSOR_RULES,
} from "./boosting-options.js";
import type { LossOptions } from "./boosting-plan.js";

/** These options describe the problem. AutoBoost chooses the settings of the fit itself. */
export type AutoBoostOptions = Pick<BoostingOptions, "monotonicCst" | "categorical" | "randomState">;
export type AutoBoostClassifierOptions = AutoBoostOptions & Pick<BoostingClassifierOptions, "classWeight">;
export type AutoBoostRegressorOptions = AutoBoostOptions &
  Pick<BoostingRegressorOptions, "loss" | "quantile">;

function sharedRules(): OptionRules<AutoBoostOptions> {
  const { monotonicCst, categorical, randomState } = CLASSIFIER_RULES;
  return { monotonicCst, categorical, randomState };
}

/** What the classifier and the regressor share. */
export abstract class AutoBoost<Options extends AutoBoostOptions = AutoBoostOptions> extends BoostedModel<
  Options,
  AutoBoostState
> {
  /**
   * Accuracy or R² on the rows that were held out inside the fit. Those rows also chose the blend of models and, on a
   * large table, the number of rounds, which raises the score slightly. The scored models saw fewer rows than the final
   * one, which lowers it.
   */
  get cvScore(): number {
    return this.state.cvScore;
  }

  /** @internal */
  protected *grow(training: TrainingSet, run: Run, problem: Problem): Work<AutoBoostState> {
    const { schema, classes } = training;
    if (this.task === "classification") requireTwoClasses(this.kind, classes);
    return { schema, classes, ...(yield* autoBoost(this.#memberOptions, training, problem, run)) };
  }

  protected override saveState(state: AutoBoostState): object {
    return { ...super.saveState(state), cvScore: state.cvScore };
  }

  protected loadState(saved: SavedModelState): AutoBoostState {
    return loadAutoBoost(saved, this.task, this.#memberOptions.loss);
  }

  /** Boosting's defaults, with this model's own options. */
  get #memberOptions(): LossOptions {
    const rules = this.task === "classification" ? CLASSIFIER_RULES : REGRESSOR_RULES;
    return resolveOptions<BoostingOptions>(this.kind, rules, this.options) as LossOptions;
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring {
    return {
      by: "the folds",
      remedy: "Drop the sampler, and set classWeight.",
      holdOut: () => ({ share: 2 * HELD_SHARE, randomState: this.#memberOptions.randomState }),
    };
  }
}

/**
 * Gradient boosting that needs no tuning. It blends several models, and chooses their numbers of rounds by
 * cross-validation. `L` is the type of the labels.
 *
 * @example const model = await new AutoBoostClassifier().fitAsync(X, y); model.cvScore;
 */
export class AutoBoostClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  AutoBoost<AutoBoostClassifierOptions>,
)<L> {
  /** @internal */
  static readonly kind = "AutoBoostClassifier";

  constructor(options?: AutoBoostClassifierOptions) {
    super({ ...sharedRules(), classWeight: CLASSIFIER_RULES.classWeight }, options);
  }

  /** The raw scores: one column of log odds for two classes, and otherwise a column per class. */
  decisionFunction(X: TableInput): Matrix {
    return this.rawScores(X);
  }
}

/** Gradient boosting that needs no tuning, and predicts a number. */
export class AutoBoostRegressor extends /* @__PURE__ */ regressorOf(AutoBoost<AutoBoostRegressorOptions>) {
  /** @internal */
  static readonly kind = "AutoBoostRegressor";

  constructor(options?: AutoBoostRegressorOptions) {
    const { loss, quantile } = REGRESSOR_RULES;
    super({ loss, quantile, ...sharedRules() }, options);
    checkQuantile(this);
  }
}
