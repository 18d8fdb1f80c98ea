import {
  accuracyScore,
  ExtraTreesClassifier,
  loadModel,
  mergeForests,
  RandomForestClassifier,
  RandomForestRegressor,
  r2Score,
  saveModel,
} from "coppice";
import { loadBreastCancer } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

const columns = ["continuous", "withMissing", "text"];

test("a forest's probabilities and importances are the mean of its trees'", () => {
  const { X, y } = randomTable(1, { rowCount: 150, columns, classCount: 3 });
  const forest = new RandomForestClassifier({ nEstimators: 7, minSamplesLeaf: 3 }).fit(X, y);
  const mean = (of) =>
    forest.estimators
      .map(of)
      .reduce((sum, each) => sum.map((value, i) => value + each[i]))
      .map((sum) => sum / 7);
  expectClose(
    forest.predictProba(X).data,
    mean((tree) => tree.predictProba(X).data),
  );
  expectClose(
    forest.featureImportances,
    mean((tree) => tree.featureImportances),
  );
  expect([...forest.apply(X).column(4)]).toEqual([...forest.estimators[4].apply(X)]);
});

test("each tree draws as many rows as asked, about 63% of them distinct", () => {
  const { X, y } = randomTable(2, { rowCount: 2000, columns });
  const roots = (options) =>
    new RandomForestRegressor({ nEstimators: 3, maxDepth: 1, ...options })
      .fit(X, y)
      .estimators.map(({ tree }) => [tree.weightedNNodeSamples[0], tree.nNodeSamples[0]]);
  for (const [weight, rows] of roots({})) expectClose([weight, rows / 2000], [2000, 1 - 1 / Math.E], 0.025);
  expect([0.25, 30, { count: 1 }].map((maxSamples) => roots({ maxSamples })[0][0])).toEqual([500, 30, 1]);
  expect(roots({ bootstrap: false })[2]).toEqual([2000, 2000]);
});

test("balanced_subsample gives every tree's classes equal weight", () => {
  const forest = new RandomForestClassifier({ nEstimators: 4, classWeight: "balanced_subsample" });
  forest.fit(
    asRows(times(200)),
    times(200, (row) => row % 10 === 0),
  );
  for (const { tree } of forest.estimators) expectClose(tree.value.row(0), [0.5, 0.5]);
});

describe("the out-of-bag score", () => {
  test("uses, for each row, just the trees that left it out, and skips rows that none did", () => {
    // With distinct targets, a full tree predicts a row exactly when it was in its sample.
    const random = seeded(3);
    const X = times(60, () => [random.next()]);
    const y = X.map(([x]) => x + random.next());
    const forest = new RandomForestRegressor({ nEstimators: 3, oobScore: true }).fit(X, y);
    const predictions = forest.estimators.map((tree) => tree.predict(X));
    const votes = y.map((target, row) =>
      predictions.map((each) => each[row]).filter((value) => value !== target),
    );
    const scored = times(60).filter((row) => votes[row].length > 0);
    expect(scored.length).toBeLessThan(55);
    const means = scored.map((row) => votes[row].reduce((sum, value) => sum + value) / votes[row].length);
    expectClose(
      forest.oobScore,
      r2Score(
        scored.map((row) => y[row]),
        means,
      ),
    );
  });

  test.each([2, 4])("is close to the score on new rows, for %i classes", (classCount) => {
    const [seen, fresh] = [4, 5].map((seed) =>
      randomTable(seed, { rowCount: 2500, columns, classCount, noise: 0.5 }),
    );
    const forest = new RandomForestClassifier({ nEstimators: 40, oobScore: true }).fit(seen.X, seen.y);
    expectClose(forest.oobScore, accuracyScore(fresh.y, forest.predict(fresh.X)), 0.03);
  });

  test("is an error where it was not asked for or cannot be had", () => {
    expectError(
      () => new RandomForestRegressor().fit([[1], [2]], [1, 2]).oobScore,
      "NOT_FITTED",
      "oobScore: true",
    );
    expectError(() => new RandomForestRegressor({ oobScore: true }).fit([[1]], [1]), "TOO_FEW_ROWS");
  });
});

test("extra trees draw thresholds evenly over a column's range, and classify well", () => {
  const forest = new ExtraTreesClassifier({ nEstimators: 400 }).fit([[0], [100]], [0, 1]);
  expectClose(forest.predictProba([[10], [50], [80]]).forClass(1), [0.1, 0.5, 0.8], 0.06);
  const { X, y } = loadBreastCancer();
  expect(new ExtraTreesClassifier({ bootstrap: true, oobScore: true }).fit(X, y).oobScore).toBeGreaterThan(
    0.955,
  );
});

describe("a forest fitted in parts", () => {
  const { X, y } = randomTable(6, { rowCount: 120, columns, classCount: 3 });
  const part = (firstTree, nEstimators, options?, labels = y) =>
    new RandomForestClassifier({ firstTree, nEstimators, ...options }).fit(X, labels);

  test("merges, after saving and in any order, into the bytes of one fit", () => {
    const parts = [part(50, 50), part(0, 50)].map((each) =>
      loadModel(saveModel(each), RandomForestClassifier),
    );
    expect(saveModel(mergeForests(parts))).toEqual(saveModel(part(0, 100)));
  });

  test("merges whatever the order in which options list their classes and columns", () => {
    const parts = [
      part(0, 2, { classWeight: { 0: 1, 1: 2, spare: 3, 2: 1, extra: 1 }, categorical: [1, 2] }),
      part(2, 2, { categorical: [2, 1], classWeight: { extra: 1, spare: 3, 0: 1, 1: 2, 2: 1 } }),
    ];
    expect(saveModel(mergeForests(parts))).toEqual(
      saveModel(part(0, 4, { ...parts[0].options, nEstimators: 4 })),
    );
  });

  test("is refused when the parts overlap, skip a tree or come from different fits", () => {
    const merging = (other) => () => mergeForests([part(0, 5), other]);
    expectError(merging(part(4, 5)), "INVALID_INPUT", "overlap", "tree 4");
    expectError(merging(part(7, 5)), "INVALID_INPUT", "trees 5 to 6");
    expectError(merging(part(5, 5, { maxDepth: 3 })), "INVALID_INPUT", "maxDepth");
    expectError(merging(part(5, 5, { categorical: [0] })), "INVALID_INPUT", "different data");
    expectError(merging(part(5, 5, {}, y.toReversed())), "INVALID_INPUT", "different data");
    expectError(merging(new ExtraTreesClassifier().fit(X, y)), "INVALID_INPUT", "ExtraTreesClassifier");
  });
});
