import * as coppice from "coppice";
import { loadTitanic } from "coppice/datasets";
import { toSql } from "coppice/sql";
import { expect, test } from "vitest";
import { SUBJECTS, sample, subject } from "../../contract/subjects";
import { expectClose } from "../../support/expect";
import { seeded, times } from "../../support/random";
import { column, dialect, engine, expectSameScores, kindsOf, numbers, score } from "./support";

const { DecisionTreeClassifier, DecisionTreeRegressor, LinearRegression, LogisticRegression, Pipeline } =
  coppice;

/** New rows, among them unseen and misspelt towns, and missing values in columns that had none. */
function newRows() {
  const { X } = sample("numbers", { seed: 2, rowCount: 120 });
  const changes = [
    { town: "Paris" },
    { town: " OSLO" },
    { town: "NA" },
    { rooms: null },
    { lift: null },
    { built: null },
  ];
  return X.map((row, i) => ({ ...row, ...changes[i % 10] }));
}

function titanic() {
  const { X, y } = loadTitanic();
  return { X: X.toRecords(), y };
}

const line = () => new LinearRegression({ missing: "impute" });
const logistic = () => new LogisticRegression({ missing: "impute", standardize: true });
const forest = () => new coppice.RandomForestClassifier({ nEstimators: 4, maxDepth: 4 });

const COMPOSITES = {
  "every step before a line": [
    "numbers",
    () =>
      new Pipeline({
        dates: new coppice.DateFeatures({ keepOriginal: true }),
        fill: new coppice.SimpleImputer({ addIndicator: true }),
        scale: new coppice.StandardScaler(),
        line: new LinearRegression(),
      }),
  ],
  "a constant fill and a sampler before a forest": [
    "three",
    () =>
      new Pipeline({
        fill: new coppice.SimpleImputer({ strategy: "constant" }),
        smote: new coppice.SMOTE(),
        forest: forest(),
      }),
  ],
  ...Object.fromEntries(
    ["index", "label", "woe"].map((output) => [
      `bins as ${output} before a line`,
      [
        "two",
        () => new Pipeline({ bins: new coppice.TreeDiscretizer({ nBins: 3, output }), line: logistic() }),
      ],
    ]),
  ),
  "positions of bins as categories": [
    "numbers",
    () =>
      new Pipeline({
        bins: new coppice.TreeDiscretizer({ nBins: 4 }),
        tree: new DecisionTreeRegressor({ categorical: ["size", "rooms"], maxDepth: 5 }),
      }),
  ],
  "booleans and numbers as categories after a step": [
    "numbers",
    () =>
      new Pipeline({
        fill: new coppice.SimpleImputer(),
        tree: new DecisionTreeRegressor({ categorical: ["lift", "rooms"] }),
      }),
  ],
  "a selector as a step": [
    "two",
    () =>
      new Pipeline({
        select: new coppice.FeatureSelector({ ranker: forest(), nFeatures: 3, cv: 2 }),
        forest: forest(),
      }),
  ],
  "a selector that corrects a forest for its sampler": [
    "three",
    () =>
      new coppice.FeatureSelector({
        ranker: forest(),
        estimator: forest(),
        sampler: new coppice.SMOTE(),
        nFeatures: 3,
        cv: 2,
      }),
  ],
  "segments by text, with forests": [
    "three",
    () => new coppice.SegmentedClassifier({ by: "town", nBins: 3, estimator: forest(), cv: null }),
  ],
  "segments that lack classes": [
    "three",
    () => new coppice.SegmentedClassifier({ by: "size", nBins: 8, cv: null }),
  ],
  "isotonic curves for three classes": [
    "three",
    () => new coppice.CalibratedClassifierCV({ estimator: forest(), method: "isotonic", cv: 2 }),
  ],
  "a threshold on a calibrated pipeline": [
    "two",
    () =>
      new coppice.TunedThresholdClassifierCV({
        estimator: new coppice.CalibratedClassifierCV({
          estimator: new Pipeline({ scale: new coppice.StandardScaler(), line: logistic() }),
          cv: 2,
        }),
        costs: { falsePositive: 5, falseNegative: 1 },
        posLabel: "no",
        cv: 2,
      }),
  ],
};

export function testModels() {
  test.for(SUBJECTS.filter(({ make }) => "predict" in make()))("$title scores as in predict", ({ fitted }) =>
    expectSameScores(fitted(), newRows()),
  );

  test.for(Object.entries(COMPOSITES))("%s scores as in predict", ([, [target, make]]) => {
    const { X, y } = sample(target, { rowCount: 300 });
    return expectSameScores(make().fit(X, y), newRows());
  });

  test("the votes of a forest tie where they tie in predict", async () => {
    const { X, y } = titanic();
    const model = new coppice.RandomForestClassifier({ nEstimators: 4 }).fit(
      X.slice(0, 300),
      y.slice(0, 300),
    );
    const added = await expectSameScores(model, X);
    expect(Object.keys(added)).toEqual(["prediction", "probability_0", "probability_1"]);
    expect(added.probability_1.filter((share) => share === 0.5).length).toBeGreaterThan(20);
  });

  test("a segment's model knows categories that the whole table pools", async () => {
    const random = seeded(3);
    const X = times(600, (row) => {
      const shop =
        row % 2 ? `s${random.below(50)}` : random.pick([...times(30, () => "big"), "s1", "s2", null]);
      return { side: row % 2, shop };
    });
    const y = X.map(({ side, shop }) => 100 * side + (shop?.charCodeAt(1) ?? 7) + random.next());
    const segments = new coppice.SegmentedRegressor({ by: "side", nBins: 2, cv: null });
    const rows = X.map(({ side, shop }, row) => ({
      side: row % 3 ? side : 1 - side,
      shop: row % 7 ? shop : (shop?.toUpperCase() ?? "Missing_Value"),
    }));
    await expectSameScores(segments.clone().fit(X, y), rows);
    const fill = new coppice.SimpleImputer({ strategy: "constant" });
    await expectSameScores(new Pipeline({ fill, segments }).fit(X, y), rows);
  });

  test("a conformal regressor gives the intervals of predictInterval, in every band", async () => {
    const { X, y } = sample("numbers", { rowCount: 1_600 });
    const model = new coppice.ConformalRegressor({ estimator: line() }).fit(X, y);
    for (const options of [{}, { coverage: 0.6 }]) {
      const added = await expectSameScores(model, newRows(), options);
      const { lower, upper } = model.predictInterval(newRows(), options);
      expectClose(numbers(added.prediction_lower), lower, 1e-13);
      expectClose(numbers(added.prediction_upper), upper, 1e-13);
    }
  });

  test.for(["size", "rooms", "town", "built"])(
    "a binner of %s gives each bin's position, label and evidence",
    async (name) => {
      const { X, y } = sample("two", { rowCount: 300 });
      const cellsOf = (rows) =>
        column(
          name,
          rows.map((row) => row[name]),
        );
      const binner = new coppice.TreeBinner({ nBins: 3 }).fit(cellsOf(X), y);
      const rows = cellsOf(newRows());
      const added = await score(binner, rows);
      expect(added.prediction).toEqual([...binner.transform(rows)]);
      expect(added.label).toEqual(binner.transform(rows, { output: "label" }));
      expectClose(numbers(added.woe), binner.transform(rows, { output: "woe" }), 1e-15);
    },
  );

  test.for(["no", "yes"])(
    "a scorecard for %s gives its points, with special values and given cuts",
    async (posLabel) => {
      const { X, y } = sample("two", { rowCount: 300 });
      const byColumn = {
        size: { cuts: [25, 50.5] },
        rooms: { specialValues: [3] },
        town: { specialValues: ["Oslo"] },
      };
      const card = new coppice.Scorecard({ posLabel, byColumn }).fit(X, y);
      const rows = [...newRows(), { ...X[0], size: 50.5 }];
      expectClose(numbers((await expectSameScores(card, rows)).points), card.predictPoints(rows), 1e-15);
    },
  );

  test("a discretizer gives a column for each that it bins", async () => {
    const model = subject("TreeDiscretizer").fitted();
    const binned = model.transform(newRows()).toRecords();
    expect(await score(model, newRows())).toEqual({
      bin_size: binned.map(({ size }) => size),
      bin_town: binned.map(({ town }) => town),
    });
  });

  test("a compact model scores like the full one", async () => {
    const full = subject("ExtraTreesClassifier").fitted();
    await expectSameScores(coppice.loadModel(coppice.saveModel(full, { compact: true })), newRows());
  });

  test("a model without names reads the columns x0, x1 and so on", async () => {
    const { X, y } = sample("numbers");
    const model = new Pipeline({ dates: new coppice.DateFeatures(), line: line() }).fit(
      X.map(Object.values),
      y,
    );
    const given = newRows().map(Object.values);
    const rows = given.map((row) => Object.fromEntries(row.map((cell, j) => [`x${j}`, cell]).reverse()));
    await expectSameScores(model, rows, { given });
  });

  test.for([[[true, false]], [[-3, 7]], [[0.5, 2]], [[5n, 2n ** 40n]], [["only", "only"]]])(
    "labels such as %s come back as they went in",
    ([labels]) => {
      const rows = column("x", [1, 2]);
      return expectSameScores(new DecisionTreeClassifier().fit(rows, labels), rows);
    },
  );

  test("scores far beyond the range of exp give probabilities of 0 and 1", async () => {
    for (const y of [
      [0, 0, 1, 1],
      [0, 1, 2, 2],
    ]) {
      const model = new LogisticRegression().fit(column("x", [1, 2, 3, 4]), y);
      await expectSameScores(model, column("x", [-1e200, -1e4, -780, 0, 780, 1e4, 1e200]));
    }
  });

  test("a filter on the table's columns spares the other rows their scoring", async () => {
    const strict = new LinearRegression().fit(column("x", [1, 2, 3]), [2, 4, 6]);
    await engine.create("sparse", { x: "double" }, column("x", [null, 5, null]));
    const { rows } = await engine.query(
      `SELECT prediction FROM (${toSql(strict, { dialect, table: "sparse" })}) AS scores WHERE id = 1`,
    );
    expectClose(rows.flat(), [10]);
  });

  test("the query serves as a view, and in a query that filters and groups it", async () => {
    const model = subject("RandomForestClassifier").fitted();
    const rows = newRows();
    await engine.create("houses", kindsOf(rows), rows);
    const table = {
      duckdb: ["main", "houses"],
      postgresql: ["public", "houses"],
      sqlite: ["main", "houses"],
      spark: "houses",
    }[dialect];
    await engine.query(`CREATE TEMPORARY VIEW scored_houses AS ${toSql(model, { dialect, table })}`);
    const counted = await engine.query(
      "SELECT count(*) FROM scored_houses WHERE prediction = 'yes' AND id < 50",
    );
    expect(counted.rows).toEqual([
      [model.predict(rows.slice(0, 50)).filter((label) => label === "yes").length],
    ]);
  });
}
