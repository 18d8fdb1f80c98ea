// What needs no database. `npm run test:sql` runs the queries.

import * as coppice from "coppice";
import { toSql } from "coppice/sql";
import { expect, test } from "vitest";
import { SUBJECTS, sample, subject } from "../contract/subjects";
import { expectError } from "../support/expect";
import { seeded, times } from "../support/random";

const DIALECTS = ["duckdb", "postgresql", "sqlite", "spark"];
const OPTIONS = { dialect: "sqlite", table: "orders" };
const tree = subject("DecisionTreeRegressor").fitted();

test.each(SUBJECTS)(
  "$title gives the same SQL once saved and loaded, or is refused by name",
  ({ kind, fitted }) => {
    const model = fitted();
    if (!("predict" in model) && !["TreeBinner", "TreeDiscretizer"].includes(kind)) {
      expectError(() => toSql(model, OPTIONS), "UNSUPPORTED", kind);
      return;
    }
    const sql = toSql(model, OPTIONS);
    expect(sql).not.toMatch(/undefined|NaN|Infinity|\[object/);
    expect(toSql(coppice.loadModel(coppice.saveModel(model)), OPTIONS)).toBe(sql);
  },
);

test("the user's own code is refused by name, wherever it is", () => {
  class Doubler {
    clone = () => new Doubler();
    fit() {}
    transform = (X) => X;
  }
  class Clipped extends coppice.DecisionTreeRegressor {}
  const { X, y } = sample("numbers");
  const pipeline = new coppice.Pipeline({ own: new Doubler(), tree }).fit(X, y);
  expectError(() => toSql(pipeline, OPTIONS), "UNSUPPORTED", "Doubler");
  const search = new coppice.GridSearchCV({
    estimator: new Clipped(),
    paramGrid: { maxDepth: [1] },
    cv: 2,
  }).fit(X, y);
  expectError(() => toSql(search, OPTIONS), "UNSUPPORTED", "subclass of DecisionTreeRegressor, Clipped");
});

test("what is no fitted model, and options that are wrong, are explained", () => {
  expectError(() => toSql({ predict() {} }, OPTIONS), "INVALID_INPUT", "an object");
  expectError(() => toSql(tree.clone(), OPTIONS), "NOT_FITTED");
  expectError(() => toSql(tree), "INVALID_OPTION", "dialect");
  expectError(() => toSql(tree, { ...OPTIONS, dialect: "postgres" }), "INVALID_OPTION", '"postgresql"');
  for (const table of [undefined, "", [], ["sales", ""], 7]) {
    expectError(() => toSql(tree, { ...OPTIONS, table }), "INVALID_OPTION", "table");
  }
  expectError(
    () => toSql(subject("ConformalRegressor").fitted(), { ...OPTIONS, coverage: 0.999 }),
    "TOO_FEW_ROWS",
  );
});

test.each(["a\0b", "half \ud83c"])("the text %j, which SQL cannot hold, is refused", (text) => {
  const models = [
    [{ x: [text, "b"] }, ["no", "yes"]],
    [{ [text]: [1, 2] }, ["no", "yes"]],
    [{ x: [1, 2] }, [text, "yes"]],
  ].map(([X, y]) => new coppice.DecisionTreeClassifier().fit(X, y));
  for (const model of models) expectError(() => toSql(model, OPTIONS), "UNSUPPORTED", "NUL or half");
  expectError(() => toSql(tree, { ...OPTIONS, table: text }), "UNSUPPORTED", "NUL or half");
});

test.each([
  ["differ in ASCII letter case", ["X", "x"], ["duckdb", "sqlite", "spark"]],
  ["differ in other letter case", ["É", "é"], ["spark"]],
  ["share 63 bytes", ["1", "2"].map((end) => `${"é".repeat(31)}_${end}`), ["postgresql"]],
  [
    "differ in a character that ends past 63 bytes",
    ["é", "ü"].map((end) => "_".repeat(62) + end),
    ["postgresql"],
  ],
  ["differ in byte 63", ["1", "2"].map((end) => `${"é".repeat(31)}${end}_`), []],
])("names that %s are refused where the engine takes them for one column", (_, [a, b], refusing) => {
  const model = new coppice.LinearRegression().fit({ [a]: [1, 2, 3], [b]: [5, 1, 7] }, [51, 12, 73]);
  for (const dialect of DIALECTS) {
    const write = () => toSql(model, { dialect, table: "orders" });
    if (refusing.includes(dialect)) expectError(write, "UNSUPPORTED", "cannot tell the columns", "Rename");
    else expect([a, b].filter((name) => write().includes(name))).toEqual([a, b]);
  }
});

test("the table needs no column that the trees never test", () => {
  const model = new coppice.DecisionTreeRegressor().fit({ used: [1, 2], idle: [5, 5] }, [0, 1]);
  for (const dialect of DIALECTS) {
    const sql = toSql(model, { dialect, table: "orders" });
    expect([sql.includes("used"), sql.includes("idle")]).toEqual([true, false]);
  }
});

test("a forest with too many splits is refused with their count", () => {
  // Without a bootstrap, each tree parts all 2,001 rows.
  const forest = new coppice.RandomForestRegressor({ nEstimators: 501, bootstrap: false });
  forest.fit({ x: times(2_001) }, times(2_001));
  for (const dialect of DIALECTS) {
    expectError(
      () => toSql(forest, { dialect, table: "orders" }),
      "LIMIT_EXCEEDED",
      "1,002,000 comparisons",
      "maxDepth",
    );
  }
});

test("a model with more columns than an engine can select is refused with their count", () => {
  const random = seeded(1);
  const model = new coppice.LinearRegression().fit(
    times(3, () => times(1_700, random.normal)),
    [1, 2, 4],
  );
  expectError(
    () => toSql(model, { ...OPTIONS, dialect: "postgresql" }),
    "LIMIT_EXCEEDED",
    /1,70\d columns/,
    "1,664",
  );
  expect(toSql(model, OPTIONS)).toContain('"x1699"');
});
