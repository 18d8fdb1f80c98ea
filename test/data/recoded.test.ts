import * as c from "coppice";
import { loadPredictor } from "coppice/predict";
import { describe, expect, test } from "vitest";
import { stateOf } from "../../bindings/models/base/model";
import { latest } from "../import/support";
import { expectError } from "../support/expect";
import { times } from "../support/random";

const plan = times(60, (i) => ["no", "yes", "NA"][i % 3]);
const y = plan.map((word) => Number(word === "yes"));
const treeOn = (cells) =>
  new c.DecisionTreeClassifier().fit(
    { plan: cells },
    cells.map((cell) => Number(cell === "yes")),
  );
const rare = times(40, (i) => `plan ${i}`);

describe("a column that was fitted on words", () => {
  test.each([0, 1n, true, new Date(0)])("refuses %s, alone and beside known texts", (cell) => {
    const tree = treeOn(plan);
    expectError(() => tree.predict([{ plan: cell }]), "INVALID_CELL", /"plan" .* row 0 .*"NA", "no", "yes"/);
    expectError(() => tree.predict([["no"], [cell]]), "INVALID_CELL", "row 1");
  });

  test("refuses codes in a typed array or a table, and booleans in a table", () => {
    for (const X of [
      { data: Float32Array.of(0, 1), shape: [2, 1] },
      c.Table.from({ plan: [0, 1] }),
      c.Table.from({ plan: [true, false] }),
    ])
      expectError(() => treeOn(plan).predict(X), "INVALID_CELL", "stands for");
  });

  test("refuses codes in every kind of model, and once saved", () => {
    for (const model of [
      new c.HistGradientBoostingClassifier({ maxIter: 2 }),
      new c.LogisticRegression(),
      new c.Scorecard(),
      new c.FeatureSelector({ ranker: new c.DecisionTreeClassifier() }),
      new c.Pipeline({ fill: new c.SimpleImputer(), tree: new c.DecisionTreeClassifier() }),
    ])
      expectError(() => model.fit({ plan }, y).predict({ plan: [0, 1] }), "INVALID_CELL", "stands for");
    const served = loadPredictor(c.saveModel(treeOn([...plan, ...rare])));
    expectError(() => served.predict([{ plan: 1 }]), "INVALID_CELL", "stands for");
  });

  test.each(["xgboost", "lightgbm"])("refuses pandas' codes in a model from %s", (library) => {
    const model = c.loadModel(c.saveModel(latest(library, "pandas categories").open()));
    const { fields } = stateOf(model).schema;
    const words = fields.find(
      ({ categories }) => categories.length > 0 && categories.every((text) => Number.isNaN(Number(text))),
    );
    const row = fields.map((field) => (field === words ? 1 : null));
    expectError(() => model.predict([row]), "INVALID_CELL", "stands for");
  });

  test("takes any text as unseen, and any missing value", () => {
    expect(treeOn(plan).predict({ plan: ["1", "true", null, Number.NaN] })).toEqual([0, 0, 0, 0]);
  });

  test("is cross-validated though one row has a number", () => {
    const scores = c.crossValScore(new c.DecisionTreeClassifier(), { plan: plan.with(0, 0) }, y);
    expect([...scores]).toEqual([1, 1, 1, 1, 1]);
  });
});

test("a number may be a new category where training had one, even in the pool", () => {
  expect(treeOn([...plan, "1"]).predict({ plan: [2] })).toEqual([0]);
  expect(treeOn([...plan, ...rare, 911]).predict({ plan: [911, 912] })).toEqual([0, 0]);
});

test("booleans that are categories are found as 1 and 0, unless there are other categories", () => {
  const fitOn = (x) => new c.DecisionTreeRegressor({ categorical: ["x"] }).fit({ x }, [1, 2, 3, 3]);
  expect([...fitOn([true, false, null, null]).predict({ x: [1, 0, "1", "0"] })]).toEqual([1, 2, 1, 2]);
  expect([...fitOn([true, false, "maybe", "maybe"]).predict({ x: [1, 0] })]).toEqual([3, 3]);
});
