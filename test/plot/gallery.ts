// Plots of ordinary and of awkward data. This file runs in Node and in a browser.

import {
  AdaBoostClassifier,
  calibrationCurve,
  confusionMatrix,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  FeatureSelector,
  HistGradientBoostingClassifier,
  impurityCurve,
  LinearRegression,
  LogisticRegression,
  partialDependence,
  permutationImportance,
  precisionRecallCurve,
  RandomForestClassifier,
  rocCurve,
  shapValues,
  Table,
  TreeBinner,
  trainTestSplit,
} from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { fromOnnx, toOnnx } from "coppice/onnx";
import {
  plotBins,
  plotCalibration,
  plotCoefficients,
  plotConfusion,
  plotImportances,
  plotImpurityCurve,
  plotPartialDependence,
  plotPrecisionRecall,
  plotPredictions,
  plotRoc,
  plotSelectionCurve,
  plotShap,
  plotTree,
} from "coppice/plot";
import { asRows, seeded, times } from "../support/random.js";

/** Makes a value on first use, so that a test pays only for the plots that it draws. */
function lazy(make) {
  let value: unknown;
  return () => {
    value ??= make();
    return value;
  };
}

const FATES = { classNames: ["Died", "Survived"] };
const smallRanker = () => new RandomForestClassifier({ nEstimators: 15 });

export const titanic = lazy(() => {
  const { X: all, y } = loadTitanic();
  const X = all.drop("PassengerId", "Name", "Ticket", "Cabin");
  const split = trainTestSplit(X, y, { stratify: true });
  const tree = new DecisionTreeClassifier({ maxDepth: 3 }).fit(X, y);
  const forest = new RandomForestClassifier({ nEstimators: 20, maxDepth: 6 }).fit(split.XTrain, split.yTrain);
  return { all, X, y, ...split, tree, forest };
});

export const cancer = lazy(() => {
  const { X, y } = loadBreastCancer();
  return { X, y, selector: new FeatureSelector({ ranker: smallRanker(), cv: 3 }).fit(X, y) };
});

/** Every plot that shows names, on a table whose columns, categories and classes are all named by `name(i)`. */
export function plotsNamedBy(name) {
  const fitted = lazy(() => {
    const random = seeded(1);
    const [a, b, codes] = [
      times(300, random.next),
      times(300, random.next),
      times(300, () => random.below(6)),
    ];
    const X = Table.from({ [name(0)]: a, [name(1)]: b, [name(2)]: codes.map(name) });
    const y = a.map((value, row) =>
      name(Number(value + b[row] / 2 + (codes[row] % 2) + random.next() / 3 > 1.4)),
    );
    const tree = new DecisionTreeClassifier({ maxDepth: 2 }).fit(X, y);
    return { X, y, a, b, tree, selector: new FeatureSelector({ ranker: smallRanker(), cv: 2 }).fit(X, y) };
  });
  const titles = { title: name(3), subtitle: name(4) };
  const labels = { xLabel: name(5), yLabel: name(6) };
  const plots = {
    tree: ({ tree }, { theme }) => plotTree(tree, { theme, ...titles }),
    importances: ({ tree }, options) => plotImportances(tree, options),
    coefficients: ({ X, y }, options) => plotCoefficients(new LogisticRegression().fit(X, y), options),
    selection: ({ selector }, options) => plotSelectionCurve(selector, options),
    ranges: ({ X, y }, options) => plotBins(new TreeBinner().fit(X.select(0), y), options),
    groups: ({ X, y }, options) => plotBins(new TreeBinner({ nBins: 3 }).fit(X.select(2), y), options),
    roc: ({ y, a, b }, options) => plotRoc({ [name(0)]: rocCurve(y, a), [name(1)]: rocCurve(y, b) }, options),
    calibration: ({ y, a, b }, options) =>
      plotCalibration(
        {
          [name(0)]: calibrationCurve(y, a, { posLabel: y[0] }),
          [name(1)]: calibrationCurve(y, b, { posLabel: y[0] }),
        },
        { ...options, ...labels },
      ),
    precision: ({ y, a }, options) =>
      plotPrecisionRecall({ [name(0)]: precisionRecallCurve(y, a, { posLabel: y[0] }) }, options),
    confusion: ({ tree, X, y }, options) =>
      plotConfusion(confusionMatrix(y, tree.predict(X)), { ...options, ...labels }),
    dependence: ({ tree, X }, options) => plotPartialDependence(partialDependence(tree, X, 2), options),
    "dependence on a pair": ({ tree, X }, options) =>
      plotPartialDependence(partialDependence(tree, X, [2, 0], { gridResolution: 6 }), options),
    predictions: ({ a, b }, options) =>
      plotPredictions(a, { [name(0)]: a, [name(1)]: b }, { ...options, ...labels }),
    impurity: ({ a, y }, options) =>
      plotImpurityCurve(impurityCurve(a, y), { ...options, ...titles, ...labels }),
    swarms: ({ tree, X }, options) => plotShap(shapValues(tree, X), options),
    waterfall: ({ tree, X }, options) => plotShap(shapValues(tree, X), { ...options, row: 0 }),
  };
  return Object.fromEntries(
    Object.entries(plots).map(([kind, plot]) => [kind, (options = {}) => plot(fitted(), options)]),
  );
}

export const letters = lazy(() => {
  const random = seeded(2);
  const codes = times(1300, (row) => row % 26);
  const X = codes.map((k) =>
    [k % 3, Math.floor(k / 3) % 3, Math.floor(k / 9)].map((v) => v + 1.4 * random.next()),
  );
  const y = codes.map((k) => String.fromCharCode(65 + k));
  return { X, y, tree: new DecisionTreeClassifier().fit(X, y), linear: new LogisticRegression().fit(X, y) };
});

/** A noisy curve, which a tree follows with one leaf per row. */
export const curved = lazy(() => {
  const random = seeded(3);
  const X = { size: times(7000, random.next), age: times(7000, random.next) };
  const y = X.size.map((size, row) => 200_000 * size * size + 40_000 * X.age[row] + 30_000 * random.next());
  return { X, y, tree: new DecisionTreeRegressor().fit(X, y) };
});

const wide = lazy(() => {
  const random = seeded(4);
  const X = times(120, () => times(120, random.next));
  const y = X.map((row) => Number(row[0] + row[1] + row[2] + random.next() / 2 > 1.75));
  return new FeatureSelector({ ranker: smallRanker(), cv: 2, maxSteps: 14 }).fit(X, y);
});

function binsOf(column, options, binning = {}) {
  const { all, y } = titanic();
  return plotBins(new TreeBinner(binning).fit(all.select(column), y), {
    ...options,
    classNames: ["victims", "survivors"],
  });
}

function dependenceOn(features, options, settings = {}) {
  return plotPartialDependence(
    partialDependence(titanic().forest, titanic().XTest, features, settings),
    options,
  );
}

function prefixed(prefix, plots) {
  return Object.fromEntries(Object.entries(plots).map(([kind, plot]) => [`${prefix} ${kind}`, plot]));
}

/** Each takes `{ theme, width }`. A tree has no width to set. */
export const GALLERY = {
  tree: ({ theme }) => plotTree(titanic().tree, { theme, ...FATES }),
  "tree to the right, with a path": ({ theme }) =>
    plotTree(titanic().tree, { theme, ...FATES, direction: "right", highlight: titanic().X.take([1]) }),
  "tree of a forest, folded beside a path": ({ theme }) =>
    plotTree(titanic().forest, { theme, tree: 3, maxDepth: 2, highlight: titanic().X.take([2]) }),
  "tree of one leaf": ({ theme }) =>
    plotTree(new DecisionTreeClassifier().fit([[1], [2]], ["a", "a"]), { theme }),
  "tree as a list": ({ theme }) =>
    plotTree(titanic().tree, { theme, ...FATES, direction: "list", highlight: titanic().X.take([1]) }),
  "tree of 26 classes": ({ theme }) => plotTree(letters().tree, { theme }),
  "tree of 7,000 leaves": ({ theme }) => plotTree(curved().tree, { theme }),
  "tree of boosting": ({ theme }) => {
    const model = new HistGradientBoostingClassifier({ maxIter: 5, maxLeafNodes: 6 }).fit(
      titanic().X,
      titanic().y,
    );
    return plotTree(model, { theme, ...FATES, tree: 2 });
  },
  "tree of AdaBoost": ({ theme }) =>
    plotTree(new AdaBoostClassifier({ nEstimators: 5 }).fit(titanic().X, titanic().y), {
      theme,
      ...FATES,
      tree: 1,
    }),
  "tree from ONNX": ({ theme }) => {
    const tree = new DecisionTreeClassifier({ maxLeafNodes: 7 }).fit(letters().X, letters().y);
    return plotTree(fromOnnx(toOnnx(tree)), { theme, maxDepth: 2, highlight: letters().X[0] });
  },
  "impurity importances": (options) => plotImportances(titanic().forest, options),
  "permutation importances": (options) =>
    plotImportances(permutationImportance(titanic().forest, titanic().XTest, titanic().yTest), options),
  "importances of a selector": (options) => plotImportances(cancer().selector, options),
  "importances of one leaf": (options) =>
    plotImportances(new DecisionTreeRegressor().fit([[1], [2]], [3, 3]), options),
  "selection curve": (options) => plotSelectionCurve(cancer().selector, options),
  "selection curve of 120 columns": (options) => plotSelectionCurve(wide(), options),
  "selection curve of one column": (options) =>
    plotSelectionCurve(
      new FeatureSelector({ ranker: smallRanker() }).fit(titanic().X.select("Fare"), titanic().y),
      options,
    ),
  coefficients: (options) =>
    plotCoefficients(new LogisticRegression().fit(titanic().X.drop("Age", "Embarked"), titanic().y), {
      ...options,
      ...FATES,
    }),
  "coefficients of 26 classes": (options) => plotCoefficients(letters().linear, options),
  "coefficients of a line": (options) =>
    plotCoefficients(new LinearRegression().fit(curved().X, curved().y), options),
  "bins with missing values": (options) => binsOf("Age", options, { nBins: 4, minBinShare: 0.05 }),
  "bins that crowd": (options) => binsOf("Fare", options, { nBins: 20, minBinShare: 0, monotonic: null }),
  "bins with special values": (options) =>
    binsOf("Age", options, { specialValues: { "a round age": [20, 30], infant: [1] } }),
  "bins of many categories": (options) => binsOf("SibSp", options, { categorical: true, nBins: 3 }),
  "bins of rare categories": (options) => binsOf("Cabin", options),
  "bins of text": (options) => binsOf("Embarked", options),
  "bins of dates": (options) => {
    const sold = curved().X.size.map((size) => new Date(Date.UTC(2021, 0, 1 + Math.floor(900 * size))));
    return plotBins(new TreeBinner().fit({ sold }, curved().y), options);
  },
  "bins of a constant": (options) => plotBins(new TreeBinner().fit([4, 4, 4], [1, 2, 6]), options),
  predictions: (options) => {
    const { X, y } = curved();
    const models = {
      Line: new LinearRegression(),
      "Tree of depth 3": new DecisionTreeRegressor({ maxDepth: 3 }),
      "Tree of depth 7": new DecisionTreeRegressor({ maxDepth: 7 }),
    };
    const predicted = Object.entries(models).map(([name, model]) => [name, model.fit(X, y).predict(X)]);
    return plotPredictions(y, Object.fromEntries(predicted), options);
  },
  "predictions of tiny numbers": (options) =>
    plotPredictions([1e-9, 2e-9, 5e-9], [1.5e-9, 2e-9, 4e-9], options),
  roc: (options) => {
    const { forest, XTest, yTest } = titanic();
    const curves = {
      Forest: rocCurve(yTest, forest.predictProba(XTest)),
      "Fare alone": rocCurve(yTest, XTest.numbers("Fare")),
    };
    return plotRoc(curves, options);
  },
  "roc of 26 classes": (options) => {
    const { X, y, linear } = letters();
    const scores = linear.predictProba(X);
    return plotRoc(
      Object.fromEntries(linear.classes.map((posLabel) => [posLabel, rocCurve(y, scores, { posLabel })])),
      options,
    );
  },
  calibration: (options) => {
    const { forest, tree, XTest, yTest } = titanic();
    const curveOf = (model) => calibrationCurve(yTest, model.predictProba(XTest), { nBins: 8 });
    return plotCalibration({ Forest: curveOf(forest), Tree: curveOf(tree) }, options);
  },
  "calibration of a rare class": (options) => {
    const random = seeded(5);
    const chances = times(5000, () => 0.06 * random.next() ** 2);
    const y = chances.map((chance) => random.next() < chance);
    return plotCalibration(calibrationCurve(y, chances, { strategy: "quantile" }), options);
  },
  "precision and recall": (options) => {
    const { forest, XTest, yTest } = titanic();
    const curves = {
      Forest: precisionRecallCurve(yTest, forest.predictProba(XTest)),
      "Class alone": precisionRecallCurve(
        yTest,
        XTest.numbers("Pclass").map((rank) => -rank),
      ),
    };
    return plotPrecisionRecall(curves, options);
  },
  confusion: (options) =>
    plotConfusion(confusionMatrix(titanic().yTest, titanic().forest.predict(titanic().XTest)), {
      ...options,
      ...FATES,
    }),
  "confusion of 26 classes": (options) =>
    plotConfusion(confusionMatrix(letters().y, letters().linear.predict(letters().X)), options),
  "confusion of one class, as shares": (options) =>
    plotConfusion(confusionMatrix(["a"], ["a"], { normalize: "true" }), options),
  "dependence on a number": (options) => dependenceOn("Age", options, { kind: "both" }),
  "dependence on text": (options) => dependenceOn("Embarked", options, { kind: "both" }),
  "dependence on a constant": (options) => dependenceOn("Age", options, { customValues: { Age: [30] } }),
  "dependence on two numbers": (options) => dependenceOn(["Age", "Fare"], options, { gridResolution: 40 }),
  "dependence on a number and text": (options) => dependenceOn(["Pclass", "Sex"], options),
  "dependence on a date": (options) => {
    const X = { sold: times(200, (day) => new Date(Date.UTC(2021, 0, 4 * day))) };
    const tree = new DecisionTreeRegressor({ maxDepth: 3 }).fit(X, times(200, Math.sqrt));
    return plotPartialDependence(partialDependence(tree, X, "sold"), options);
  },
  "impurity curve": (options) =>
    plotImpurityCurve(impurityCurve(titanic().X.column("Fare"), titanic().y), { ...options, xLabel: "Fare" }),
  "impurity curve of timestamps": (options) =>
    plotImpurityCurve(
      impurityCurve(
        times(9, (i) => 1.7e12 + i),
        [1, 2, 1, 2, 7, 8, 9, 7, 8],
      ),
      options,
    ),
  "impurity curve of a constant": (options) => plotImpurityCurve(impurityCurve([1, 1], [0, 1]), options),
  "shap of many rows": (options) => plotShap(shapValues(titanic().forest, titanic().X), options),
  "shap of one row": (options) =>
    plotShap(shapValues(titanic().forest, titanic().X.take([1])), { ...options, top: 5 }),
  "shap of one leaf": (options) => {
    const X = asRows([1, 2, 3]);
    return plotShap(shapValues(new DecisionTreeRegressor().fit(X, [3, 3, 3]), X), options);
  },
  ...prefixed(
    "long",
    plotsNamedBy(
      (i) => `Average number of WEEKLY visits to the customer_support_portal in the year before renewal ${i}`,
    ),
  ),
  ...prefixed(
    "foreign",
    plotsNamedBy((i) => `Größe Ширина щита 患者の年齢と体重 Ωμέγα 🌳 ${i}`),
  ),
};
