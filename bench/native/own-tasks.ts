// Coppice's side of each task. peer_tasks.py has Python's.

import * as coppice from "coppice";
import { type BenchSet, heldOutRows, type Rows, rowRange, trainRows } from "../sets.js";
import type { Task } from "./contender.js";

export interface Trial<Result> {
  /** The call to time. */
  run(): Result;
  /** A figure that shows whether both sides did the same work. */
  outcome(result: Result): number;
}

type Prepare = (set: BenchSet, model: coppice.TreeModel, ...parameters: number[]) => Trial<unknown>;

function trial<Result>(run: () => Result, outcome: (result: Result) => number): Trial<Result> {
  return { run, outcome };
}

/** The rows as named columns, with the codes of `textColumns` as strings. */
export function columnsOf(
  { data, shape: [length, width] }: Rows["X"],
  textColumns: readonly number[],
): Record<string, string[] | Float64Array> {
  const columns = Array.from({ length: width }, (_, j) => {
    const values = Float64Array.from({ length }, (_, row) => data[row * width + j]);
    return [`x${j}`, textColumns.includes(j) ? Array.from(values, (code) => `c${code}`) : values];
  });
  return Object.fromEntries(columns);
}

function selectFeatures({ X, y }: Rows): coppice.FeatureSelector {
  const resampled = new coppice.SMOTE({ standardize: false }).fitResample(X, y);
  const { XTrain, XTest, yTrain, yTest } = coppice.trainTestSplit(resampled.X, resampled.y, {
    testSize: 0.2,
  });
  const selector = new coppice.FeatureSelector({
    search: "ranking",
    importance: "impurity",
    estimator: new coppice.LogisticRegression(),
  });
  return selector.fit(XTrain, yTrain, { validation: { X: XTest, y: yTest } });
}

function resampling(Sampler: typeof coppice.SMOTE | typeof coppice.ADASYN): Prepare {
  return ({ X, y }) =>
    trial(
      () => new Sampler({ standardize: false }).fitResample(X, y),
      (resampled) => resampled.y.length,
    );
}

function dependence(method: "auto" | "recursion"): Prepare {
  return (set, model, gridResolution, ...columns) =>
    trial(
      () => coppice.partialDependence(model, heldOutRows(set).X, columns, { method, gridResolution }),
      ({ average }) => Math.max(...average) - Math.min(...average),
    );
}

/** The summed log loss, and the penalty at `C: 1`. */
function objective(model: coppice.LogisticRegression, { X, y }: Rows): number {
  const penalty = model.coef.data.reduce((sum, weight) => sum + weight ** 2 / 2, 0);
  return y.length * coppice.logLoss(y, model.predictProba(X)) + penalty;
}

export const TASKS: Record<Task, Prepare> = {
  select: (set) =>
    trial(
      () => selectFeatures(set),
      ({ curve }) => Math.max(...curve.map(({ validationScore }) => validationScore)),
    ),
  smote: resampling(coppice.SMOTE),
  adasyn: resampling(coppice.ADASYN),
  shap: (set, model) =>
    trial(
      () => coppice.shapValues(model, rowRange(heldOutRows(set), 0, 100).X),
      ({ values: { data } }) => data.reduce((sum, value) => sum + Math.abs(value), 0) / data.length,
    ),
  linear(set) {
    const [train, heldOut] = [trainRows(set), heldOutRows(set)].map(({ X, y }) => ({
      X: columnsOf(X, [...Array(X.shape[1]).keys()]),
      y,
    }));
    return trial(
      () => new coppice.LinearRegression().fit(train.X, train.y),
      (model) => model.score(heldOut.X, heldOut.y),
    );
  },
  logistic: (set) =>
    trial(
      () => new coppice.LogisticRegression().fit(set.X, set.y),
      (model) => objective(model, set),
    ),
  exactDependence: dependence("auto"),
  recursiveDependence: dependence("recursion"),
};
