import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  loadModel,
  RandomForestClassifier,
  RandomForestRegressor,
  saveModel,
} from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { asRows, times } from "../support/random";
import { randomTable } from "../support/tables";

const classify = (x, y, options?, sampleWeight?) =>
  new DecisionTreeClassifier(options).fit(asRows(x), y, { sampleWeight });

describe("numbers", () => {
  test.each([
    ["timestamps", [0, 1000, 2000, 3000].map((t) => 1700000000000 + t), 1700000001500],
    ["ids past float32", [16777216, 16777217], 16777216.5],
    ["tiny values", [1e-9, 2e-9, 3e-9, 4e-9], 2e-9 / 2 + 3e-9 / 2],
    ["adjacent doubles", [1.0000000000000002, 1.0000000000000004], 1.0000000000000002],
    ["values whose sum overflows", [1e308, 1.7e308], 1.35e308],
    ["the smallest doubles", [5e-324, 1e-323], 5e-324],
  ])("%s are told apart", (_, x, threshold) => {
    const y = x.map((_, i) => Number(i >= x.length / 2));
    const model = classify(x, y);
    expect(model.predict(asRows(x))).toEqual(y);
    expect([model.tree.nodeCount, model.tree.threshold[0]]).toEqual([3, threshold]);
  });

  test("a value on the threshold goes left", () => {
    expect(classify([1, 3], [0, 1]).predict([[2], [2.0000000001]])).toEqual([0, 1]);
  });

  test("zero and minus zero are one value", () => {
    expect(classify([0, -0, 0, -0], [0, 1, 0, 1]).getNLeaves()).toBe(1);
  });

  test.each([1e9, 1e12])("targets near %d keep their variance", (offset) => {
    const X = asRows([1, 2, 3, 4, 5, 6]);
    const y = [0, 0, 0, 0, 1, 1].map((value) => offset + value);
    const model = new DecisionTreeRegressor({ maxDepth: 1 }).fit(X, y);
    expect(model.tree.threshold[0]).toBe(4.5);
    expect([...model.predict(X)]).toEqual(y);
    expectClose(model.tree.impurity, [2 / 9, 0, 0], 1e-14);
  });

  test.each([3, 1e-7, 1e-200, 7e90])("scaling y or the weights by %d changes no split", (factor) => {
    const { X, y } = randomTable(1, { rowCount: 400, columns: ["ties", "continuous", "few", "withMissing"] });
    const splits = (targets, sampleWeight?) => {
      const { feature, threshold } = new DecisionTreeRegressor().fit(X, targets, { sampleWeight }).tree;
      return [feature, threshold];
    };
    expect(splits(y.map((value) => value * factor))).toEqual(splits(y));
    expect(splits(y, Array(400).fill(Math.min(factor, 7e40)))).toEqual(splits(y));
  });

  test("rows far lighter than the rest are still fitted exactly", () => {
    for (const classCount of [2, 4]) {
      const { X, y } = randomTable(2, { rowCount: 200, columns: ["continuous", "continuous"], classCount });
      const sampleWeight = y.map((_, row) => 10 ** (-40 * (row % 5)));
      expect(new DecisionTreeClassifier().fit(X, y, { sampleWeight }).predict(X)).toEqual(y);
    }
  });

  test("an infinite cell is named, in fit and in predict", () => {
    expectError(() => classify([1, Infinity], [0, 1]), "INVALID_CELL", '"x0"', "row 1");
    expectError(() => classify([1, 2], [0, 1]).predict([[1], [1], [-Infinity]]), "INVALID_CELL", "row 2");
  });
});

describe("shapes of data and labels", () => {
  test("a split that gains nothing is still made", () => {
    const xor = [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ];
    expect(new DecisionTreeClassifier().fit(xor, [0, 1, 1, 0]).predict(xor)).toEqual([0, 1, 1, 0]);
    const identity = times(4, (i) => times(4, (j) => Number(i === j)));
    expect(new DecisionTreeClassifier().fit(identity, [0, 1, 2, 3]).predict(identity)).toEqual([0, 1, 2, 3]);
  });

  test("a constant column gives one leaf and importance 0", () => {
    const model = classify([5, 5, 5, 5], [0, 1, 1, 1]);
    expect([model.getNLeaves(), model.getDepth()]).toEqual([1, 0]);
    expect(model.predictProba([[5]]).toArray()).toEqual([[0.25, 0.75]]);
    expect([...model.featureImportances]).toEqual([0]);
  });

  test("constant columns do not end the search", () => {
    const X = [1, 2, 3, 4].map((value) => [7, 7, 7, value]);
    for (const randomState of times(20)) {
      const model = new DecisionTreeClassifier({ maxFeatures: { count: 1 }, randomState }).fit(
        X,
        [0, 0, 1, 1],
      );
      expect([...model.featureImportances]).toEqual([0, 0, 0, 1]);
    }
  });

  test("one class is predicted with probability 1", () => {
    const forest = new RandomForestClassifier({ oobScore: true }).fit(asRows([1, 2, 3]), ["a", "a", "a"]);
    expect(forest.predict([[9]])).toEqual(["a"]);
    expect(forest.predictProba([[9]]).toArray()).toEqual([[1]]);
    expect([forest.oobScore, ...forest.estimators[0].tree.value.data]).toEqual([1, 1]);
  });

  test("labels keep their type and sort by it", () => {
    for (const [y, classes] of [
      [
        [10, 2, -1],
        [-1, 2, 10],
      ],
      [
        ["10", "2", "02"],
        ["02", "10", "2"],
      ],
      [
        [10n, 2n, -1n],
        [-1n, 2n, 10n],
      ],
      [
        [true, false, true],
        [false, true],
      ],
    ]) {
      const model = classify([1, 2, 3], y);
      expect(model.classes).toEqual(classes);
      expect(model.predict(asRows([1, 2, 3]))).toEqual(y);
    }
  });

  test("a class that some samples lack keeps its column", () => {
    const X = asRows(times(7));
    const probabilities = new RandomForestClassifier({ nEstimators: 20 })
      .fit(X, [..."aaabccc"])
      .predictProba(X);
    expect(probabilities.shape).toEqual([7, 3]);
    for (const row of probabilities.toArray()) expectClose(row[0] + row[1] + row[2], 1);
    expect(probabilities.forClass("b")[3]).toBeLessThan(1);
  });

  test("a forest on two rows predicts between them", () => {
    const X = [
      [1, 5],
      [2, 6],
    ];
    for (const randomState of times(5)) {
      const [low, high] = new RandomForestRegressor({ nEstimators: 50, randomState })
        .fit(X, [10, 20])
        .predict(X);
      expect(10 <= low && low < high && high <= 20).toBe(true);
    }
  });

  test("a tree 11,999 deep fits, predicts, explains, prunes and saves", () => {
    const x = times(12_000);
    const y = x.map((value) => value % 2);
    const model = classify(x, y);
    expect(model.getDepth()).toBe(11_999);
    expect([...model.featureImportances]).toEqual([1]);
    expect(model.decisionPath([[11_999]])[0].nodes).toHaveLength(12_000);
    expect(loadModel(saveModel(model)).score(asRows(x), y)).toBe(1);
    expect(classify(x, y, { ccpAlpha: 0.01 }).getNLeaves()).toBe(1);
  });

  test("no rows to predict give empty results", () => {
    const model = classify([1, 2], [0, 1]);
    expect([model.predict([]), model.predictProba([]).shape]).toEqual([[], [0, 2]]);
  });
});

describe("missing values and weights", () => {
  test("with none seen in training, a missing value follows the larger child", () => {
    expect(classify([1, 2, 3, 4, 5], [0, 0, 0, 1, 1]).predict([[NaN]])).toEqual([0]);
    expect(classify([1, 2, 3, 4, 5], [0, 0, 1, 1, 1]).predict([[NaN]])).toEqual([1]);
    expect(classify([1, 2, 3, 4], [0, 0, 1, 1]).predict([[null]])).toEqual([1]);
  });

  test("missing values join the side that suits them", () => {
    const X = asRows([1, 2, 3, 4, NaN, NaN]);
    const { tree } = new DecisionTreeRegressor({ maxDepth: 1 }).fit(X, [0, 0, 10, 10, 0, 0]);
    expect([tree.threshold[0], tree.missingGoToLeft[0], tree.impurity[1], tree.impurity[2]]).toEqual([
      2.5, 1, 0, 0,
    ]);
  });

  test("missingness alone splits, also after a trip through JSON", () => {
    const x = [1, 1, NaN, NaN];
    const model = loadModel(JSON.parse(JSON.stringify(classify(x, [0, 0, 1, 1]))), DecisionTreeClassifier);
    expect(model.predict(asRows([...x, 1e308]))).toEqual([0, 0, 1, 1, 0]);
  });

  test("a row of weight 0 is absent", () => {
    const model = classify([1, 2, 3, 10], [0, 0, 1, 1], {}, [1, 1, 0, 1]);
    expect(model.tree.threshold[0]).toBe(6);
    expect(model.predict([[4], [7]])).toEqual([0, 1]);
  });

  test("impossible weights and targets are refused", () => {
    const train = (y, sampleWeight?, options?) => () =>
      new DecisionTreeRegressor(options).fit(asRows([1, 2, 3]), y, { sampleWeight });
    expectError(train([1, 2, 3], [0, 0, 0]), "INVALID_WEIGHT", "weight 0");
    expectError(train([1, 2, 3], [1, -1, 1]), "INVALID_WEIGHT", "-1 at row 1");
    expectError(train([1, 2, NaN]), "INVALID_TARGET", "NaN at row 2");
    expectError(train([1, -2, 3], null, { criterion: "poisson" }), "INVALID_TARGET", "-2 at row 1");
    expectError(train([0, 0, 0], null, { criterion: "poisson" }), "INVALID_TARGET", "0 in every row");
  });
});

describe("misuse", () => {
  test("each mistake is named", () => {
    const tree = new DecisionTreeClassifier();
    expectError(() => tree.predict([[1]]), "NOT_FITTED", "DecisionTreeClassifier");
    expectError(() => tree.fit([], []), "TOO_FEW_ROWS");
    expectError(() => tree.fit([[1, 2], [3]], [0, 1]), "SHAPE_MISMATCH", "Row 1");
    expectError(() => tree.fit([[1], [2]], [0]), "SHAPE_MISMATCH", "y has 1 value for 2 rows");
    expectError(() => tree.fit([[1, 2]], [0]).predict([[1]]), "SHAPE_MISMATCH", "1 column", "fitted on 2");
    expectError(
      () => new DecisionTreeClassifier({ max_depth: 3 }),
      "INVALID_OPTION",
      'Did you mean "maxDepth"',
    );
    expectError(
      () => new RandomForestClassifier({ oobScore: true, bootstrap: false }),
      "INVALID_OPTION",
      "bootstrap",
    );
  });

  test.each(["maxFeatures", "maxSamples"])("a bare 1 for %s offers both of its meanings", (name) => {
    expectError(() => new RandomForestClassifier({ [name]: 1 }), "INVALID_OPTION", '"all"', "{ count: 1 }");
  });

  test("the same seed gives the same model, whatever was fitted in between", () => {
    const { X, y } = randomTable(3, {
      rowCount: 200,
      columns: ["ties", "text", "withMissing"],
      classCount: 3,
    });
    const train = (options) => new RandomForestClassifier({ nEstimators: 5, ...options }).fit(X, y);
    const first = train({ randomState: 0 });
    const other = train({ randomState: 1 });
    expect(saveModel(train({}))).toEqual(saveModel(first));
    expect(other.predictProba(X).data).not.toEqual(first.predictProba(X).data);
  });
});
