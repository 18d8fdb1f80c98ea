import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import type { TableInput } from "../../data/table.js";
import { hasStatistics } from "../../engine/ensemble.js";
import { impurityImportances } from "../../engine/importances.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import { predictLabels, predictValues } from "../../predictor/trees.js";
import type { Work } from "../../runtime/job.js";
import { BaseEstimator } from "../base/estimator.js";
import { classifierOf, regressorOf } from "../base/mixins.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import { predictInBlocks } from "../trees/predict-job.js";
import { enableScanning } from "../trees/scan.js";
import { withCheckedCodes } from "./codes.js";
import { type ImportedState, loadImported, saveImported } from "./state.js";

enableScanning();

type NoOptions = Record<string, never>;

/** Trees that were grown elsewhere. */
export abstract class ImportedModel extends BaseEstimator<NoOptions, ImportedState> {
  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return predictValues(this.state, withCheckedCodes(this.state, X));
  }

  /** @internal */
  protected outputWork(X: TableInput, run: Run): Work<Float64Array> {
    return predictInBlocks(this.state, withCheckedCodes(this.state, X), run);
  }

  /** @internal */
  protected override labels(X: TableInput): Label[] {
    return predictLabels(this.state, withCheckedCodes(this.state, X));
  }

  /** Always throws: an imported model does not say how it was trained. */
  override fit(): never {
    return this.train();
  }

  /** @internal */
  protected train(): never {
    throw new CoppiceError(
      "UNSUPPORTED",
      `An ${this.kind} cannot be fitted: its file does not say how it was trained. ` +
        "Fit one of Coppice's own estimators, or train the original again and import that.",
    );
  }

  /**
   * Each column's share of the gain of all splits, in the order of `featureNamesIn`. A model from ONNX and a compact
   * one have no gains: use `permutationImportance`.
   */
  get featureImportances(): Float64Array {
    const { ensemble } = this.state;
    if (hasStatistics(ensemble)) return impurityImportances(ensemble, false);
    throw new CoppiceError(
      "UNSUPPORTED",
      `This ${this.kind} has no featureImportances: its file holds no row counts or impurities. ` +
        "Use permutationImportance.",
    );
  }

  protected saveState(state: ImportedState): object {
    return saveImported(state);
  }

  protected loadState(saved: SavedModelState): ImportedState {
    return loadImported(saved, this.task);
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}

/** A classifier from `fromXgboost`, `fromLightgbm` or `fromOnnx`. `L` is the type of the labels. */
export class ImportedClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  ImportedModel,
)<L> {
  /** @internal */
  static readonly kind = "ImportedClassifier";

  constructor(options?: NoOptions) {
    super({}, options);
  }
}

/** A regressor from `fromXgboost`, `fromLightgbm` or `fromOnnx`. */
export class ImportedRegressor extends /* @__PURE__ */ regressorOf(ImportedModel) {
  /** @internal */
  static readonly kind = "ImportedRegressor";

  constructor(options?: NoOptions) {
    super({}, options);
  }
}
