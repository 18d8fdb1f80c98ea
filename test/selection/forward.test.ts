import {
  DecisionTreeRegressor,
  FeatureSelector,
  LinearRegression,
  loadModel,
  meanSquaredError,
  RandomForestClassifier,
  RandomForestRegressor,
  saveModel,
  Table,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { plotSelectionCurve } from "coppice/plot";
import { describe, expect, test } from "vitest";
import { normalRows } from "../linear/support.js";
import { expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const quick = { ranker: new RandomForestRegressor({ nEstimators: 10 }), cv: 3 };
const positionOf = (name) => Number(name.slice(1));

/** Columns 0 to 8 are three useful ones, each three times with a little noise of its own. The rest are noise. */
function copiesAmongNoise(rowCount, noiseCount, seed) {
  const random = seeded(seed);
  const sources = normalRows(rowCount, 3, seed + 50);
  return {
    X: sources.map((row) => [
      ...times(9, (j) => row[Math.floor(j / 3)] + random.normal() / 10),
      ...times(noiseCount, random.normal),
    ]),
    y: sources.map(([a, b, c]) => a + b + c + random.normal() / 2),
  };
}

test.each([0, 1])("among 500 noise columns, it keeps one of each three near-copies, seed %i", (seed) => {
  const { X, y } = copiesAmongNoise(500, 500, seed);
  const kept = new FeatureSelector()
    .fit(
      X,
      y.map((value) => value > 0),
    )
    .selected.map(positionOf);
  expect(
    kept
      .slice(0, 3)
      .map((j) => Math.floor(j / 3))
      .sort(),
  ).toEqual([0, 1, 2]);
  expect(kept.length).toBeLessThanOrEqual(4);
});

test("for least squares, each step is that of fitting every candidate", () => {
  const random = seeded(3);
  const rows = normalRows(400, 7, 3).map(([shared, ...own]) =>
    own.map((value, j) => 10 ** j * (shared + value / 2)),
  );
  const y = rows.map((row) =>
    row.reduce((sum, value, j) => sum + (value / 10 ** j) * (j - 2.2), random.normal()),
  );
  const sampleWeight = times(400, (row) => 1 + (row % 3));
  const X = Table.from(rows);
  const order = [];
  while (order.length < 6) {
    const errors = X.names.map((name) => {
      if (order.includes(name)) return Number.POSITIVE_INFINITY;
      const columns = X.select(...order, name);
      return meanSquaredError(y, new LinearRegression().fit(columns, y, { sampleWeight }).predict(columns), {
        sampleWeight,
      });
    });
    order.push(X.names[errors.indexOf(Math.min(...errors))]);
  }
  expect(new FeatureSelector(quick).fit(X, y, { sampleWeight }).order).toEqual(order);
});

test("a column that matters only as its difference from a near-copy is found", () => {
  const random = seeded(5);
  const X = normalRows(600, 12, 5).map(([a, b, ...noise]) => [a, a + b / 10, ...noise]);
  const y = X.map(([a, b]) => a + 10 * (b - a) + random.normal() / 2);
  expect(new FeatureSelector(quick).fit(X, y).selected.toSorted()).toEqual(["x0", "x1"]);
});

test("text is passed over where it repeats a number, or only has many categories", () => {
  const random = seeded(6);
  const X = times(900, (row) => ({
    level: row % 5,
    name: `level ${row % 5}`,
    zip: `z${random.below(300)}`,
    size: random.normal(),
  }));
  const y = X.map(({ level, size }) => level + size / 2 + random.normal());
  const { order, selected } = new FeatureSelector(quick).fit(X, y);
  expect([order[1], selected.length]).toEqual(["size", 2]);
  expect(["level", "name"]).toContain(order[0]);
});

test("an estimator that is not linear gets the columns that help it, without their copies", () => {
  const random = seeded(7);
  const X = normalRows(1500, 6, 7).map(([a, ...rest]) => [a, a, a, ...rest]);
  const y = X.map((row) => 2 * Math.abs(row[0]) + Math.abs(row[3]) + random.normal() / 10);
  const estimator = new DecisionTreeRegressor({ minSamplesLeaf: 10 });
  const kept = (search) =>
    new FeatureSelector({ ...quick, estimator, search }).fit(X, y).selected.map(positionOf);
  expect(kept("forward").map((j) => Math.max(j, 2))).toEqual([2, 3]);
  expect(kept("ranking").length).toBeGreaterThan(2);
});

test("two columns that help only together are found for a tree", () => {
  const X = normalRows(1500, 6, 9);
  const y = X.map((row) => row[2] * row[4] > 0);
  const ranker = new RandomForestClassifier({ nEstimators: 20 });
  const selector = new FeatureSelector({ ranker, estimator: ranker.clone({ nEstimators: 5 }), cv: 2 });
  expect(selector.fit(X, y).selected.toSorted()).toEqual(["x2", "x4"]);
});

test("with groups, a column that names the group is not kept", () => {
  const random = seeded(10);
  const levels = times(60, random.normal);
  const groups = times(1200, (row) => row % 60);
  const X = groups.map((group) => ({ shop: `shop ${group}`, size: random.normal(), noise: random.normal() }));
  const y = X.map(({ size }, row) => 2 * levels[groups[row]] + size);
  const selector = new FeatureSelector(quick);
  expect(selector.fit(X, y).selected).toEqual(["shop", "size"]);
  expect(selector.fit(X, y, { groups }).selected).toEqual(["size"]);
});

test("a scoring function that has no value for a constant prediction still works", () => {
  const { X, y } = copiesAmongNoise(200, 1, 11);
  const spread = (values) => Math.max(...values) - Math.min(...values);
  const scoring = (model, rows, truth) =>
    -meanSquaredError(truth, model.predict(rows)) / spread(model.predict(rows));
  expect(new FeatureSelector({ ...quick, scoring }).fit(X, y).selected.length).toBeGreaterThanOrEqual(3);
});

test("tolerance gives up a share of the lead over chance, in any metric's units", () => {
  const random = seeded(8);
  const X = normalRows(20_000, 3, 8);
  // The columns explain 400, 1 and 0 parts of a variance of 402.
  const y = X.map(([a, b]) => 20 * a + b + random.normal());
  for (const scoring of ["r2", "neg_mean_squared_error"]) {
    const count = (tolerance) =>
      new FeatureSelector({ ranker: new LinearRegression(), cv: 3, scoring, tolerance }).fit(X, y).selected
        .length;
    expect([count(0), count(0.002), count(0.003), count(undefined)]).toEqual([2, 2, 1, 1]);
  }
});

describe("keep", () => {
  const { X, y } = copiesAmongNoise(300, 3, 2);

  test("puts its columns first, and their copies are then passed over", () => {
    const { selected, curve } = new FeatureSelector({ ...quick, keep: ["x11", 1] }).fit(X, y);
    expect(selected.slice(0, 2)).toEqual(["x11", "x1"]);
    expect(
      selected
        .slice(2, 4)
        .map((name) => Math.floor(positionOf(name) / 3))
        .sort(),
    ).toEqual([1, 2]);
    expect(curve[0].nFeatures).toBe(2);
    expect(new FeatureSelector({ ...quick, keep: [11], search: "ranking" }).fit(X, y).selected[0]).toBe(
      "x11",
    );
  });

  test("must name columns, and fit in nFeatures", () => {
    expectError(() => new FeatureSelector({ keep: ["age"] }).fit(X, y), "UNKNOWN_COLUMN", "keep");
    expectError(
      () => new FeatureSelector({ keep: [0, 1], nFeatures: 1 }).fit(X, y),
      "INVALID_OPTION",
      "keep lists 2",
    );
  });
});

test("stability counts the folds' own choices, and names the near-copies that stood in", () => {
  const { X, y } = copiesAmongNoise(300, 3, 4);
  const cv = times(6, (fold) => ({
    train: times(300).filter((row) => row % 6 === fold),
    test: times(300).filter((row) => row % 6 !== fold),
  }));
  const selector = new FeatureSelector({ ...quick, cv, nFeatures: 3 }).fit(X, y);
  const choices = cv.map(
    ({ train }) =>
      selector.clone({ cv: 2 }).fit(
        train.map((row) => X[row]),
        train.map((row) => y[row]),
      ).selected,
  );
  const shareOf = (name) => choices.filter((chosen) => chosen.includes(name)).length / 6;
  const { stability, order } = loadModel(saveModel(selector), FeatureSelector);
  expect(stability.map(({ feature, share }) => [feature, share])).toEqual(
    order.map((name) => [name, shareOf(name)]),
  );
  for (const { feature, standIns } of stability.slice(0, 3)) {
    const isCopy = (name) =>
      name !== feature && Math.floor(positionOf(name) / 3) === Math.floor(positionOf(feature) / 3);
    const copies = order.filter((name) => isCopy(name) && shareOf(name) > 0);
    expect(Object.fromEntries(standIns.map((each) => [each.feature, each.share]))).toEqual(
      Object.fromEntries(copies.map((name) => [name, shareOf(name)])),
    );
  }
  expect(stability.flatMap(({ standIns }) => standIns).length).toBeGreaterThan(2);
});

describe("withCount", () => {
  const { X, y } = loadTitanic();
  const template = new FeatureSelector({ ranker: new RandomForestClassifier({ nEstimators: 10 }), cv: 2 });

  test("gives the selector of a fit with that count, also after saving, and leaves the first as it was", () => {
    const fitted = template.clone().fit(X, y);
    const before = saveModel(fitted);
    const five = loadModel(before, FeatureSelector).withCount(5, X, y);
    expect(saveModel(five)).toEqual(saveModel(template.clone({ nFeatures: 5 }).fit(X, y)));
    expect(saveModel(five.withCount("auto", X, y))).toEqual(before);
    fitted.withCount(1, X, y);
    expect(saveModel(fitted)).toEqual(before);
  });

  test("does not search again, and takes a count that the curve skipped", () => {
    let scorings = 0;
    const scoring = (model, rows, truth) => {
      scorings++;
      return -meanSquaredError(truth, model.predict(rows));
    };
    const fitted = template.clone({ scoring, maxSteps: 2 }).fit(X, y);
    scorings = 0;
    const four = fitted.withCount(4, X, y);
    expect([scorings, four.selected]).toEqual([0, fitted.order.slice(0, 4)]);
    expect(plotSelectionCurve(four)).toContain("Keeps 4 of 11 columns.");
    expectError(() => fitted.withCount(12, X, y), "INVALID_OPTION", "11 columns");
  });
});

test("on a few hundred rows in time, noise seldom wins a step by luck", () => {
  const kept = times(12, (seed) => {
    const random = seeded(seed);
    const X = normalRows(400, 9, seed + 20);
    const y = X.map(([a, b, c]) => Number(2 * a + b + 0.7 * c + random.normal() > 0));
    const ranker = new RandomForestClassifier({ nEstimators: 5 });
    return new FeatureSelector({ ranker }).fit(X, y, { time: times(400) }).selected;
  });
  const positions = kept.flat().map(positionOf);
  expect(positions.filter((j) => j > 2).length).toBeLessThanOrEqual(3);
  expect(positions.filter((j) => j <= 2).length).toBeGreaterThanOrEqual(34);
});
