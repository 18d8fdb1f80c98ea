import {
  FeatureSelector,
  LogisticRegression,
  RandomForestClassifier,
  rocAucScore,
  SMOTE,
  trainTestSplit,
} from "coppice";
import { loadBreastCancer } from "coppice/datasets";
import { expect, test } from "vitest";
import { normalRows } from "../linear/support.js";
import { seeded, times } from "../support/random.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const median = (values) => mean(values.toSorted((a, b) => a - b).slice(9, 11));

test.each([
  ["without", null],
  ["with", new SMOTE()],
])("pure noise, 200 rows by 500 columns, scores chance %s SMOTE", (_, sampler) => {
  const labels = times(200, (row) => Number(row < 50));
  const ranker = new RandomForestClassifier({ nEstimators: 20 });
  const selectors = times(8, (seed) =>
    new FeatureSelector({ ranker, sampler, cv: 3, maxSteps: 4 }).fit(normalRows(200, 500, seed), labels),
  );
  const points = selectors.flatMap(({ curve }) => curve);
  expect(Math.abs(mean(points.map((point) => point.validationScore)) - 0.5)).toBeLessThan(0.03);
  expect(mean(points.map((point) => point.trainScore))).toBeGreaterThan(0.8);
  // All of a forest's columns together are worth up to 0.5.
  const totals = selectors.map(({ ranking }) => 500 * mean(ranking.map(({ importance }) => importance)));
  expect(Math.abs(mean(totals))).toBeLessThan(0.05);
});

test.each([0, 1, 2])("five real columns are found among 45 of noise, seed %i", (seed) => {
  const real = [3, 14, 25, 36, 47];
  const rows = normalRows(500, 50, seed);
  const random = seeded(seed + 100);
  const y = rows.map((row) => real.reduce((sum, j) => sum + row[j], random.normal()) > 0);
  expect(new FeatureSelector().fit(rows, y).selected.toSorted()).toEqual(real.map((j) => `x${j}`).sort());
});

test("over 20 splits of breast cancer, a few columns score about as well as all 30", () => {
  const { X, y } = loadBreastCancer();
  const trials = times(20, (randomState) => {
    const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, {
      testSize: 0.2,
      stratify: true,
      randomState,
    });
    const [few, all] = [new FeatureSelector(), new LogisticRegression({ standardize: true })].map((model) =>
      model.fit(XTrain, yTrain),
    );
    const auc = (model) => rocAucScore(yTest, model.predictProba(XTest));
    return { count: few.selected.length, loss: auc(all) - auc(few) };
  });
  expect(median(trials.map(({ count }) => count))).toBeLessThanOrEqual(5);
  expect(mean(trials.map(({ loss }) => loss))).toBeLessThan(0.005);
});

test("oversampling breast cancer rows before the split gives scikit-learn's scores over 20 seeds", () => {
  const { X, y } = loadBreastCancer();
  const selectors = times(20, (randomState) => {
    const resampled = new SMOTE({ randomState }).fitResample(X, y);
    const { XTrain, XTest, yTrain, yTest } = trainTestSplit(resampled.X, resampled.y, {
      testSize: 0.2,
      randomState,
    });
    expect([yTrain.length, yTest.length]).toEqual([571, 143]);
    const selector = new FeatureSelector({
      search: "ranking",
      importance: "impurity",
      estimator: new LogisticRegression(),
      randomState,
    });
    selector.fit(XTrain, yTrain, { validation: { X: XTest, y: yTest } });
    if (randomState === 0) {
      const forest = new RandomForestClassifier().fit(XTrain, yTrain);
      expect(selector.baselineScore).toBe(rocAucScore(yTest, forest.predictProba(XTest).forClass(1)));
    }
    return selector;
  });
  expect(median(selectors.map((selector) => selector.baselineScore))).toBeGreaterThanOrEqual(0.992);
  // scikit-learn's medians of the training AUC with 1, 5 and 30 columns.
  for (const [count, score] of [
    [1, 0.9741],
    [5, 0.9784],
    [30, 0.9953],
  ]) {
    expect(median(selectors.map(({ curve }) => curve[count - 1].trainScore))).toBeCloseTo(score, 2);
  }
  const leaders = [
    "worst concave points",
    "worst perimeter",
    "mean concave points",
    "worst radius",
    "worst area",
  ];
  for (const { ranking } of selectors) expect(leaders).toContain(ranking[0].feature);
});
