import {
  exportText,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  loadModel,
  saveModel,
} from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

const regressor = (options) => new HistGradientBoostingRegressor({ earlyStopping: false, ...options });
const shareOf = (list, matches) => list.filter(matches).length / list.length;
const mixed = (classCount = 0) =>
  randomTable(1, { rowCount: 400, columns: ["continuous", "withMissing", "text", "few"], classCount });

describe("subsample", () => {
  test.each([1000, 9000])("gives each tree that share of %i rows", (rowCount) => {
    const x = times(rowCount, (row) => row % 10);
    const { estimators } = regressor({ subsample: 0.3, maxIter: 3 }).fit(asRows(x), x);
    expect(estimators.map(({ tree }) => tree.nNodeSamples[0])).toEqual(Array(3).fill(0.3 * rowCount));
  });

  test("draws every row equally often, and no row twice", () => {
    // The weights are powers of two, so a root's weight spells out its rows.
    const sampleWeight = times(10, (row) => 2 ** row);
    const model = regressor({ subsample: 0.4, maxIter: 1500 }).fit(asRows(times(10)), times(10), {
      sampleWeight,
    });
    const draws = model.estimators.map(({ tree }) => tree.weightedNNodeSamples[0]);
    expect(new Set(draws.map((bits) => bits.toString(2).replaceAll("0", "")))).toEqual(new Set(["1111"]));
    for (const row of times(10))
      expectClose(
        shareOf(draws, (bits) => bits & (1 << row)),
        0.4,
        0.05,
      );
  });

  test("also moves the rows that a tree left out", () => {
    const x = times(600, (row) => row % 3);
    const model = regressor({ subsample: 0.5, learningRate: 1, l2Regularization: 0, maxIter: 4 }).fit(
      asRows(x),
      x,
    );
    expectClose(model.predict([[0], [1], [2]]), [0, 1, 2]);
  });

  test("keeps at least one row, and refuses what is no share", () => {
    expect(regressor({ subsample: 1e-9 }).fit([[1], [2]], [1, 2]).estimators[0].tree.nNodeSamples[0]).toBe(1);
    for (const subsample of [0, 1.5])
      expectError(() => regressor({ subsample }), "INVALID_OPTION", "subsample");
  });
});

describe("maxFeatures", () => {
  const random = seeded(2);
  const X = times(600, () => times(10, () => random.normal()));
  const y = X.map((row) => 50 * row[3] + random.normal());

  test.each([
    [{ count: 1 }, 0.1],
    ["sqrt", 0.3],
    [0.6, 0.6],
    ["all", 1],
  ])("of %o offers each split the best column with a chance of %d", (maxFeatures, chance) => {
    const model = regressor({
      maxFeatures,
      maxIter: 600,
      maxDepth: 2,
      learningRate: 1e-6,
      l2Regularization: 0,
    });
    const isBest = model.fit(X, y).estimators.map(({ tree }) => Array.from(tree.feature, (j) => j === 3));
    expectClose(
      shareOf(isBest, ([root]) => root),
      chance,
      0.06,
    );
    expectClose(
      shareOf(isBest, ([root, child]) => root && child),
      chance ** 2,
      0.06,
    );
  });

  test.each([{ count: 1 }, 0.5])(
    "of %o gives copies of one column the model of that column",
    (maxFeatures) => {
      for (const column of [X.map((row) => row[3]), X.map((row) => Math.max(row[3], 1.3))]) {
        const copies = column.map((cell) => Array(40).fill(cell));
        const expected = regressor({ maxIter: 5, minSamplesLeaf: 3 })
          .fit(asRows(column), y)
          .predict(asRows(column));
        expect(
          regressor({ maxIter: 5, minSamplesLeaf: 3, maxFeatures }).fit(copies, y).predict(copies),
        ).toEqual(expected);
      }
    },
  );

  test("draws from the tree's own share of the columns, which has no public option", () => {
    const model = regressor({ maxFeatures: 2, maxIter: 400, minSamplesLeaf: 5, learningRate: 1e-6 });
    Object.defineProperty(model, "options", { value: { ...model.options, treeFeatureShare: 0.3 } });
    const used = model.fit(X, y).estimators.map(({ tree }) => new Set(tree.feature.filter((j) => j >= 0)));
    expect(Math.max(...used.map(({ size }) => size))).toBe(3);
    expectClose(
      shareOf(used, (columns) => columns.has(3)),
      0.3,
      0.07,
    );
  });

  test("refuses a bare 1", () => {
    expectError(() => regressor({ maxFeatures: 1 }), "INVALID_OPTION", "{ count: 1 }");
  });
});

describe("the random splitter", () => {
  test("draws every cut equally often", () => {
    const x = times(500, (row) => row % 5);
    const model = regressor({ splitter: "random", maxIter: 1000, maxDepth: 1, learningRate: 1e-6 }).fit(
      asRows(x),
      x,
    );
    const cuts = model.estimators.map(({ tree }) => tree.threshold[0]);
    for (const cut of [0.5, 1.5, 2.5, 3.5])
      expectClose(
        shareOf(cuts, (drawn) => drawn === cut),
        0.25,
        0.05,
      );
  });

  test("learns from text and from missing values", () => {
    const X = times(960, (row) => ({ kind: "abcdefghijkl"[row % 12], x: row % 5 ? 1 : null }));
    const y = X.map(({ kind, x }) => Number("bek".includes(kind)) + Number(x === null));
    expect(regressor({ splitter: "random" }).fit(X, y).score(X, y)).toBeGreaterThan(0.99);
  });
});

test.each([{ subsample: 0.6 }, { maxFeatures: 2 }, { splitter: "random" }])(
  "with %o, a tree depends on the seed and not on the number of rounds",
  (options) => {
    const { X, y } = mixed(3);
    const texts = (more) =>
      new HistGradientBoostingClassifier({ ...options, ...more })
        .fit(X, y)
        .estimators.map((tree) => exportText(tree));
    expect(texts({ maxIter: 6 }).slice(0, 9)).toEqual(texts({ maxIter: 3 }));
    expect(texts({ maxIter: 3, randomState: 1 })).not.toEqual(texts({ maxIter: 3 }));
  },
);

describe("the gamma loss", () => {
  test.each([1e-60, 1, 1e60])("predicts each group's mean, in units of %d", (unit) => {
    const x = times(400, (row) => row % 2);
    const y = x.map((group, row) => unit * (group ? 1000 : 1) * (row % 4 < 2 ? 1 : 5));
    const model = loadModel(saveModel(regressor({ loss: "gamma", maxIter: 400 }).fit(asRows(x), y)));
    expectClose(
      model.predict([[0], [1]]).map((mean) => mean / unit),
      [3, 3000],
      1e-6,
    );
  });

  test("scores held-out rows by half their deviance", () => {
    const { X, y: counts } = mixed();
    const y = counts.map((count) => count + 0.1);
    const model = new HistGradientBoostingRegressor({ loss: "gamma", maxIter: 3 }).fit(X, y, {
      validation: { X, y },
    });
    const halves = model.predict(X).map((mean, row) => Math.log(mean / y[row]) + y[row] / mean - 1);
    expectClose(-model.validationScore[3], halves.reduce((a, b) => a + b) / y.length);
  });

  test("names a target that is not above 0", () => {
    expectError(
      () => regressor({ loss: "gamma" }).fit([[1], [2]], [3, 0]),
      "INVALID_TARGET",
      "row 1",
      "above 0",
    );
  });
});

describe("estimators", () => {
  test.each([2, 3])("of %i classes sum to the raw scores, less a constant", (classCount) => {
    const { X, y } = mixed(classCount);
    const model = new HistGradientBoostingClassifier({ maxIter: 4 }).fit(X, y);
    const scores = model.decisionFunction(X);
    const width = scores.shape[1];
    expect(model.estimators).toHaveLength(4 * width);
    for (const k of times(width)) {
      const steps = model.estimators.filter((_, i) => i % width === k).map((tree) => tree.predict(X));
      const rests = scores
        .column(k)
        .map((score, row) => steps.reduce((rest, step) => rest - step[row], score));
      expectClose(
        rests,
        y.map(() => rests[0]),
      );
    }
  });

  test("print and save as trees", () => {
    const X = { size: [1, 1, 2, 2] };
    const [tree] = regressor({ l2Regularization: 0 }).fit(X, [0, 0, 10, 10]).estimators;
    expect(exportText(tree)).toContain("size <= 1.5: -0.5 (2 rows)");
    expectClose(loadModel(saveModel(tree)).predict(X), [-0.5, -0.5, 0.5, 0.5]);
  });
});

describe("staged predictions are those of the shorter models", () => {
  test.each(["squared_error", "poisson"])("under %s", (loss) => {
    const { X, y } = mixed();
    const stages = [...regressor({ loss, maxIter: 3 }).fit(X, y).stagedPredict(X)];
    expect(stages).toHaveLength(3);
    for (const [i, stage] of stages.entries())
      expect(stage).toEqual(
        regressor({ loss, maxIter: i + 1 })
          .fit(X, y)
          .predict(X),
      );
  });

  test.each([2, 3])("for %i classes, on one row or very many", (classCount) => {
    const { X, y } = mixed(classCount);
    const fitted = (maxIter) => new HistGradientBoostingClassifier({ maxIter }).fit(X, y);
    for (const rows of [X.slice(0, 1), times(90).flatMap(() => X)]) {
      const shorter = [1, 2].map(fitted);
      expect([...fitted(2).stagedPredict(rows)]).toEqual(shorter.map((model) => model.predict(rows)));
      for (const [i, { data }] of [...fitted(2).stagedPredictProba(rows)].entries())
        expectClose(data, shorter[i].predictProba(rows).data);
    }
  });

  test("whatever happens to the rows or the model meanwhile", () => {
    const X = { data: Float64Array.from(times(50)), shape: [50, 1] };
    const model = regressor({ maxIter: 3 }).fit(X, times(50));
    const [expected, stages] = [model.predict(X), model.stagedPredict(X)];
    X.data.fill(0);
    model.fit([[1], [2]], [5, 6]);
    expectClose([...stages][2], expected);
    expectError(() => regressor().stagedPredict(X), "NOT_FITTED");
  });
});
