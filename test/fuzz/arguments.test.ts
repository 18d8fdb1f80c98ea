import { readFileSync } from "node:fs";
import * as core from "coppice";
import * as csv from "coppice/csv";
import * as importers from "coppice/import";
import * as onnx from "coppice/onnx";
import { readParquet } from "coppice/parquet";
import * as plot from "coppice/plot";
import * as predict from "coppice/predict";
import * as sql from "coppice/sql";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lightgbmFile, xgboostFile } from "../../bench/booster-files";
import { sample, subject } from "../contract/subjects";
import { attempt, checkFinite, fuzz, index, pick, REFUSED } from "./support";
import { VALUES } from "./values";

const FUNCTIONS = { ...core, ...csv, ...importers, ...onnx, ...plot, ...predict, ...sql };

const { X, y } = sample("two", { rowCount: 20 });
const sizes = X.map(({ size }) => size ?? 0);
const [tree, forest, line, binner, selector, scaler, encoder, pipeline, smote, folds] = [
  "DecisionTreeClassifier two",
  "RandomForestClassifier",
  "LogisticRegression two",
  "TreeBinner",
  "FeatureSelector",
  "StandardScaler",
  "LabelEncoder",
  "Pipeline",
  "SMOTE",
  "StratifiedGroupKFold",
].map((title) => subject(title).fitted());
const card = subject("Scorecard").fitted();
const table = core.Table.from(X);
const shares = forest.predictProba(X);
const labels = forest.predict(X);

/** An options object in which each of `names` is left to its default. */
const options = (names) => Object.fromEntries(names.split(" ").map((name) => [name, undefined]));
const weighted = options("sampleWeight");
const classScore = [y, labels, { ...options("posLabel sampleWeight"), average: "macro" }];
const ranking = [y, shares, { posLabel: "yes", ...weighted }];
const errors = [sizes, sizes.toReversed(), weighted];
const impurity = options("criterion sampleWeight");
const chart = options("title width");

/** Arguments with which each function works. */
const CALLS = {
  accuracyScore: [y, labels, weighted],
  balancedAccuracyScore: [y, labels, weighted],
  confusionMatrix: [y, labels, options("labels normalize sampleWeight")],
  f1Score: classScore,
  precisionScore: classScore,
  recallScore: classScore,
  logLoss: [y, shares, options("labels sampleWeight")],
  rocCurve: ranking,
  rocAucScore: [y, shares, options("average multiClass posLabel sampleWeight")],
  precisionRecallCurve: ranking,
  averagePrecisionScore: [y, sizes, { posLabel: "yes", ...options("average sampleWeight") }],
  brierScoreLoss: ranking,
  calibrationCurve: [y, shares, options("nBins strategy posLabel sampleWeight")],
  populationStabilityIndex: [X, X.slice(9), options("nBins expectedWeight actualWeight")],
  meanPinballLoss: [sizes, sizes.toReversed(), options("alpha sampleWeight")],
  meanAbsoluteError: errors,
  meanSquaredError: errors,
  r2Score: errors,
  trainTestSplit: [X, y, options("testSize trainSize stratify shuffle randomState")],
  crossValScore: [tree, X, y, options("cv scoring groups sampleWeight")],
  crossValPredict: [tree, X, y, options("cv method groups sampleWeight")],
  mergeForests: [[forest]],
  exportText: [tree, options("maxDepth digits")],
  splitImpurity: [sizes, y, 50, impurity],
  impurityCurve: [sizes, y, impurity],
  bestSplits: [X, y, impurity],
  permutationImportance: [forest, X, y, options("nRepeats scoring sampleWeight randomState")],
  partialDependence: [
    tree,
    X,
    "size",
    options("gridResolution percentiles customValues kind class sampleWeight"),
  ],
  shapValues: [forest, X, options("class background")],
  saveModel: [tree],
  loadPredictor: [core.saveModel(tree)],
  loadModel: [core.saveModel(tree), core.DecisionTreeClassifier],
  readCsv: [
    "size,town\n1,a\n2,b",
    options("encoding delimiter header names types skipLines skipFooter missing"),
  ],
  fromXgboost: [xgboostFile(4, 2), options("task columns categories classes iterations missing")],
  fromLightgbm: [lightgbmFile(4, 2), options("task columns categories classes iterations")],
  toSql: [forest, { dialect: "duckdb", table: "rows", coverage: undefined }],
  toOnnx: [forest],
  fromOnnx: [onnx.toOnnx(forest), options("task columns categories")],
  plotTree: [forest, options("title tree maxDepth highlight classNames")],
  plotImportances: [forest, options("top width")],
  plotSelectionCurve: [selector, chart],
  plotCoefficients: [line, options("top width standardize")],
  plotBins: [binner, { ...chart, class: undefined }],
  plotPredictions: [sizes, sizes.toReversed(), chart],
  plotRoc: [core.rocCurve(y, shares), chart],
  plotCalibration: [core.calibrationCurve(y, shares), chart],
  plotPrecisionRecall: [core.precisionRecallCurve(y, shares.forClass("yes")), chart],
  plotConfusion: [core.confusionMatrix(y, labels), options("title width classNames")],
  plotPartialDependence: [
    core.partialDependence(tree, X, "size", { kind: "both" }),
    options("width maxRows"),
  ],
  plotImpurityCurve: [core.impurityCurve(sizes, y), chart],
  modelReport: [tree, X, y, options("heldOut target notes class classNames sections")],
  plotShap: [core.shapValues(forest, X), options("top width")],
};

const METHODS = [
  [core.Table, "from", X, options("names types onInvalid")],
  ...["column", "numbers", "select", "drop", "dropMissing"].map((name) => [table, name, "size"]),
  [table, "take", [0, 1]],
  [table, "texts", "town"],
  [table, "filter", () => true],
  [table, "withColumn", "area", sizes, "number"],
  [table, "withColumn", "twice", ({ rooms }) => 2 * rooms],
  [shares, "row", 0],
  [shares, "column", 0],
  [shares, "forClass", "yes"],
  [tree.clone(), "fit", X, y, weighted],
  [tree, "score", X, y, weighted],
  [tree, "clone", options("maxDepth")],
  [tree, "decisionPath", X],
  [tree, "costComplexityPruningPath", X, y, weighted],
  [tree.tree, "categoriesLeft", 0],
  [forest, "apply", X],
  [line, "withPrior", 0.2],
  [line, "decisionFunction", X],
  [binner.clone(), "fit", sizes, y, weighted],
  [binner, "transform", sizes, options("output")],
  [card, "predictPoints", X],
  [card, "pointsByColumn", X],
  [card, "reasons", X, options("top")],
  [card, "probabilityAt", 600],
  [selector.clone(), "fit", X, y, { ...options("groups sampleWeight"), validation: { X, y } }],
  [selector, "transform", X],
  [selector, "withCount", 2, X, y, options("groups time sampleWeight")],
  [scaler, "inverseTransform", scaler.transform(X).toRecords()],
  [encoder, "inverseTransform", [0, 1]],
  [pipeline, "clone", { fill: null, skipped: null }],
  [subject("ConformalRegressor").fitted(), "predictInterval", X, options("coverage")],
  [smote, "fitResample", X, y],
  [folds, "split", X, y, sizes],
];

const TARGETS = Object.fromEntries([
  ...Object.entries(CALLS).map(([name, given]) => [name, [FUNCTIONS[name], given]]),
  ...METHODS.map(([owner, name, ...given], position) => [
    `${owner.kind ?? owner.name ?? owner.constructor.name}.${name} ${position}`,
    [owner[name].bind(owner), given],
  ]),
]);

test("every exported function is fuzzed, from arguments that work", () => {
  // An async twin shares its checks, and setWasmModule would change the core under the other tests.
  const exported = Object.keys(FUNCTIONS).filter(
    (name) => /^[a-z]/.test(name) && !/Async|setWasmModule/.test(name),
  );
  expect(Object.keys(CALLS).sort()).toEqual(exported.sort());
  for (const [call, given] of Object.values(TARGETS)) call(...given);
});

/** A copy of `holder` with one part replaced: an argument, or as `path` goes on, something inside it. */
function replaced(holder, [at, ...path], value) {
  const isOpen = Array.isArray(holder) || holder?.constructor === Object;
  if (at === undefined || !isOpen || Object.keys(holder).length === 0) return value;
  const key = pick(Object.keys(holder), at);
  return Object.assign(Array.isArray(holder) ? [...holder] : { ...holder }, {
    [key]: replaced(holder[key], path, value),
  });
}

const OFFERED = [...VALUES, X, y, sizes, shares, tree, tree.clone(), line, binner, smote, pipeline];

fuzz(
  "any argument gives a result or a CoppiceError",
  3000,
  fc.tuple(
    fc.noBias(fc.constantFrom(...Object.keys(TARGETS))),
    fc.noBias(fc.array(index, { minLength: 1, maxLength: 3 })),
    index,
  ),
  ([name, path, choice]) => {
    const [call, given] = TARGETS[name];
    const result = attempt(() => call(...replaced(given, path, pick(OFFERED, choice))));
    if (typeof result === "number") checkFinite(result, name);
    if (name.startsWith("plot")) expect(String(result)).not.toMatch(/="[^"]*\bNaN\b/);
    return result !== REFUSED;
  },
);

test("any argument of readParquet gives a table or a CoppiceError", async () => {
  const bytes = readFileSync("test/fixtures/parquet/sales-snappy.parquet");
  const calls = OFFERED.flatMap((value) => [
    [value],
    [bytes, value],
    ...["columns", "types", "onInvalid"].map((name) => [bytes, { [name]: value }]),
  ]);
  for (const given of calls) {
    await readParquet(...given).then(
      (result) => expect(result).toBeInstanceOf(core.Table),
      (error) => expect(error).toBeInstanceOf(core.CoppiceError),
    );
  }
});
