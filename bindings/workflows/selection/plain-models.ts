// The simple models that a selector fits for its own purposes.

import { Run } from "../../base/progress.js";
import { LIMITS } from "../../data/limits.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { probabilitiesOf } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import { LinearRegression } from "../../models/linear/linear-regression.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";
import { DecisionTreeClassifier, DecisionTreeRegressor } from "../../models/trees/decision-tree.js";
import { runHere } from "../../runtime/inline-executor.js";
import { fitOn } from "../validation/steps.js";

/** It imputes missing values, and does not depend on the columns' units. */
export function defaultEstimator(task: Task, warmStart = false): LogisticRegression | LinearRegression {
  return task === "classification"
    ? new LogisticRegression({ standardize: true, missing: "impute", warmStart })
    : new LinearRegression({ missing: "impute" });
}

/** A tree that never splits, and so predicts the mean or the class shares. */
export function constantEstimator(task: Task): Estimator {
  const options = { minSamplesSplit: LIMITS.rows + 1 };
  return task === "classification" ? new DecisionTreeClassifier(options) : new DecisionTreeRegressor(options);
}

/** Fits `model` on some columns, and gives its numbers or probabilities for the same rows, as [row][output]. */
export function fittedOutputs(
  model: Estimator,
  problem: EncodedProblem,
  columns: readonly number[],
): Float64Array {
  const own = problem.select(columns);
  runHere(fitOn(model, own, new Run(true)));
  return model.task === "regression"
    ? (model.predict(own.X) as Float64Array)
    : probabilitiesOf(model, own.X).data;
}
