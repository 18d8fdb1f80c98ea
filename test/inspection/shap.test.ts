import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  ExtraTreesRegressor,
  RandomForestClassifier,
  StandardScaler,
  shapValues,
} from "coppice";
import { expect, test } from "vitest";
import fixture from "../fixtures/shap/expected.json";
import { expectClose, expectError } from "../support/expect";
import { rowsByNode } from "../support/oracle";
import { asRows, times } from "../support/random";
import { randomTable } from "../support/tables";

const totals = ({ values, baseValue }) =>
  values.toArray().map((row) => row.reduce((sum, value) => sum + value, baseValue));

test("values equal the shap package's, by weights and by background", () => {
  const { X, y, labels, sampleWeight } = fixture;
  const regressor = new DecisionTreeRegressor({ minSamplesLeaf: 6 }).fit(X, y, { sampleWeight });
  const classifier = new DecisionTreeClassifier({ maxDepth: 3, minSamplesLeaf: 12 }).fit(X, labels, {
    sampleWeight,
  });
  const background = X.slice(5, 15);
  // With a background, the shap package works in float32.
  for (const [model, options, expected, tolerance] of [
    [regressor, {}, fixture.regressor, 1e-12],
    [classifier, { class: 1 }, fixture.classifier, 1e-12],
    [regressor, { background }, fixture.regressorWithBackground, 1e-6],
    [classifier, { class: 1, background }, fixture.classifierWithBackground, 1e-6],
  ]) {
    const { values, baseValue } = shapValues(model, X.slice(0, 5), options);
    expectClose([baseValue, ...values.data], [expected.baseValue, ...expected.values.flat()], tolerance);
  }
});

/** Shapley values by their definition. `worth` takes the known columns as a bit mask. */
function shapley(width, worth) {
  const factorial = (n) => (n <= 1 ? 1 : n * factorial(n - 1));
  return times(width, (j) =>
    times(2 ** width)
      .filter((mask) => !((mask >> j) & 1))
      .reduce((sum, mask) => {
        const size = times(width).filter((k) => (mask >> k) & 1).length;
        return (
          sum +
          ((factorial(size) * factorial(width - size - 1)) / factorial(width)) *
            (worth(mask | (1 << j)) - worth(mask))
        );
      }, 0),
  );
}

test("values equal the sum over all subsets, with text and missing values", () => {
  const { X, y, w, rows } = randomTable(1, {
    rowCount: 120,
    columns: ["text", "withMissing", "few", "continuous", "binary"],
    weights: "spread",
  });
  const model = new DecisionTreeRegressor().fit(X, y, { sampleWeight: w });
  const { tree } = model;
  const background = X.slice(50, 54);
  for (const row of rows.slice(0, 4)) {
    const goesLeft = (node) => {
      const stump = {
        ...tree,
        nodeCount: 1,
        childrenLeft: [1],
        childrenRight: [2],
        categoriesLeft: () => tree.categoriesLeft(node),
      };
      for (const name of ["feature", "threshold", "missingGoToLeft"]) stump[name] = [tree[name][node]];
      return rowsByNode(stump, [row])[1].length === 1;
    };
    const expected = (mask, node = 0) => {
      const children = [tree.childrenLeft[node], tree.childrenRight[node]];
      if (children[0] < 0) return tree.value.data[node];
      if ((mask >> tree.feature[node]) & 1) return expected(mask, children[goesLeft(node) ? 0 : 1]);
      const weights = tree.weightedNNodeSamples;
      return children.reduce(
        (sum, child) => sum + (weights[child] / weights[node]) * expected(mask, child),
        0,
      );
    };
    expectClose(shapValues(model, [row.x]).values.data, shapley(5, expected));
    const mixed = (mask) =>
      background.map((other) => row.x.map((cell, j) => ((mask >> j) & 1 ? cell : other[j])));
    const mean = (mask) => model.predict(mixed(mask)).reduce((sum, value) => sum + value / 4, 0);
    expectClose(shapValues(model, [row.x], { background }).values.data, shapley(5, mean));
  }
});

test.each([1, 2, 4])("a forest's values sum to its probability of each of %i classes", (classCount) => {
  const { X, y } = randomTable(2, {
    rowCount: 150,
    columns: ["text", "withMissing", "sparse", "ties"],
    classCount,
  });
  const forest = new RandomForestClassifier({ nEstimators: 8, minSamplesLeaf: 2 }).fit(X, y);
  for (const label of forest.classes) {
    for (const background of [null, X.slice(0, 3)]) {
      expectClose(
        totals(shapValues(forest, X, { class: label, background })),
        forest.predictProba(X).forClass(label),
      );
    }
  }
});

test("values sum to the prediction on paths of many columns, and on very deep ones", () => {
  const wide = randomTable(3, { rowCount: 200, columns: times(60, () => "sparse") });
  const forest = new ExtraTreesRegressor({ nEstimators: 2 }).fit(wide.X, wide.y);
  expectClose(totals(shapValues(forest, wide.X)), forest.predict(wide.X));
  const deep = new DecisionTreeRegressor().fit(
    asRows(times(3000)),
    times(3000, (i) => i % 2),
  );
  expectClose(totals(shapValues(deep, [[2998], [2999]])), [0, 1]);
});

test("what cannot be explained is named", () => {
  const X = asRows([1, 2, 3]);
  expectError(
    () => shapValues(new DecisionTreeClassifier().fit(X, [..."abc"]), X),
    "INVALID_OPTION",
    "class",
    '"a"',
  );
  expectError(() => shapValues(new StandardScaler().fit(X), X), "INVALID_INPUT", "tree model");
  expectError(() => shapValues(new DecisionTreeRegressor(), X), "NOT_FITTED");
  expect(shapValues(new DecisionTreeRegressor().fit(X, [5, 5, 5]), X)).toMatchObject({ baseValue: 5 });
});
