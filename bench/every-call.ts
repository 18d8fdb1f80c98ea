// A call of every public function, class and method, on a made-up table of any shape. A call's title starts with the
// export that it times. test/hard-use/every-call.test.ts checks that none is left out.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as csv from "../addons/csv/index.js";
import * as importers from "../addons/import/index.js";
import * as onnx from "../addons/onnx/index.js";
import { readParquet } from "../addons/parquet/index.js";
import * as plot from "../addons/plot/index.js";
import * as predict from "../addons/predict/index.js";
import { fitFiles } from "../addons/queue/index.js";
import * as sql from "../addons/sql/index.js";
import { Random } from "../bindings/base/random.js";
import * as c from "../bindings/index.js";
import { lightgbmFile, xgboostFile } from "./booster-files.js";
import { parquetFile } from "./parquet-file.js";

export interface Shape {
  readonly rows: number;
  readonly columns: number;
  readonly classes: number;
}

/** For each size that a job depends on, the power of it with which the job grows. */
type Powers = Partial<Record<keyof Shape, number>>;

export interface Call {
  /** Does what is not to be timed, and returns what is. That may give a promise. */
  readonly prepare: () => () => unknown;
  readonly powers: Powers;
}

const ROWS = { rows: 1 };
const TABLE = { rows: 1, columns: 1 };
const LABELS = { rows: 1, classes: 1 };
const ALL = { rows: 1, columns: 1, classes: 1 };

/** The path of a file with this content, which is removed when the process ends. */
function temporaryFile(content: string): string {
  const folder = mkdtempSync(join(tmpdir(), "coppice-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "table.csv"), content);
  return join(folder, "table.csv");
}

function makeData({ rows, columns, classes }: Shape): {
  X: c.Table;
  x: Float64Array;
  y: number[];
  target: Float64Array;
} {
  const random = new Random(0, "hard use");
  const draw = (): Float64Array => new Float64Array(rows).map(() => random.fraction());
  const numbers = Array.from({ length: columns - 1 }, draw);
  const [x, second] = numbers;
  const target = x.map((value, row) => 0.8 * value + 0.1 * second[row] + 0.1 * random.fraction());
  // Classes of unequal size, each with enough rows for folds and neighbours, that mostly follow the target.
  const y = Array.from(target, (value, row) =>
    row < 6 * classes ? row % classes : Math.floor(value ** 1.5 * classes),
  );
  const town = Array.from(second, (value) => `town ${Math.floor(value * 997) % 12}`);
  const X = c.Table.from({ ...Object.fromEntries(numbers.map((values, j) => [`v${j}`, values])), town });
  return { X, x, y, target };
}

export function callsOn(shape: Shape): Record<string, Call> {
  const { X, x, y, target } = makeData(shape);
  const calls: Record<string, Call> = {};
  const after = <T>(name: string, powers: Powers, make: () => T, call: (made: T) => unknown): void => {
    calls[name] = { powers, prepare: () => call.bind(null, make()) };
  };
  const add = (name: string, powers: Powers, call: () => unknown): void =>
    after(name, powers, () => null, call);

  const few = { nEstimators: 3 };
  const stump = new c.DecisionTreeClassifier({ maxDepth: 3 });
  const tree = (): c.DecisionTreeClassifier => new c.DecisionTreeClassifier().fit(X, y);
  const forest = (firstTree = 0): c.RandomForestClassifier =>
    new c.RandomForestClassifier({ ...few, maxDepth: 6, firstTree }).fit(X, y);
  const selector = new c.FeatureSelector({ ranker: new c.RandomForestClassifier(few), cv: 2, maxSteps: 5 });
  const logistic = new c.LogisticRegression();
  const booster = new c.HistGradientBoostingClassifier({ maxIter: 2 });
  const search = new c.GridSearchCV({ estimator: stump, paramGrid: { maxDepth: [1, 2] }, cv: 2 });
  const estimators: c.Estimator[] = [
    new c.DecisionTreeClassifier(),
    new c.DecisionTreeRegressor(),
    new c.RandomForestClassifier({ ...few, oobScore: true }),
    new c.RandomForestRegressor(few),
    new c.ExtraTreesClassifier(few),
    new c.ExtraTreesRegressor(few),
    booster,
    new c.HistGradientBoostingRegressor({ maxIter: 5 }),
    new c.AutoBoostClassifier(),
    new c.AutoBoostRegressor(),
    new c.AdaBoostClassifier({ nEstimators: 5 }),
    new c.LinearRegression(),
    logistic,
    new c.SegmentedClassifier({ by: 1, nBins: 2, cv: 2, estimator: stump }),
    new c.SegmentedRegressor({ by: 1, nBins: 2, cv: 2 }),
    selector,
    search,
    new c.RandomizedSearchCV({
      estimator: stump,
      paramDistributions: { maxDepth: [1, 2, 3] },
      nIter: 2,
      cv: 2,
    }),
    new c.CalibratedClassifierCV({ estimator: stump, cv: 2 }),
    new c.Pipeline({ scale: new c.StandardScaler(), stump }),
  ];
  for (const model of estimators) {
    const isRegressor = /Regressor|LinearR/.test(model.kind);
    const truth = isRegressor ? target : y;
    add(model.kind, isRegressor ? TABLE : ALL, () => model.clone().fit(X, truth).score(X, truth));
  }
  // One model for each way onto workers: kernels on shared memory, a leader with helpers, one task, and whole fits.
  for (const model of [new c.RandomForestClassifier(few), booster, logistic, search]) {
    add(`${model.kind}, on workers`, ALL, async () => {
      const fitted = await model.clone().fitAsync(X, y);
      return [await fitted.predictAsync(X), await fitted.predictProbaAsync(X)];
    });
  }
  after(
    "HistGradientBoostingClassifier, by round",
    ALL,
    () => booster.clone().fit(X, y),
    (model) => [[...model.stagedPredict(X)], [...model.stagedPredictProba(X)], model.decisionFunction(X)],
  );
  for (const model of [new c.StandardScaler(), new c.SimpleImputer({ strategy: "median" })])
    add(model.kind, TABLE, () => model.clone().fitTransform(X));
  after(
    "DateFeatures",
    TABLE,
    () =>
      X.withColumn(
        "sold",
        Array.from(x, (share) => new Date(1e12 * share)),
      ),
    (dated) => new c.DateFeatures().fitTransform(dated),
  );
  add("TreeDiscretizer", ALL, () => new c.TreeDiscretizer({ task: "classification" }).fit(X, y).transform(X));
  add("TreeBinner", LABELS, () => new c.TreeBinner({ task: "classification" }).fit(x, y).transform(x));
  add("TreeBinner, optimal", LABELS, () =>
    new c.TreeBinner({ task: "classification", method: "optimal" }).fit(x, y),
  );
  const isHigh = target.map((value) => Number(value > 0.5));
  const card = (): c.Scorecard => new c.Scorecard().fit(X, isHigh);
  add("Scorecard", TABLE, () => card().predictProba(X));
  after("Scorecard, points", TABLE, card, (model) => [
    model.probabilityAt(model.predictPoints(X)[0]),
    model.pointsByColumn(X),
    model.reasons(X),
  ]);
  add("LabelEncoder", LABELS, () => {
    const encoder = new c.LabelEncoder().fit(y);
    return encoder.inverseTransform(encoder.transform(y));
  });
  for (const sampler of [new c.SMOTE(), new c.BorderlineSMOTE(), new c.ADASYN()])
    add(sampler.kind, ALL, () => sampler.fitResample(X, y));
  const groups = y.map((_, row) => row >> 2);
  for (const folds of [
    new c.KFold(),
    new c.StratifiedKFold(),
    new c.TimeSeriesSplit(),
    new c.GroupKFold(),
    new c.StratifiedGroupKFold(),
  ])
    add(folds.kind, LABELS, () => folds.split(X, y, folds.kind.includes("Group") ? groups : null));
  add("trainTestSplit", ALL, () => c.trainTestSplit(X, y, { stratify: true }));
  add("crossValScore", ALL, () => c.crossValScore(stump, X, y, { cv: 2 }));
  add("crossValPredict", ALL, () => c.crossValPredict(stump, X, y, { cv: 2, method: "predict_proba" }));
  add("crossValScoreAsync", ALL, () => c.crossValScoreAsync(stump, X, y, { cv: 2 }));
  add("crossValPredictAsync", ALL, () =>
    c.crossValPredictAsync(stump, X, y, { cv: 2, method: "predict_proba" }),
  );
  add("crossValScore, by time", TABLE, () =>
    c.crossValScore(new c.DecisionTreeRegressor({ maxDepth: 3 }), X, target, { cv: 2, time: x }),
  );
  const isFirst = y.map((label) => Number(label > 0));
  add("TunedThresholdClassifierCV", TABLE, () =>
    new c.TunedThresholdClassifierCV({ estimator: stump, cv: 2 }).fit(X, isFirst).predict(X),
  );
  add("ConformalRegressor", TABLE, () =>
    new c.ConformalRegressor({ estimator: new c.LinearRegression(), cv: 2 })
      .fit(X, target)
      .predictInterval(X),
  );

  const records = (): ReturnType<c.Table["toRecords"]> => X.toRecords();
  after("Table, from records", TABLE, records, (rows) => c.Table.from(rows));
  add("Table, methods", TABLE, () =>
    X.select(X.names)
      .drop(X.names.slice(0, shape.columns / 2))
      .withColumn("x", x)
      .dropMissing()
      .describe(),
  );
  add("Table, withColumn by a function", TABLE, () => X.withColumn("twice", ({ v0 }) => 2 * Number(v0)));
  add("Table, rows", TABLE, () =>
    X.filter(({ v0 }) => Number(v0) > 0.5)
      .take([0])
      .texts("town"),
  );
  add("Table, toRecords", TABLE, records);
  const text = (table = X): string => [table.names, ...table.toRecords().map(Object.values)].join("\n");
  after("readCsv", TABLE, text, (file) => csv.readCsv(file));
  const numbers = X.drop("town");
  after(
    "readParquet",
    TABLE,
    () => parquetFile(Object.fromEntries(numbers.names.map((name) => [name, numbers.numbers(name)]))),
    (bytes) => readParquet(bytes),
  );
  after(
    "fitFiles",
    ALL,
    () => temporaryFile(text(X.withColumn("label", y))),
    (path) =>
      fitFiles(new c.RandomForestClassifier(few), path, {
        target: "label",
        sampleSize: shape.rows / 2,
        treesPerSample: 2,
      }),
  );

  const guesses = y.toReversed();
  const shares = (): c.Probabilities => forest().predictProba(X);
  after("Matrix", LABELS, shares, (matrix) => [matrix.toArray(), matrix.row(0), matrix.column(0)]);
  after("Probabilities", LABELS, shares, (matrix) => matrix.forClass(1));
  for (const metric of [c.accuracyScore, c.balancedAccuracyScore])
    add(metric.name, LABELS, () => metric(y, guesses));
  add("confusionMatrix", { rows: 1, classes: 2 }, () => c.confusionMatrix(y, guesses));
  for (const metric of [c.precisionScore, c.recallScore, c.f1Score])
    add(metric.name, LABELS, () => metric(y, guesses, { average: "macro" }));
  for (const metric of [c.logLoss, c.rocAucScore, c.averagePrecisionScore])
    after(metric.name, LABELS, shares, (matrix) => metric(y, matrix));
  after("rocAucScore, ovo", { classes: 2 }, shares, (matrix) =>
    c.rocAucScore(y, matrix, { multiClass: "ovo" }),
  );
  for (const metric of [c.rocCurve, c.precisionRecallCurve, c.brierScoreLoss])
    add(metric.name, ROWS, () => metric(isFirst, x));
  for (const metric of [c.meanSquaredError, c.meanAbsoluteError, c.meanPinballLoss, c.r2Score])
    add(metric.name, ROWS, () => metric(target, x));
  add("calibrationCurve", ROWS, () => c.calibrationCurve(isFirst, x, { strategy: "quantile" }));
  add("populationStabilityIndex", TABLE, () => c.populationStabilityIndex(X, X));

  const gini = { criterion: "gini" } as const;
  const explain = (model: c.Estimator): c.ShapValues => c.shapValues(model, X, { class: 1 });
  add("splitImpurity", LABELS, () => c.splitImpurity(x, y, 0.5, gini));
  add("impurityCurve", LABELS, () => c.impurityCurve(x, y, gini));
  add("bestSplits", ALL, () => c.bestSplits(X, y, gini));
  add("costComplexityPruningPath", ALL, () => new c.DecisionTreeClassifier().costComplexityPruningPath(X, y));
  after(
    "decisionPath",
    ALL,
    () => stump.clone().fit(X, y),
    (model) => [model.decisionPath(X), model.apply(X)],
  );
  after("exportText", ALL, tree, (model) => c.exportText(model));
  after("shapValues", ALL, forest, explain);
  after("permutationImportance", { ...ALL, columns: 2 }, forest, (model) =>
    c.permutationImportance(model, X, y, { nRepeats: 1 }),
  );
  after("shapValuesAsync", ALL, forest, (model) => c.shapValuesAsync(model, X, { class: 1 }));
  after("permutationImportanceAsync", { ...ALL, columns: 2 }, forest, (model) =>
    c.permutationImportanceAsync(model, X, y, { nRepeats: 1 }),
  );
  after("partialDependence", ALL, forest, (model) =>
    c.partialDependence(model, X, 0, { gridResolution: 3, class: 1 }),
  );
  after("mergeForests", ALL, () => [forest(), forest(3)], c.mergeForests);
  after("saveModel", ALL, tree, c.saveModel);
  after("saveModel, compact", ALL, tree, (model) => c.saveModel(model, { compact: true }));
  after(
    "loadModel",
    ALL,
    () => c.saveModel(tree()),
    (bytes) => c.loadModel(bytes),
  );
  after(
    "loadPredictor",
    ALL,
    () => c.saveModel(tree()),
    (bytes) => predict.loadPredictor(bytes),
  );
  after(
    "loadPredictor, predictions",
    ALL,
    () => predict.loadPredictor(c.saveModel(forest(), { compact: true })),
    (predictor) => predictor.predictProba(X),
  );
  after(
    "FeatureSelector, withCount",
    ALL,
    () => selector.clone().fit(X, y),
    (model) => model.withCount(2, X, y),
  );
  after(
    "fromXgboost",
    TABLE,
    () => xgboostFile(shape.rows, shape.columns),
    (text) => importers.fromXgboost(text),
  );
  after(
    "fromLightgbm",
    TABLE,
    () => lightgbmFile(shape.rows, shape.columns),
    (text) => importers.fromLightgbm(text),
  );
  after("toSql", ALL, tree, (model) => sql.toSql(model, { dialect: "sqlite", table: "rows" }));
  after("toOnnx", ALL, tree, onnx.toOnnx);
  after(
    "fromOnnx",
    ALL,
    () => onnx.toOnnx(tree()),
    (bytes) => onnx.fromOnnx(bytes),
  );

  after("plotTree", ALL, tree, (model) => plot.plotTree(model));
  after("plotImportances", TABLE, forest, (model) => plot.plotImportances(model));
  after(
    "plotSelectionCurve",
    { columns: 1 },
    () => selector.clone().fit(X, y),
    (model) => plot.plotSelectionCurve(model),
  );
  after(
    "plotCoefficients",
    { columns: 1, classes: 1 },
    () => logistic.clone().fit(X, y),
    (model) => plot.plotCoefficients(model),
  );
  after(
    "plotBins",
    LABELS,
    () => new c.TreeBinner({ task: "classification" }).fit(x, y),
    (binner) => plot.plotBins(binner),
  );
  add("plotPredictions", ROWS, () => plot.plotPredictions(target, x));
  after(
    "plotRoc",
    ROWS,
    () => c.rocCurve(isFirst, x),
    (curve) => plot.plotRoc(curve),
  );
  after(
    "plotCalibration",
    ROWS,
    () => c.calibrationCurve(isFirst, x),
    (curve) => plot.plotCalibration(curve),
  );
  after(
    "plotPrecisionRecall",
    ROWS,
    () => c.precisionRecallCurve(isFirst, x),
    (curve) => plot.plotPrecisionRecall(curve),
  );
  after(
    "plotConfusion",
    ROWS,
    () => c.confusionMatrix(isFirst, isFirst),
    (matrix) => plot.plotConfusion(matrix),
  );
  after(
    "plotPartialDependence",
    ROWS,
    () => c.partialDependence(stump.clone().fit(X, isFirst), X, 0, { kind: "both", gridResolution: 5 }),
    (result) => plot.plotPartialDependence(result),
  );
  after(
    "plotImpurityCurve",
    ROWS,
    () => c.impurityCurve(x, y, gini),
    (curve) => plot.plotImpurityCurve(curve),
  );
  after(
    "plotShap",
    TABLE,
    () => explain(forest()),
    (values) => plot.plotShap(values),
  );
  after("modelReport", ALL, forest, (model) => plot.modelReport(model, X, y));
  after(
    "shapValues, linear",
    TABLE,
    () => logistic.clone().fit(X, y),
    (model) => c.shapValues(model, X, { class: 0 }),
  );
  return calls;
}
