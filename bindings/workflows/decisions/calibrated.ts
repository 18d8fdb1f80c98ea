import type { Run } from "../../base/progress.js";
import { likeliest, Matrix, type Probabilities } from "../../data/matrix.js";
import type { Table } from "../../data/table.js";
import { outputCountOf } from "../../data/target.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Predictor } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import { plainJob, runTasks } from "../../models/base/fit-jobs.js";
import type { Classifier } from "../../models/base/mixins.js";
import { CV, foldsOf } from "../../models/folds/cv.js";
import type { SavedState } from "../../persistence/snapshot.js";
import {
  aCalibrationMethod,
  type CalibrationMethod,
  calibrate,
  loadCurves,
} from "../../predictor/decisions/calibration.js";
import type { Work } from "../../runtime/job.js";
import { predictOutOfFold } from "../validation/out-of-fold.js";
import type { AnyEstimator } from "../validation/parts.js";
import type { WorkflowState } from "../validation/workflow.js";
import type { CurveLearner } from "./curve-learner.js";
import { learnIsotonic } from "./isotonic.js";
import { learnSigmoid } from "./sigmoid.js";
import {
  anEstimatorFor,
  type TestedClasses,
  testedClasses,
  Wrapper,
  type WrapperOptions,
} from "./wrapper.js";

export interface CalibratedOptions<E extends AnyEstimator = Estimator> extends WrapperOptions<E> {
  /** `"sigmoid"`, the default, works with few rows. `"isotonic"` fits any non-decreasing curve, but needs thousands. */
  method?: "sigmoid" | "isotonic";
}

interface CalibratedState<E extends AnyEstimator> extends WorkflowState<E> {
  /** One for each class. Two classes have only one, for the second. */
  readonly curves: readonly object[];
}

interface CalibrationInput extends TestedClasses {
  readonly method: CalibrationMethod;
  /** Out of fold, [row][class]. */
  readonly values: Float64Array;
}

const LEARNERS: Record<CalibrationMethod, CurveLearner> = { sigmoid: learnSigmoid, isotonic: learnIsotonic };

/** A task is one curve. */
export const CALIBRATION_JOB = /* @__PURE__ */ plainJob("calibration", (input: CalibrationInput, curve) => {
  const { method, values, classes, indices, weights } = input;
  const probabilities = new Matrix(values, [indices.length, classes.length]);
  return LEARNERS[method](probabilities, classes.length === 2 ? 1 : curve, indices, weights);
});

/**
 * Calibrates a classifier's probabilities, so that about 30% of the rows that get 0.3 are in the class. This also
 * corrects the bias from class weights, or from a sampler in a `Pipeline`.
 *
 * @example new CalibratedClassifierCV({ estimator: new RandomForestClassifier(), method: "isotonic" }).fit(X, y);
 */
export class CalibratedClassifierCV<E extends AnyEstimator = Estimator> extends Wrapper<
  E,
  CalibratedOptions<E>,
  CalibratedState<E>
> {
  /** @internal */
  static readonly kind = "CalibratedClassifierCV";

  constructor(options: CalibratedOptions<E>) {
    super(
      {
        estimator: [anEstimatorFor<E>("classification"), undefined],
        method: [aCalibrationMethod, "sigmoid"],
        cv: CV,
      },
      options,
    );
  }

  protected declaredTask(): "classification" {
    return "classification";
  }

  protected override predictor(): Predictor {
    const predictProba = (X: Table): Probabilities =>
      calibrate(this.options.method, this.state.curves, this.estimatorProbabilities(X));
    return { task: "classification", predict: (X) => likeliest(predictProba(X)), predictProba };
  }

  /** @internal */
  protected *fitParts(problem: EncodedProblem, run: Run): Work<CalibratedState<E>> {
    const { estimator: model, method, cv } = this.options;
    const folds = foldsOf(problem, cv);
    run.expect(folds.length + 1);
    const { rows, values } = yield* predictOutOfFold({ model, problem, folds, method: "predict_proba" }, run);
    const tested = testedClasses(this.kind, problem, rows);
    const curves = yield* runTasks(
      CALIBRATION_JOB,
      { ...tested, method, values },
      outputCountOf(tested.classes.length),
    );
    return { ...(yield* this.fitEstimator(problem, run)), curves };
  }

  protected saveState({ estimator, curves }: CalibratedState<E>): object {
    return { estimator, curves };
  }

  protected loadState(saved: SavedState): CalibratedState<E> {
    const fitted = this.loadEstimator(saved);
    const { classes } = fitted.estimator as Classifier;
    return { ...fitted, curves: loadCurves(saved, this.options.method, classes.length) };
  }
}
