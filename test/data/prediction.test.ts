import { DecisionTreeClassifier, DecisionTreeRegressor, LIMITS, Table } from "coppice";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { asRows, times } from "../support/random.js";

const trained = (X, y, options?) => new DecisionTreeClassifier(options).fit(X, y);
const repeat = (count, value) => times(count, () => value);

describe("columns", () => {
  const [a, b] = [
    [0, 0, 1, 1],
    [1, 1, 0, 0],
  ];
  const model = () => trained({ a, b }, a);

  test("are matched by name, and extra ones ignored", () => {
    expect(model().predict({ b, a })).toEqual(a);
    expect(model().predict(Table.from({ b, a }))).toEqual(a);
    expect(model().predict([{ note: {}, b: 0, a: 1 }])).toEqual([1]);
  });

  test("are matched by position when either side has no names", () => {
    expect(model().predict([[1, 0]])).toEqual([1]);
    expect(trained(asRows(a), a).predict({ any: a })).toEqual(a);
  });

  test("must all be there", () => {
    expectError(() => model().predict({ a }), "UNKNOWN_COLUMN", '"b"');
    expectError(() => model().predict([[1]]), "SHAPE_MISMATCH", "1 column", "2");
  });
});

describe("cells are converted to the fitted type", () => {
  test.each([
    ["numbers", [0, 1], ["0", 1n]],
    ["booleans", [false, true], ["FALSE", 1]],
    ["dates", [new Date("2020-01-01"), new Date("2024-01-01")], ["2021-06-01", new Date("2023-01-01")]],
    ["texts", ["a", "b"], [" a", "b "]],
    ["codes that a parser took for numbers", ["007", "012"], [7, 12]],
    ["texts that a parser typed", ["TRUE", "2024-01-31"], [true, new Date("2024-01-31")]],
  ])("%s", (_, fitted, given) => {
    const model = trained({ v: [...fitted, ...fitted] }, [0, 1, 0, 1], {
      categorical: typeof fitted[0] === "string" ? ["v"] : [],
    });
    expect(given.flatMap((v) => model.predict([{ v }]))).toEqual([0, 1]);
    expect(given.flatMap((v) => model.predict(Table.from([{ v }])))).toEqual([0, 1]);
  });

  test("but codes that differ in their zeros stay apart", () => {
    const model = trained({ v: ["007", "012", "012"] }, ["seven", "other", "other"]);
    expect(model.predict({ v: ["007", "07"] })).toEqual(["seven", "other"]);
  });
});

describe("in a column of numbers", () => {
  const X = asRows([0, 0, 5, 5, null, null]);
  const y = ["zero", "zero", "five", "five", "missing", "missing"];

  test("an empty cell is missing, never 0", () => {
    for (const cell of ["", null, undefined, Number.NaN]) {
      expect(trained(X.with(4, [cell]), y).predict([[cell], [0]])).toEqual(["missing", "zero"]);
    }
  });

  test("a word or an infinity is an error, after which the model still works", () => {
    const model = trained(X, y);
    for (const cell of ["abc", Number.POSITIVE_INFINITY]) {
      expectError(() => model.fit(X.with(2, [cell]), y), "INVALID_CELL", '"x0"', "row 2");
      expectError(() => model.predict([[cell]]), "INVALID_CELL", '"x0"', "row 0");
    }
    expect(model.predict(X)).toEqual(y);
    expect(model.fit(X, y).predict(X)).toEqual(y);
  });
});

describe("categories", () => {
  test("a few are all told apart, however rare", () => {
    const v = [...repeat(30, "a"), "b", "c"];
    expect(trained({ v }, v).predict({ v })).toEqual(v);
  });

  test("ids cannot be memorised", () => {
    const v = times(200, (i) => `id${i}`);
    expect(
      trained(
        { v },
        times(200, (i) => i % 2),
      ).getNLeaves(),
    ).toBe(1);
  });

  test("an unseen one joins the pool of rare ones, and is not missing", () => {
    const v = [...repeat(100, "common"), ...times(40, (i) => `rare${i}`), ...repeat(50, null)];
    const y = v.map((cell) => cell?.replace(/\d+/, "") ?? "missing");
    expect(trained({ v }, y).predict({ v: ["new", null, "common"] })).toEqual(["rare", "missing", "common"]);
  });

  test("with no pool, an unseen one follows the heavier child", () => {
    for (const v of [
      ["a", "a", "a", "b", null],
      ["a", "b", "b", "b", null],
    ]) {
      expect(trained({ v }, v.map(String)).predict({ v: ["new"] })).toEqual([v[2]]);
    }
  });

  test("one that never reached a node follows that node's heavier child", () => {
    for (const heavier of ["a", "b"]) {
      const X = { far: [0, 0, 0, 1, 1, 1, 1], v: ["a", "b", heavier, "a", "b", "c", "c"] };
      const y = X.v.map((cell, row) => (X.far[row] ? "far" : cell));
      expect(trained(X, y).predict([{ far: 0, v: "c" }])).toEqual([heavier]);
    }
  });

  test("past the limit, the rarest are pooled", () => {
    const y = times((LIMITS.categories + 6) * 10, (i) => Math.floor(i / 10));
    const X = { v: y.map((k) => `k${k}`) };
    expect(new DecisionTreeRegressor().fit(X, y).getNLeaves()).toBe(LIMITS.categories + 1);
  });
});

test("training data must have rows, and one label for each", () => {
  expectError(() => trained([], []), "TOO_FEW_ROWS", "no rows");
  expectError(() => trained([[1, 2], [3]], [0, 1]), "SHAPE_MISMATCH", "Row 1");
  expectError(() => trained([[1], [2]], [0]), "SHAPE_MISMATCH", "1 value for 2 rows");
  expectError(() => trained([[1], [2]], ["a", ""]), "INVALID_TARGET", "row 1");
});

test("a continuous target given to a classifier is named as such", () => {
  const X = asRows(times(200));
  for (const y of [
    times(200, (i) => (i % 5) / 4),
    times(200, (i) => i * 1000),
    times(200, (i) => `${i}.5`),
  ]) {
    expectError(() => trained(X, y), "INVALID_TARGET", "continuous", "regressor");
  }
});

test("too many classes are refused", () => {
  const y = times(LIMITS.classes + 1, (i) => `c${i}`);
  expectError(() => trained(asRows(times(y.length)), y), "LIMIT_EXCEEDED", "10,001 classes");
});
