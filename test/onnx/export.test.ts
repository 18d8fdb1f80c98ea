import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  LinearRegression,
  LogisticRegression,
  loadModel,
  RandomForestClassifier,
  RandomForestRegressor,
  SMOTE,
  saveModel,
} from "coppice";
import { readCsv } from "coppice/csv";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { describe, expect, test } from "vitest";
import { stateOf } from "../../bindings/models/base/model";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { expectServed, expectTravels, feedsFor, mixedTable, run, stepFrom } from "./support";

describe("tree models", () => {
  test.each([0, 2, 3, 7])(
    "trees and forests of %i classes keep text columns and missing values",
    async (classCount) => {
      const { X, y, w, probes } = mixedTable(classCount, classCount, "spread");
      const tree = new (classCount ? DecisionTreeClassifier : DecisionTreeRegressor)({ minSamplesLeaf: 2 });
      const forest = new (classCount ? RandomForestClassifier : RandomForestRegressor)({ nEstimators: 10 });
      await expectTravels(tree.fit(X, y, { sampleWeight: w }), probes);
      await expectTravels(forest.fit(X, y, { sampleWeight: w }), probes);
    },
  );

  test("a model without text takes one matrix, and keeps its column names in the file", async () => {
    const { X, y } = loadBreastCancer();
    const forest = new RandomForestClassifier({ nEstimators: 10 }).fit(X, y);
    expect(Object.keys(feedsFor(forest, X))).toEqual(["X"]);
    await expectTravels(forest, X);
    const reversed = X.select([...X.names].reverse());
    expect(fromOnnx(toOnnx(forest)).predict(reversed)).toEqual(forest.predict(X));
  });

  test("the Titanic passengers get the same classes, pooled names and tickets included", async () => {
    const { X, y } = loadTitanic();
    await expectTravels(new RandomForestClassifier({ nEstimators: 10, maxDepth: 8 }).fit(X, y), X);
  });

  test("thresholds part neighbouring float64 values", async () => {
    const values = [-1e300, 1e-300, 0.1, 1.7e12, 2 ** 53, 1e300].flatMap((x) =>
      times(4, (k) => stepFrom(x, k)),
    );
    const tree = new DecisionTreeRegressor().fit(asRows(values), times(values.length));
    const { prediction } = await expectTravels(tree, asRows(values));
    expect(Array.from(prediction.data)).toEqual(times(values.length));
  });

  test.each([
    ["number", 1, 1e308],
    ["text", "a", "b"],
  ])("a split of present from missing values holds for any %s", async (_, present, unseen) => {
    const tree = new DecisionTreeClassifier().fit(asRows([present, present, present, null]), [0, 0, 0, 1]);
    const { label } = await expectTravels(tree, asRows([present, unseen, null]));
    expect(Array.from(label.data, Number)).toEqual([0, 0, 1]);
  });

  test.each([1e-300, 1, 1e12, 1e99])("predictions of the order of %d keep their digits", async (size) => {
    const { X, y, probes } = mixedTable(1, 0);
    const target = y.map((value) => size * (1 + value / 1e6));
    const forest = new RandomForestRegressor({ nEstimators: 20, maxDepth: 4 }).fit(X, target);
    const { prediction } = await expectTravels(forest, probes);
    const inUnits = (values) => values.map((value) => value / size);
    expectClose(inUnits(prediction.data), inUnits(forest.predict(probes)), 1e-13);
  });

  test("a thousand categories, with rare and unseen ones pooled", async () => {
    const random = seeded(3);
    const effects = times(1100, () => random.below(3));
    const codes = [...times(10_000, (i) => i % 1000), ...times(100, (i) => 1000 + i)];
    const rows = (list) => list.map((code) => ({ shop: `shop ${code}` }));
    const y = codes.map((code) => (code < 1000 ? effects[code] : 3));
    const tree = new DecisionTreeClassifier().fit(rows(codes), y);
    const { label } = await expectTravels(tree, rows(times(1200)));
    expect(label.data.at(-1)).toBe(3n);
  });

  test("booleans, dates and coded columns", async () => {
    const random = seeded(5);
    const X = times(120, (i) => ({
      member: i % 7 ? random.next() < 0.5 : null,
      joined: new Date(1.7e12 + i),
      region: random.below(5),
    }));
    const y = X.map(({ member, region }, i) => Number(member) + (region % 2) + (i % 3));
    await expectTravels(new DecisionTreeRegressor({ categorical: ["region"] }).fit(X, y), X);
  });

  test("a column may be named like an output", async () => {
    const X = { label: ["a", "b", "ü😀"], Identity_3: [1, 2, 3] };
    const tree = new DecisionTreeClassifier().fit(X, ["x", "y", "z"]);
    const outputs = await run(toOnnx(tree), feedsFor(tree, X));
    expect(outputs.label_.data).toEqual(["x", "y", "z"]);
  });

  test.each([2, 3])("a tie among %i classes goes to the first", async (classCount) => {
    const { X, y, probes } = mixedTable(9, classCount);
    const forest = new RandomForestClassifier({ nEstimators: 10 }).fit(X, y);
    const sorted = forest
      .predictProba(probes)
      .toArray()
      .map((row) => row.sort((a, b) => b - a));
    expect(sorted.filter(([first, second]) => first === second).length).toBeGreaterThan(5);
    await expectTravels(forest, probes);
  });

  test.each([2, 3])("a lead too small for float32 still wins among %i classes", async (classCount) => {
    const sampleWeight = times(classCount, (k) => 1 + k * 1e-12);
    const tree = new DecisionTreeClassifier().fit(
      times(classCount, () => [0]),
      times(classCount),
      { sampleWeight },
    );
    const { label } = await expectTravels(tree, [[0]]);
    expect(Number(label.data[0])).toBe(classCount - 1);
  });

  test.each([
    ["string", ["no", "yes", "é"]],
    ["int64", [-5, 2 ** 40, 7]],
    ["float64", [0.5, 1.5]],
    ["bool", [true, false]],
    ["int64", [1n, 2n]],
    ["int64", [-(2n ** 63n), 2n ** 53n + 1n, 3n]],
    ["string", ["alone"]],
    ["bool", [true]],
  ])("labels come out as %s: case %#", async (type, labels) => {
    const X = asRows(times(labels.length));
    const { label } = await expectTravels(new DecisionTreeClassifier().fit(X, labels), X);
    expect(label.type).toBe(type);
  });

  test("a tree that is one leaf", async () => {
    await expectTravels(new DecisionTreeRegressor().fit([[1], [2]], [0, 0]), [[3], [null]]);
  });

  test("a tree 1,500 levels deep", async () => {
    const X = asRows(times(1500));
    const tree = new DecisionTreeClassifier().fit(
      X,
      times(1500, (i) => i % 2),
    );
    expect(tree.getDepth()).toBe(1499);
    await expectTravels(tree, X);
  });

  test("exporting twice gives the same bytes and leaves the model as it was", () => {
    const { X, y } = mixedTable(2, 3);
    const forest = new RandomForestClassifier({ nEstimators: 3 }).fit(X, y);
    const before = structuredClone(stateOf(forest).ensemble);
    expect(Buffer.from(toOnnx(forest)).equals(toOnnx(forest))).toBe(true);
    expect(stateOf(forest).ensemble).toEqual(before);
  });
});

describe("linear models", () => {
  test.each([0, 2, 4])("with %i classes, text columns and imputed missing values", async (classCount) => {
    const { X, y, probes } = mixedTable(4, classCount);
    const model = new (classCount ? LogisticRegression : LinearRegression)({ missing: "impute" }).fit(X, y);
    await expectServed(model, probes, 1e-12);
  });

  test("rare categories share a coefficient, and a missing value that was never seen has none", async () => {
    const X = times(200, (i) => ({ town: i < 140 ? `big ${i % 4}` : `small ${i}` }));
    const model = new LinearRegression({ missing: "impute" }).fit(
      X,
      times(200, (i) => (i < 140 ? i % 4 : 9)),
    );
    const { prediction } = await expectServed(model, [
      { town: "big 2" },
      { town: "elsewhere" },
      { town: null },
    ]);
    expectClose(prediction.data.slice(0, 2), [2, 9]);
  });

  test("timestamps lose no digits", async () => {
    const X = asRows(times(20, (i) => 1.7e12 + i));
    const { prediction } = await expectServed(
      new LinearRegression().fit(
        X,
        times(20, (i) => i / 3),
      ),
      X,
    );
    expectClose(
      prediction.data,
      times(20, (i) => i / 3),
      1e-12,
    );
  });

  test("columns of numbers alone, and a shifted prior", async () => {
    const { X, y } = loadBreastCancer();
    await expectServed(new LogisticRegression().fit(X, y).withPrior(0.1), X, 1e-11);
  });

  test("a model that refuses missing values refuses them when served", async () => {
    const X = { size: [1, 2, 3, 4], kind: ["a", "b", "a", "b"] };
    const model = new LogisticRegression().fit(X, ["no", "no", "yes", "yes"]);
    await expectServed(model, { size: [2.5, 9], kind: ["c", "a"] });
    for (const missing of [{ size: [1, null] }, { kind: ["a", null] }]) {
      const feeds = feedsFor(model, { size: [1, 2], kind: ["a", "b"], ...missing });
      await expect(run(toOnnx(model), feeds)).rejects.toThrow(/a cell is missing/);
    }
  });
});

describe("the cells that training took as missing", () => {
  const table = readCsv(
    [
      "x,z,t,code,y",
      ...times(60, (i) => {
        const cells = [
          [1, -999, 5, 99, 7][i % 5],
          [2, 3, -1][i % 3],
          ["a", "none", "b", "b"][i % 4],
          [3, 4, "-1.0"][(i % 7) % 3],
        ];
        const isMissing = [i % 5 === 1 || i % 5 === 3, i % 3 === 2, i % 4 === 1, (i % 7) % 3 === 2];
        return [...cells, isMissing.reduce((sum, flag, j) => sum + flag * 10 ** j, i % 2)];
      }),
    ].join("\n"),
    { missing: { x: ["-999", "99"], z: ["-1"], t: ["none"], code: ["-1.0"] } },
  );
  const rows = [-999, 99, -998, -1, 1].flatMap((x) =>
    [-1, -999].flatMap((z) =>
      ["none", "a", "other"].flatMap((t) => [3, -1].map((code) => ({ x, z, t, code }))),
    ),
  );

  test.each([[["x", "z"]], [["x", "z", "t", "code"]]])("are missing in the file too: %j", async (names) => {
    const [X, y] = [table.select(names), table.column("y")];
    const categorical = names.filter((name) => name === "code");
    const tree = new DecisionTreeRegressor({ categorical }).fit(X, y);
    expect(tree.predict([rows[0]])[0]).toBeGreaterThanOrEqual(11);
    await expectTravels(tree, rows);
    await expectServed(new LinearRegression({ missing: "impute" }).fit(X, y), rows);
  });
});

test("a column of words still refuses a number after export and import, though it pools rare ones", () => {
  const X = { town: times(200, (i) => (i < 140 ? `big ${i % 4}` : `small ${i}`)) };
  const tree = new DecisionTreeRegressor().fit(
    X,
    times(200, (i) => i % 4),
  );
  for (const model of [tree, fromOnnx(toOnnx(tree))])
    expectError(() => model.predict([{ town: 3 }]), "INVALID_CELL", "fitted on the texts");
});

test("what cannot be exported is an error that says why", () => {
  const fitted = (X, y) => () => toOnnx(new DecisionTreeClassifier().fit(asRows(X), y));
  expectError(() => toOnnx(new RandomForestClassifier()), "NOT_FITTED");
  expectError(() => toOnnx(new SMOTE()), "UNSUPPORTED", "SMOTE", "tree model or a linear model");
  expectError(() => toOnnx(null), "INVALID_INPUT", "null");
  expectError(fitted([1, 2], [1n, 2n ** 63n]), "UNSUPPORTED", "9223372036854775808n");
  expectError(fitted(["a", "b\ud83d"], [0, 1]), "UNSUPPORTED", "half of a character");
});

test("a subclass is exported unless it predicts in its own way", () => {
  class Shallow extends DecisionTreeRegressor {
    constructor() {
      super({ maxDepth: 1 });
    }
  }
  class Doubled extends LinearRegression {
    predict(X) {
      return super.predict(X).map((value) => 2 * value);
    }
  }
  class Inherited extends Doubled {}
  class Flipped extends DecisionTreeClassifier {
    predictProba = (X) => super.predictProba(X.map(([x]) => [-x]));
  }
  const fitted = (model) => model.fit([[1], [2], [3]], [0, 1, 1]);
  expect(toOnnx(fitted(new Shallow()))).toEqual(toOnnx(fitted(new DecisionTreeRegressor({ maxDepth: 1 }))));
  for (const Model of [Doubled, Inherited, Flipped])
    expectError(() => toOnnx(fitted(new Model())), "UNSUPPORTED", "your own predict");
  expect(toOnnx(loadModel(saveModel(fitted(new Doubled()))))).toEqual(toOnnx(fitted(new LinearRegression())));
});
