// A call that works of every public function and method. The contract checks each, and a fuzzer spoils its arguments.

import { readFileSync } from "node:fs";
import * as core from "coppice";
import * as onnx from "coppice/onnx";
import { loadPredictor } from "coppice/predict";
import { lightgbmFile, xgboostFile } from "../../bench/booster-files";
import { EXPORTS } from "./exports";
import { SUBJECTS, sample } from "./subjects";

const SALES = "test/fixtures/parquet/sales-snappy.parquet";

export const MODELS = Object.fromEntries(SUBJECTS.map(({ title, fitted }) => [title, fitted()]));

const { "DecisionTreeClassifier two": tree, "LogisticRegression two": line } = MODELS;
const { RandomForestClassifier: forest, TreeBinner: binner, FeatureSelector: selector } = MODELS;
const { X, y } = sample("two", { rowCount: 20 });
const sizes = X.map(({ size }) => size ?? 0);
const table = core.Table.from(X);
const shares = forest.predictProba(X);
const labels = forest.predict(X);

/** An options object in which each of `names` is left to its default. */
const options = (names) => Object.fromEntries(names.split(" ").map((name) => [name, undefined]));
const ASYNC = "threads signal onProgress executor";
const weighted = options("sampleWeight");
const classScore = [y, labels, { ...options("posLabel sampleWeight"), average: "macro" }];
const ranking = [y, shares, { posLabel: "yes", ...weighted }];
const errors = [sizes, sizes.toReversed(), weighted];
const impurity = options("criterion sampleWeight");
const chart = options("title width");

/** Arguments with which each function works. */
const FUNCTION_ARGUMENTS = {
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
  crossValScore: [tree, X, y, options("cv scoring groups time sampleWeight")],
  crossValPredict: [tree, X, y, options("cv method groups time sampleWeight")],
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
    options("gridResolution percentiles customValues kind method class sampleWeight"),
  ],
  shapValues: [forest, X, options("class background")],
  saveModel: [tree, options("compact")],
  loadPredictor: [core.saveModel(tree)],
  loadModel: [core.saveModel(tree), core.DecisionTreeClassifier],
  readCsv: [
    "size,town\n1,a\n2,b",
    options("encoding delimiter header names types skipLines skipFooter missing"),
  ],
  loadTitanic: [],
  loadBreastCancer: [],
  readParquet: [readFileSync(SALES), options("columns types onInvalid")],
  fitFiles: [
    new core.RandomForestRegressor({ nEstimators: 2, maxDepth: 2 }),
    [SALES],
    { target: "price", ...options(`drop onMissingTarget types sampleSize treesPerSample ${ASYNC}`) },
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
  modelReport: [tree, X, y, options("heldOut title target notes class classNames sections")],
  plotShap: [core.shapValues(forest, X), options("top width")],
};

const rowsOnly = ({ X }) => [X];
const rowsAndTarget = ({ X, y }) => [X, y, weighted];
const isEncoder = (model) => model.kind === "LabelEncoder";

/** Arguments for each method of a model, from the data that the model was fitted on. */
const METHOD_ARGUMENTS = {
  fit: (data, model) => (isEncoder(model) ? [data.y] : rowsAndTarget(data)),
  fitTransform: ({ X, y }, model) => [isEncoder(model) ? y : X],
  transform: ({ X, y }, model) => [isEncoder(model) ? y : X],
  inverseTransform: ({ X }, model) => [isEncoder(model) ? [0, 1] : model.transform(X).toRecords()],
  fitResample: ({ X, y }) => [X, y],
  split: ({ X, y }, model) => [X, y, model.kind.includes("Group") ? X.map((_, row) => row % 7) : undefined],
  clone: (_, model) => [{ ...model.options }],
  score: rowsAndTarget,
  costComplexityPruningPath: rowsAndTarget,
  predict: rowsOnly,
  predictProba: rowsOnly,
  stagedPredict: rowsOnly,
  stagedPredictProba: rowsOnly,
  decisionFunction: rowsOnly,
  decisionPath: rowsOnly,
  apply: rowsOnly,
  predictPoints: rowsOnly,
  pointsByColumn: rowsOnly,
  predictInterval: ({ X }) => [X, options("coverage")],
  reasons: ({ X }) => [X, options("top")],
  probabilityAt: () => [600],
  withPrior: (_, model) => [model.classes.length > 2 ? [0.2, 0.3, 0.5] : 0.2],
  withCount: ({ X, y }) => [1, X, y, options("groups time")],
  getDepth: () => [],
  getNLeaves: () => [],
  toJSON: () => [],
};

const [forestPredictor, intervalPredictor] = [forest, MODELS.ConformalRegressor].map((model) =>
  loadPredictor(core.saveModel(model)),
);

/** Methods of what is not a model, and arguments that only one model takes. */
const OTHER_METHODS = [
  [core.Table, "from", X, options("names types onInvalid")],
  ...["column", "numbers", "select", "drop", "dropMissing"].map((name) => [table, name, "size"]),
  ...["describe", "toRecords", "toString", "toJSON"].map((name) => [table, name]),
  [table, "take", [0, 1]],
  [table, "texts", "town"],
  [table, "filter", () => true],
  [table, "withColumn", "area", sizes, "number"],
  [table, "withColumn", "twice", ({ rooms }) => 2 * rooms],
  [shares, "row", 0],
  [shares, "column", 0],
  [shares, "forClass", "yes"],
  [shares, "toArray"],
  [tree.tree, "categoriesLeft", 0],
  [binner.clone(), "fit", sizes, y, weighted],
  [binner, "transform", sizes, options("output")],
  [selector.clone(), "fit", X, y, { ...options("groups sampleWeight"), validation: { X, y } }],
  [forestPredictor, "predict", X],
  [forestPredictor, "predictProba", X],
  [intervalPredictor, "predictInterval", X, options("coverage")],
];

export const isOptions = (value) => value?.constructor === Object;

/** A call, and its async twin if `owner` has one. The twin takes the same arguments, with more options. */
function withTwin(title, owner, name, given, subject?) {
  const call = { title: `${title}${name}`, owner, name, given, subject };
  if (!(`${name}Async` in owner)) return [call];
  const [rest, last] = isOptions(given.at(-1)) ? [given.slice(0, -1), given.at(-1)] : [given, {}];
  const twin = { title: `${call.title}Async`, name: `${name}Async`, twin: call };
  return [call, { ...call, ...twin, given: [...rest, { ...last, ...options(ASYNC) }] }];
}

export const CALLS = [
  ...Object.entries(FUNCTION_ARGUMENTS).flatMap(([name, given]) => withTwin("", EXPORTS, name, given)),
  ...SUBJECTS.flatMap((subject) => {
    const [model, data] = [MODELS[subject.title], subject.data()];
    return Object.entries(METHOD_ARGUMENTS).flatMap(([name, argumentsFor]) => {
      if (!(name in model)) return [];
      const owner = name.startsWith("fit") ? model.clone() : model;
      return withTwin(`${subject.title}: `, owner, name, argumentsFor(data, model), subject);
    });
  }),
  ...OTHER_METHODS.flatMap(([owner, name, ...given], position) =>
    withTwin(`${owner.kind ?? owner.name ?? owner.constructor.name} ${position}: `, owner, name, given),
  ),
];

/** Makes a call, and runs a generator that it gives to the end. */
export function perform({ owner, name, given }, args = given) {
  const result = owner[name](...args);
  return typeof result?.next === "function" ? [...result] : result;
}
