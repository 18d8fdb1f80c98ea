import { readFileSync } from "node:fs";
import {
  CalibratedClassifierCV,
  DateFeatures,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  FeatureSelector,
  GridSearchCV,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  partialDependence,
  SimpleImputer,
  StandardScaler,
  shapValues,
  shapValuesAsync,
  Table,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { times } from "../support/random.js";

const { X: all, y } = loadTitanic();
const X = all.select("Sex", "Age", "Embarked", "Fare");
const few = X.take([0, 5, 61, 100]);
const totals = ({ values, baseValue }) =>
  values.toArray().map((row) => row.reduce((a, b) => a + b, baseValue));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** In a model that adds up its columns, a cell's SHAP value is the mean change from putting it into other rows. */
function byDefinition(output, rows, background) {
  const others = background.toRecords();
  const base = mean(output(others));
  return rows
    .toRecords()
    .flatMap((row) =>
      rows.names.map((name) => mean(output(others.map((other) => ({ ...other, [name]: row[name] })))) - base),
    );
}

describe("a linear model's SHAP values", () => {
  const line = new LinearRegression({ missing: "impute" }).fit(X, all.numbers("SibSp"));
  const two = new LogisticRegression({ missing: "impute" }).fit(X, y);
  const three = two.clone().fit(X, all.numbers("Pclass"));
  const rows = few.withColumn("Embarked", ["S", "Q", null, "never seen"]);

  test.each([
    ["target", line, null, (each) => line.predict(each)],
    ["log odds", two, 1, (each) => two.decisionFunction(each).column(0)],
    [
      "log odds",
      two,
      0,
      (each) =>
        two
          .decisionFunction(each)
          .column(0)
          .map((score) => -score),
    ],
    ["score", three, 2, (each) => three.decisionFunction(each).column(1)],
  ])("follow the definition, in the unit %s", (unit, model, label, output) => {
    for (const background of [null, X.take([1, 2, 3, 17])]) {
      const result = shapValues(model, rows, { class: label, background });
      expectClose(result.values.data, byDefinition(output, rows, background ?? X));
      expectClose(totals(result), output(rows));
      expect(result.unit).toBe(unit);
    }
  });

  test("are refused for a row that it would not predict, which the error names", async () => {
    const model = new LinearRegression().fit([[1], [2], [4]], [1, 2, 3]);
    const incomplete = times(100, (row) => [row === 70 ? null : row]);
    expectError(() => shapValues(model, incomplete), "INVALID_CELL", "row 70,");
    await expect(shapValuesAsync(model, incomplete)).rejects.toThrow("row 70,");
    await expect(shapValuesAsync(model, incomplete.slice(0, 70), { background: incomplete })).rejects.toThrow(
      /^In background: .* row 70,/,
    );
  });

  test("need a background for the categories of a model from format 1", () => {
    const name = "test/fixtures/models/format-1/LinearRegression";
    const model = loadModel(readFileSync(`${name}.coppice`));
    const { X: own } = JSON.parse(readFileSync(`${name}.json`, "utf8"));
    expectError(() => shapValues(model, own), "INVALID_OPTION", "background");
    expectClose(totals(shapValues(model, own, { background: own })), model.predict(own));
  });
});

describe("a workflow's SHAP values", () => {
  const dated = X.withColumn(
    "Booked",
    times(X.rowCount, (row) => (row % 9 ? new Date(2020, 0, 1 + 3 * row) : null)),
  );
  const rows = dated.take([0, 5, 61, 100]);
  const steps = {
    dates: new DateFeatures(),
    fill: new SimpleImputer({ addIndicator: true }),
    scale: new StandardScaler(),
  };

  test("belong to the columns of X that its steps derive others from", async () => {
    const pipeline = new Pipeline({ ...steps, line: new LinearRegression() }).fit(dated, y);
    const result = shapValues(pipeline, rows);
    expect([result.features, result.data.toRecords()]).toEqual([dated.names, rows.toRecords()]);
    expectClose(
      result.values.data,
      byDefinition((each) => pipeline.predict(each), rows, dated),
    );
    expect(await shapValuesAsync(pipeline, dated, { threads: 2 })).toEqual(shapValues(pipeline, dated));
  });

  test("sum to its prediction through a search, with or without a background", () => {
    const estimator = new Pipeline({ ...steps, tree: new DecisionTreeClassifier() });
    const search = new GridSearchCV({ estimator, paramGrid: { tree: { maxDepth: [3, 6] } }, cv: 2 }).fit(
      dated,
      y,
    );
    for (const background of [null, dated.take([1, 2, 3])])
      expectClose(totals(shapValues(search, rows, { background })), search.predictProba(rows).forClass(1));
  });

  test("are 0 for the columns that a selector drops", () => {
    const noisy = X.withColumn(
      "Noise",
      times(X.rowCount, (row) => row % 7),
    );
    const selector = new FeatureSelector({ cv: 2 }).fit(noisy, y);
    const { values, features } = shapValues(selector, noisy);
    const used = features.filter((_, j) => values.column(j).some((value) => value !== 0));
    expect(used.toSorted()).toEqual(selector.selected.toSorted());
    expect(used).not.toContain("Noise");
  });

  test("belong to the last step's columns where the user's own step may have mixed them", async () => {
    const mix = {
      clone: () => mix,
      fit: () => mix,
      transform: (table) =>
        Table.from({
          Fare: table.numbers("Fare").map((fare, row) => fare * (table.numbers("Age")[row] || 1)),
        }),
    };
    const pipeline = new Pipeline({ mix, tree: new DecisionTreeRegressor({ maxDepth: 2 }) }).fit(X, y);
    const result = shapValues(pipeline, few);
    expect(result.data.toRecords()).toEqual(mix.transform(few).toRecords());
    expectClose(totals(result), pipeline.predict(few));
    expect(await shapValuesAsync(pipeline, few)).toEqual(result);
  });

  test("are refused where it changes its model's output", () => {
    const model = new CalibratedClassifierCV({
      estimator: new DecisionTreeClassifier({ maxDepth: 2 }),
      cv: 2,
    });
    expectError(() => shapValues(model.fit(X, y), few), "INVALID_INPUT", "Pass its estimator");
  });
});

test.each([
  [new DecisionTreeRegressor({ maxDepth: 2 }), "target", "target"],
  [new DecisionTreeClassifier({ maxDepth: 2 }), "probability", "probability"],
  [new HistGradientBoostingClassifier({ maxIter: 2 }), "log odds", "probability"],
  [new HistGradientBoostingRegressor({ maxIter: 2, loss: "poisson" }), "log target", "target"],
])("results of trees name their unit", (model, raw, predicted) => {
  model.fit(X, y);
  expect(shapValues(model, few).unit).toBe(raw);
  expect(partialDependence(model, few, "Sex", { method: "recursion" }).unit).toBe(raw);
  expect(partialDependence(model, few, "Sex").unit).toBe(predicted);
});

test("columns without names get the same values as with them, also after a step that adds columns", () => {
  const rows = Array.from({ length: 200 }, (_, i) => [
    i % 7 ? Math.sin(i) : null,
    Math.cos(3 * i),
    Math.sin(5 * i),
  ]);
  const y = rows.map(([a, b, c]) => (a ?? 3) + 2 * b + c / 100);
  const records = rows.map(([a, b, c]) => ({ a, b, c }));
  const fill = new SimpleImputer({ addIndicator: true });
  const selector = new FeatureSelector({ cv: 2, nFeatures: 3 });
  for (const steps of [
    { fill, scale: new StandardScaler(), line: new LinearRegression() },
    { fill, selector },
  ]) {
    const [unnamed, named] = [rows, records].map((X) => shapValues(new Pipeline(steps).fit(X, y), X).values);
    expect(unnamed).toEqual(named);
  }
});
