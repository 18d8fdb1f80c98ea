// What people get wrong in their first hour. Each is an error that leads to the fix.

import * as c from "coppice";
import { readCsv } from "coppice/csv";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { plotImportances, plotRoc } from "coppice/plot";
import { test } from "vitest";
import { expectError } from "../support/expect";

const table = c.Table.from({ age: [1, 2, 3, 4], sick: [0, 0, 1, 1] });
const [X, y] = [table.drop("sick"), table.column("sick")];
const shares = [0.1, 0.2, 0.8, 0.9];
const tree = () => new c.DecisionTreeClassifier();
const search = () => new c.GridSearchCV({ estimator: tree(), paramGrid: {}, cv: 2 }).fit(X, y);
const words = ["no", "no", "yes", "yes"];

test.each([
  ["probabilities in an accuracy", () => c.accuracyScore(y, shares), "INVALID_TARGET", "rocAucScore"],
  ["probabilities in an F1", () => c.f1Score(y, shares), "INVALID_TARGET", "predicted looks continuous"],
  [
    "measurements as the truth",
    () => c.confusionMatrix(shares, y),
    "INVALID_TARGET",
    "truth looks continuous",
  ],
  ["scores before the labels", () => c.rocAucScore(shares, y), "INVALID_TARGET", "labels first"],
  ["y before X", () => tree().fit(words, X), "INVALID_INPUT", "X before y"],
  ["a table as y", () => tree().fit(X, table.select("sick")), "INVALID_TARGET", "column()"],
  ["a column as X", () => tree().fit(X.column("age"), y), "INVALID_INPUT", "select"],
  ["the target left in X", () => tree().fit(table, y).predict(X), "UNKNOWN_COLUMN", "If it is the target"],
  ["a mask of rows", () => table.take([true, false]), "INVALID_INPUT", "filter"],
  ["pandas' drop", () => table.drop({ columns: ["age"] }), "UNKNOWN_COLUMN", "name or position"],
  ["n_jobs", () => new c.RandomForestClassifier({ n_jobs: 2 }), "INVALID_OPTION", "fitAsync"],
  ["progress from fit", () => tree().fit(X, y, { onProgress() {} }), "INVALID_OPTION", "fitAsync"],
  [
    "nEstimators in boosting",
    () => new c.HistGradientBoostingRegressor({ nEstimators: 5 }),
    "INVALID_OPTION",
    'mean "maxIter"',
  ],
  ["positional options", () => new c.GridSearchCV(tree(), {}), "INVALID_OPTION", "{ estimator, paramGrid }"],
  [
    "F1 of named classes",
    () => c.crossValScore(tree(), X, words, { cv: 2, scoring: "f1" }),
    "INVALID_TARGET",
    "{ metric, posLabel }",
  ],
  [
    "importances of a pipeline",
    () => plotImportances(new c.Pipeline({ tree: tree() }).fit(X, y)),
    "INVALID_INPUT",
    "namedSteps",
  ],
  ["importances of a search", () => plotImportances(search()), "INVALID_INPUT", "bestEstimator"],
  ["labels in place of a curve", () => plotRoc(y, shares), "INVALID_INPUT", "rocCurve"],
  ["a path to readCsv", () => readCsv("./data/adult"), "INVALID_INPUT", "not its name"],
  ["a path to saveModel", () => c.saveModel(tree(), "tree.coppice"), "INVALID_INPUT", "writeFile"],
  [
    "a linear model from ONNX",
    () => fromOnnx(toOnnx(new c.LinearRegression().fit(X, y))),
    "UNSUPPORTED",
    "saveModel",
  ],
])("%s is explained", (_, mistake, code, advice) => expectError(mistake, code, advice));
