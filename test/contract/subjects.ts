// Every exported component, with a small configuration and one way to fit and apply them all.

import * as coppice from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { seeded, times } from "../support/random";

const EXPORTS = { ...coppice };

const CLASSES = { two: ["no", "yes"], three: ["low", "mid", "top"] };

/** Records with every type of column, or with `isNumeric` plain numbers, and a target of the given sort. */
export function sample(target, { seed = 1, rowCount = 60, isNumeric = false } = {}) {
  const random = seeded(seed);
  const X = times(rowCount, (row) => {
    const numbers = { size: Math.round(6400 * random.next()) / 64, rooms: 1 + random.below(5) };
    if (isNumeric) return { ...numbers, floor: random.below(30) };
    return {
      size: row % 9 === 4 ? null : numbers.size,
      rooms: numbers.rooms,
      town: row % 11 === 7 ? null : random.pick(["Bern", "Köln", "Oslo", "東京"]),
      lift: random.next() < 0.5,
      built: new Date(Date.UTC(1990, 0, 1 + random.below(9000))),
    };
  });
  const values = X.map(
    ({ size, rooms, town }) =>
      Math.round(40 + (size ?? 50) + 8 * rooms + 25 * (town === "Oslo") + 12 * random.normal()) / 4,
  );
  if (target === "numbers") return { X, y: values };
  const sorted = values.toSorted((a, b) => a - b);
  const classOf = (value) => Math.floor((sorted.indexOf(value) / rowCount) ** 2 * CLASSES[target].length);
  return { X, y: values.map((value) => CLASSES[target][classOf(value)]) };
}

const train = (model, X, y, options?) => model.fit(X, y, options);
const classifier = (target) => ({ target, train, apply: (model, X) => model.predictProba(X) });
const regressor = { target: "numbers", train, apply: (model, X) => model.predict(X) };
const transformer = { target: "two", train, apply: (model, X) => model.transform(X) };
const stateless = { target: "three", train: (model) => model, isStateless: true };
const sampler = { ...stateless, apply: (model, X, y) => model.fitResample(X, y) };
const folds = { ...stateless, apply: (model, X, y) => model.split(X, y) };
const groupFolds = {
  ...stateless,
  apply: (model, X, y) =>
    model.split(
      X,
      y,
      times(X?.length ?? 60, (row) => row % 7),
    ),
};
const imported = (original) => (_, X, y, options?) => fromOnnx(toOnnx(original.clone().fit(X, y, options)));

const forest = { nEstimators: 3, maxDepth: 3 };
const boosting = { maxIter: 3, maxLeafNodes: 4, minSamplesLeaf: 1 };
const stump = new coppice.DecisionTreeClassifier({ maxDepth: 2 });

/** By title: the kind, and after a space what sets a second case of that kind apart. */
const CASES = {
  DecisionTreeClassifier: { ...classifier("three"), options: { maxDepth: 4 } },
  "DecisionTreeClassifier two": { ...classifier("two"), options: { criterion: "entropy", maxLeafNodes: 6 } },
  DecisionTreeRegressor: { ...regressor, options: { maxDepth: 3 } },
  RandomForestClassifier: { ...classifier("two"), options: { ...forest, oobScore: true } },
  RandomForestRegressor: { ...regressor, options: forest },
  ExtraTreesClassifier: { ...classifier("three"), options: forest },
  ExtraTreesRegressor: { ...regressor, options: forest },
  HistGradientBoostingClassifier: { ...classifier("three"), options: boosting },
  "HistGradientBoostingClassifier two": {
    ...classifier("two"),
    options: { ...boosting, earlyStopping: true },
  },
  HistGradientBoostingRegressor: { ...regressor, options: boosting },
  "HistGradientBoostingRegressor poisson": { ...regressor, options: { ...boosting, loss: "poisson" } },
  AutoBoostClassifier: classifier("two"),
  AutoBoostRegressor: regressor,
  AdaBoostClassifier: { ...classifier("three"), options: { nEstimators: 3, estimator: stump } },
  "AdaBoostClassifier two": { ...classifier("two"), options: { nEstimators: 3 } },
  ImportedClassifier: { ...classifier("three"), train: imported(new coppice.ExtraTreesClassifier(forest)) },
  "ImportedClassifier two": {
    ...classifier("two"),
    train: imported(new coppice.HistGradientBoostingClassifier(boosting)),
  },
  ImportedRegressor: { ...regressor, train: imported(new coppice.DecisionTreeRegressor({ maxDepth: 3 })) },
  LinearRegression: { ...regressor, options: { missing: "impute" } },
  LogisticRegression: { ...classifier("three"), options: { missing: "impute", standardize: true } },
  "LogisticRegression two": { ...classifier("two"), options: { missing: "impute" } },
  SegmentedClassifier: { ...classifier("two"), options: { by: 1, nBins: 2, cv: 2 } },
  SegmentedRegressor: { ...regressor, options: { by: 1, nBins: 2, minBinShare: 0.3, cv: null } },
  Scorecard: {
    ...classifier("two"),
    options: { nBins: 3, cv: 2, wholePoints: true, specialValues: [1] },
  },
  "Scorecard plain": { ...classifier("two"), options: { nBins: 3, cv: null, posLabel: "no" } },
  FeatureSelector: {
    ...classifier("two"),
    options: { ranker: new coppice.RandomForestClassifier(forest), cv: 2, nFeatures: 2 },
  },
  "FeatureSelector sampled": {
    ...classifier("two"),
    options: { ranker: stump, importance: "impurity", sampler: new coppice.SMOTE({ kNeighbors: 2 }), cv: 2 },
  },
  GridSearchCV: {
    ...classifier("three"),
    options: { estimator: stump, paramGrid: { maxDepth: [1, 3] }, cv: new coppice.KFold({ nSplits: 2 }) },
  },
  RandomizedSearchCV: {
    ...classifier("two"),
    options: { estimator: stump, paramDistributions: { maxDepth: { integer: [1, 4] } }, nIter: 2, cv: 2 },
  },
  CalibratedClassifierCV: { ...classifier("three"), options: { estimator: stump, cv: 2 } },
  "CalibratedClassifierCV isotonic": {
    ...classifier("two"),
    options: { estimator: new coppice.LogisticRegression({ missing: "impute" }), method: "isotonic", cv: 2 },
  },
  TunedThresholdClassifierCV: {
    ...classifier("two"),
    apply: (model, X) => model.predict(X),
    options: { estimator: stump, costs: { falsePositive: 1, falseNegative: 4 }, posLabel: "yes", cv: 2 },
  },
  ConformalRegressor: {
    ...regressor,
    apply: (model, X) => {
      const { lower, upper } = model.predictInterval(X, { coverage: 0.8 });
      return Array.from(lower, (end, row) => [end, upper[row]]);
    },
    options: { estimator: new coppice.DecisionTreeRegressor({ maxDepth: 2 }), cv: 4 },
  },
  Pipeline: {
    ...regressor,
    options: {
      fill: new coppice.SimpleImputer(),
      skipped: null,
      scale: new coppice.StandardScaler(),
      line: new coppice.LinearRegression(),
    },
  },
  SimpleImputer: { ...transformer, options: { strategy: "median", addIndicator: true } },
  StandardScaler: transformer,
  DateFeatures: transformer,
  TreeDiscretizer: { ...transformer, target: "three", options: { nBins: 3, columns: [0, 2] } },
  "TreeDiscretizer woe": { ...transformer, options: { nBins: 3, output: "woe" } },
  TreeBinner: { ...transformer, target: "numbers", columns: ["size"], options: { nBins: 3 } },
  LabelEncoder: {
    target: "three",
    train: (model, _, y) => model.fit(y),
    apply: (model, _, y) => model.transform(y),
  },
  SMOTE: { ...sampler, options: { kNeighbors: 2 } },
  BorderlineSMOTE: { ...sampler, options: { kNeighbors: 2, mNeighbors: 4 } },
  ADASYN: { ...sampler, options: { nNeighbors: 2 } },
  KFold: { ...folds, options: { nSplits: 2 } },
  StratifiedKFold: { ...folds, options: { nSplits: 2 } },
  TimeSeriesSplit: { ...folds, options: { nSplits: 2 } },
  GroupKFold: { ...groupFolds, options: { nSplits: 2 } },
  StratifiedGroupKFold: { ...groupFolds, options: { nSplits: 2 } },
};

export const SUBJECTS = Object.entries(CASES).map(([title, { target, columns, ...rest }]) => {
  const [kind] = title.split(" ");
  const make = (changes = {}) => new EXPORTS[kind]({ ...rest.options, ...changes });
  const data = (settings?) => {
    const { X, y } = sample(target, settings);
    return {
      X: columns ? X.map((row) => Object.fromEntries(columns.map((name) => [name, row[name]]))) : X,
      y,
    };
  };
  const fitted = ({ X, y } = data()) => rest.train(make(), X, y);
  return { ...rest, title, kind, target, make, data, fitted };
});

export const KINDS = [...new Set(SUBJECTS.map(({ kind }) => kind))].sort();

export function subject(title) {
  return SUBJECTS.find((each) => each.title === title);
}
