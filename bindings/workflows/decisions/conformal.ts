import type { Run } from "../../base/progress.js";
import { instanceOf, orNull } from "../../base/rules.js";
import { conform } from "../../data/conform.js";
import { readNumbers } from "../../data/numbers.js";
import type { TableInput } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Estimator } from "../../models/base/estimator.js";
import { runTask } from "../../models/base/fit-jobs.js";
import { stateOf } from "../../models/base/model.js";
import { HistGradientBoostingRegressor } from "../../models/ensembles/boosting.js";
import { CV, foldsOf } from "../../models/folds/cv.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { ErrorBands } from "../../predictor/decisions/error-ranges.js";
import {
  type IntervalOptions,
  type Intervals,
  intervalsAround,
  loadIntervals,
} from "../../predictor/decisions/intervals.js";
import type { Work } from "../../runtime/job.js";
import { predictOutOfFold } from "../validation/out-of-fold.js";
import type { AnyEstimator } from "../validation/parts.js";
import type { WorkflowState } from "../validation/workflow.js";
import { ERROR_BANDS_JOB } from "./error-bands.js";
import { learnSpread } from "./spread.js";
import { anEstimatorFor, Wrapper, type WrapperOptions } from "./wrapper.js";

export interface ConformalOptions<E extends AnyEstimator = Estimator> extends WrapperOptions<E> {}

interface ConformalState<E extends AnyEstimator> extends WorkflowState<E> {
  /** `null` where the folds left no errors to learn it from. Every row's spread is then 1. */
  readonly spread: HistGradientBoostingRegressor | null;
  /** The out-of-fold errors, each divided by its row's spread. */
  readonly errors: ErrorBands;
}

/**
 * Adds prediction intervals to any regressor. They are wider for the kinds of rows on which its errors are larger.
 * `predict` uses the estimator, fitted on all rows.
 *
 * @example new ConformalRegressor({ estimator: new RandomForestRegressor() }).fit(X, y).predictInterval(XNew);
 */
export class ConformalRegressor<E extends AnyEstimator = Estimator> extends Wrapper<
  E,
  ConformalOptions<E>,
  ConformalState<E>
> {
  /** @internal */
  static readonly kind = "ConformalRegressor";

  constructor(options: ConformalOptions<E>) {
    super({ estimator: [anEstimatorFor<E>("regression"), undefined], cv: CV }, options);
  }

  override predict(X: TableInput): ReturnType<E["predict"]> & Float64Array {
    return super.predict(X) as ReturnType<E["predict"]> & Float64Array;
  }

  /**
   * An interval around each row's prediction. For rows like the training rows, about the share `coverage` of these
   * intervals contain the true value.
   *
   * @throws `"TOO_FEW_ROWS"` if the fit had too few rows to promise that share: 0.9 needs 19, and 0.99 needs 199.
   */
  predictInterval(X: TableInput, options?: IntervalOptions): Intervals {
    const { schema, spread, errors } = this.state;
    const table = conform(schema, X);
    const predicted = readNumbers(this.predict(table), table.rowCount, "predict's result");
    return intervalsAround(predicted, table, { spread: spread && stateOf(spread), errors }, options);
  }

  protected declaredTask(): "regression" {
    return "regression";
  }

  /** @internal */
  protected *fitParts(problem: EncodedProblem, run: Run): Work<ConformalState<E>> {
    const folds = foldsOf(problem, this.options.cv);
    run.expect(folds.length + 2);
    const held = yield* predictOutOfFold(
      { model: this.options.estimator, problem, folds, method: "predict" },
      run,
    );
    const fitted = yield* this.fitEstimator(problem, run);
    const { spread, scaled } = yield* learnSpread(problem, fitted.schema, folds, held, run.part);
    const errors = yield* runTask(ERROR_BANDS_JOB, scaled);
    run.advance();
    return { ...fitted, spread, errors };
  }

  protected saveState({ estimator, spread, errors }: ConformalState<E>): object {
    return { estimator, spread, errors };
  }

  protected loadState(saved: SavedState): ConformalState<E> {
    const fitted = this.loadEstimator(saved);
    const spread = saved.get("spread", orNull(instanceOf(HistGradientBoostingRegressor, "boosted trees")));
    const trees = spread && (spread.isFitted ? stateOf(spread) : undefined);
    return { ...fitted, spread, errors: loadIntervals(saved, fitted.schema, trees).errors };
  }
}
