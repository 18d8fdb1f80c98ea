import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import { Matrix } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";
import type { Validation } from "../../engine/problem.js";
import { predict } from "../../predictor/predict.js";
import type { TreeModelState } from "../../predictor/trees.js";
import { type GroupedFitOptions, VALIDATED_FIT_RULES } from "../base/fit-options.js";
import { OWN_FIT_RULES } from "../base/learner.js";
import { DecisionTreeRegressor } from "../trees/decision-tree.js";
import { enableScanning } from "../trees/scan.js";
import { TreeModel } from "../trees/tree-model.js";
import type { LossOptions } from "./boosting-plan.js";

enableScanning();

export interface BoostingFitOptions extends GroupedFitOptions {
  /** The validation rows for early stopping. By default they are drawn from `X`. */
  validation?: Validation | null;
}

/** A model whose raw score is a baseline plus the sum of its trees. */
export abstract class BoostedModel<Options extends object, State extends TreeModelState> extends TreeModel<
  Options,
  State,
  BoostingFitOptions
> {
  protected override readonly weighsTreesEqually = false;

  /**
   * The trees, in the order of their rounds. With more than two classes, each round has one tree per class. A tree
   * predicts its contribution to the raw score, already multiplied by the learning rate.
   */
  get estimators(): readonly DecisionTreeRegressor[] {
    return this.treeEstimators(() => new DecisionTreeRegressor());
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<BoostingFitOptions> {
    return VALIDATED_FIT_RULES;
  }

  protected rawScores(X: TableInput): Matrix {
    const { ensemble, schema } = this.state;
    const features = schema.read(X);
    return new Matrix(predict(ensemble, features, "Identity"), [features.rowCount, ensemble.baseline.length]);
  }

  protected override saveState(state: State): object {
    return { ...super.saveState(state), baseline: state.ensemble.baseline };
  }
}

export function checkQuantile({
  kind,
  options,
}: {
  kind: string;
  options: Pick<LossOptions, "loss" | "quantile">;
}): void {
  if ((options.loss === "quantile") !== (options.quantile !== null)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `${kind}: give loss: "quantile" and the option quantile together.`,
    );
  }
}
