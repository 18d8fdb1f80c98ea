import {
  crossValScore,
  GridSearchCV,
  LogisticRegression,
  loadModel,
  Pipeline,
  Scorecard,
  SMOTE,
  saveModel,
  TreeBinner,
  TreeDiscretizer,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const titanic = loadTitanic();
const [X, y] = [titanic.X.select("Pclass", "Sex", "Age", "SibSp", "Fare", "Embarked"), titanic.y];
const rows = [
  ...X.toRecords(),
  { Pclass: null, Sex: "unseen", Age: 200, SibSp: -1, Fare: null, Embarked: null },
];
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A row's lines of the table, found as a clerk would. An unseen category goes to the bin with the most rows. */
function linesOf(card, row) {
  const { points } = card;
  return X.names.map((name) => {
    const [lines, cell] = [points.filter(({ feature }) => feature === name), row[name]];
    if (cell === null) return lines.find(({ isMissing }) => isMissing);
    const ranges = lines.filter(({ upper }) => !Number.isNaN(upper));
    return (
      lines.find((line) => [...line.specialValues, ...line.categories].includes(cell)) ??
      ranges.find(({ upper }) => cell <= upper) ??
      ranges.at(-1) ??
      lines.toSorted((a, b) => b.count - a.count)[0]
    );
  });
}

test.each([
  {},
  {
    wholePoints: true,
    posLabel: 0,
    baseScore: 200,
    baseOdds: 0.25,
    pointsToDouble: 35,
    byColumn: { Fare: { specialValues: [0] } },
  },
])("a row's points add up to its score, which maps back to its probability, with %j", (options) => {
  const card = loadModel(saveModel(new Scorecard(options).fit(X, y)), Scorecard);
  const { baseScore = 600, baseOdds = 50, pointsToDouble = 20, posLabel = 1 } = options;
  const table = { points: card.points };
  const earned = rows.map((row) => linesOf(table, row).map(({ points }) => points));
  const scores = card.predictPoints(rows);
  expect(Array.from(scores)).toEqual(earned.map(sum));
  expect(card.pointsByColumn(rows).toRecords().map(Object.values)).toEqual(earned);
  expect(scores.every(Number.isInteger)).toBe("wholePoints" in options);

  const chances = scores.map((score) => 1 - 1 / (1 + baseOdds * 2 ** ((score - baseScore) / pointsToDouble)));
  expectClose(
    card
      .predictProba(rows)
      .toArray()
      .map((both) => both[posLabel]),
    chances,
  );
  expectClose(
    scores.map((score) => card.probabilityAt(score)),
    chances,
  );
  expectClose(
    chances.map((p) => card.offset + card.factor * Math.log(p / (1 - p))),
    scores,
    1e-9,
  );
  // The mean chance is the share of the class, so the intercept has the right side and size.
  expect(
    Math.abs(sum(chances) / rows.length - y.filter((each) => each === posLabel).length / y.length),
  ).toBeLessThan(0.015);
});

test("without folds, it is a logistic model on the weights of evidence", () => {
  const [complete, options] = [X.drop("Embarked"), { nBins: 4 }];
  const card = new Scorecard({ ...options, cv: null, positive: false, C: 0.3 }).fit(complete, y);
  const steps = {
    bins: new TreeDiscretizer({ ...options, output: "woe" }),
    line: new LogisticRegression({ C: 0.3 }),
  };
  const pipeline = new Pipeline(steps).fit(complete, y);
  expectClose(card.predictProba(complete).data, pipeline.predictProba(complete).data, 1e-9);
  expectClose(
    card.features.map(({ coef }) => coef),
    pipeline.namedSteps.line.coef.data,
    1e-9,
  );
});

test("reasons are the columns that fall furthest short of their best bins", () => {
  const card = new Scorecard().fit(X, y);
  const table = { points: card.points };
  const best = (name) =>
    Math.max(
      ...table.points.filter((line) => line.feature === name && line.count > 0).map(({ points }) => points),
    );
  const expected = rows.map((row) =>
    linesOf(table, row)
      .map(({ feature, label, points }) => ({ feature, label, points, shortfall: best(feature) - points }))
      .filter(({ shortfall }) => shortfall > 0)
      .sort((a, b) => b.shortfall - a.shortfall),
  );
  expect(card.reasons(rows)).toEqual(expected.map((reasons) => reasons.slice(0, 4)));
  expect(card.reasons(rows, { top: 1 })).toEqual(expected.map((reasons) => reasons.slice(0, 1)));
  expect(card.reasons([rows[0]])[0][0]).toMatchObject({ feature: "Sex", label: "male" });
});

test("two rows without a port, who both survived, do not make that the best bin by far", () => {
  const missing = (bins) => bins.find(({ isMissing }) => isMissing);
  const plain = missing(new TreeBinner().fit(X.select("Embarked"), y).bins);
  const tempered = missing(new Scorecard().fit(X, y).binners.Embarked.bins);
  expect(plain.woe).toBeGreaterThan(1.8);
  expectClose(tempered.woe, Math.log((2 / 342 + 2 / 342) / (2 / 342)));
});

test("a column whose points would run against its risk is left out, unless that is allowed", () => {
  const random = seeded(1);
  const a = times(2000, random.normal);
  const b = a.map((value) => value + 0.5 * random.normal());
  const target = a.map((value, row) => 3 * value - 1.5 * b[row] + random.normal() > 0);
  const signs = (options) =>
    new Scorecard(options).fit({ a, b }, target).features.map(({ coef }) => Math.sign(coef));
  expect([signs({}), signs({ positive: false })]).toEqual([
    [1, 0],
    [1, -1],
  ]);
});

test("rounding many columns that say nothing does not shift the score", () => {
  const flat = times(40, () => times(60, () => 1));
  const target = times(40, (row) => row % 4 === 0);
  const [score] = new Scorecard({ wholePoints: true }).fit(flat, target).predictPoints(flat);
  expect(score).toBe(Math.round(600 + 20 * Math.log2(1 / 3 / 50)));
});

test("it is searched and cross-validated like any model, on workers too", async () => {
  const paramGrid = { nBins: [1, 4], byColumn: [{ Age: { cuts: [12] } }] };
  const search = new GridSearchCV({
    estimator: new Scorecard({ cv: 2 }),
    paramGrid,
    cv: 2,
    scoring: "roc_auc",
  });
  const { bestEstimator, bestScore } = await search.fitAsync(X, y, { threads: 2 });
  expect([bestEstimator.options.nBins, Array.from(bestEstimator.binners.Age.cuts)]).toEqual([4, [12]]);
  expectClose(bestScore, sum(crossValScore(bestEstimator, X, y, { cv: 2, scoring: "roc_auc" })) / 2);
});

test.each(["groups", "time"])("near-copies earn no points when their %s are given", (relation) => {
  const random = seeded(2);
  const ids = times(1200, (row) => Math.floor(row / 12));
  const labels = times(100, () => random.below(2));
  const [data, target] = [{ person: ids.map((id) => `p${id}`) }, ids.map((id) => labels[id])];
  const spread = (options) => {
    const [{ minPoints, maxPoints }] = new Scorecard().fit(data, target, options).features;
    return maxPoints - minPoints;
  };
  expect(spread({})).toBeGreaterThan(200);
  expect(spread({ [relation]: ids })).toBeLessThan(40);
});

test("what it cannot learn from is refused with the cause", () => {
  expectError(() => new Scorecard().fit(X, X.column("Pclass")), "INVALID_TARGET", "two classes", "3 classes");
  expectError(
    () =>
      new Scorecard().fit(
        X,
        y.map(() => 1),
      ),
    "INVALID_TARGET",
    "1 class",
  );
  expectError(() => new Scorecard().fit(X, y, { groups: y.map(() => "all") }), "TOO_FEW_ROWS", "cv: null");
  expectError(() => new Pipeline({ more: new SMOTE(), card: new Scorecard() }), "INVALID_OPTION", "cv: null");
  expectError(() => new Scorecard({ pointsToDouble: 0 }), "INVALID_OPTION", "pointsToDouble");
  expectError(() => new Scorecard().fit(X, y).probabilityAt("600"), "INVALID_OPTION", "score");
});
