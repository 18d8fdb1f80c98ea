// An imported model serves wherever another tree model does.

import { loadModel, partialDependence, saveModel, shapValues } from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { plotTree } from "coppice/plot";
import { loadPredictor } from "coppice/predict";
import { describe, expect, test } from "vitest";
import { Schema } from "../../bindings/data/schema";
import { stateOf, withState } from "../../bindings/models/base/model";
import { expectServed } from "../onnx/support";
import { expectClose, expectError } from "../support/expect";
import { times } from "../support/random";
import { latest, outputsOf, VARIED } from "./support";

describe.each(VARIED)("$title of $maker", ({ open, rows }) => {
  const model = open();
  const expected = outputsOf(model, rows);
  const explained = { class: model.classes?.[1] };

  test("is saved and loaded, whole or compact", () => {
    const [whole, compact] = [false, true].map((compact) => loadModel(saveModel(model, { compact })));
    for (const loaded of [whole, compact]) expect(outputsOf(loaded, rows)).toEqual(expected);
    expect(shapValues(whole, rows, explained).values).toEqual(shapValues(model, rows, explained).values);
    expect(plotTree(whole)).toBe(plotTree(model));
    expectError(() => compact.featureImportances, "UNSUPPORTED");
  });

  test("is served by the small predictor", () => {
    expect(outputsOf(loadPredictor(saveModel(model, { compact: true })), rows)).toEqual(expected);
  });

  test("is exported to ONNX", async () => {
    await expectServed(
      model,
      rows
        .map(Object.values)
        .map((cells) => Object.fromEntries(cells.map((cell, j) => [model.featureNamesIn[j], cell]))),
      2e-7,
    );
  });

  test("has the partial dependence of its own predictions", () => {
    const X = rows.map(Object.values);
    const { average } = partialDependence(model, X, 0, {
      ...explained,
      customValues: { [model.featureNamesIn[0]]: [0, 0.5] },
    });
    const width = expected.length / X.length;
    const meanAt = (value) =>
      outputsOf(
        model,
        X.map((cells) => cells.with(0, value)),
      ).reduce((sum, each, i) => sum + each * (i % width === Math.min(1, width - 1)), 0) / X.length;
    expectClose(average, [0, 0.5].map(meanAt));
  });
});

test.each(VARIED.filter(({ title }) => title.includes("missing")))(
  "$title of $maker keeps the numbers that it takes as missing, through ONNX and back",
  ({ open, rows }) => {
    const model = open();
    expectClose(outputsOf(fromOnnx(toOnnx(model)), rows), outputsOf(model, rows), 1e-14);
  },
);

test("a batch on workers, which is scanned, has the bits of single rows", async () => {
  const { open, rows } = latest("lightgbm", "one against all");
  const [model, X] = [open(), times(20, () => rows).flat()];
  const { data } = await model.predictProbaAsync(X, { threads: 2 });
  expect([...data]).toEqual(X.flatMap((row) => [...outputsOf(model, [row])]));
});

test("a drawn tree has LightGBM's rows and XGBoost's cover, each by its name", () => {
  expect(plotTree(latest("lightgbm", "binary").open())).toContain("400 rows");
  const drawn = plotTree(latest("xgboost", "reg:squarederror").open());
  expect(drawn).toContain("cover 400");
  expect(drawn).not.toContain(" rows");
});

test("a column that refuses missing values says why, also once it is saved", () => {
  const model = latest("lightgbm", "regression").open();
  const state = stateOf(model);
  const fields = state.schema.fields.map((field) => ({ ...field, refusesMissing: "Fill it in." }));
  const strict = withState(model.clone(), { ...state, schema: new Schema({ hasNames: false, fields }) });
  for (const each of [strict, loadModel(saveModel(strict))]) {
    expect(each.predict([[1, 2, 3]])).toEqual(model.predict([[1, 2, 3]]));
    for (const X of [[[1, null, 3]], { data: Float64Array.of(1, Number.NaN, 3, 1, 2, 3), shape: [2, 3] }])
      expectError(() => each.predict(X), "INVALID_CELL", '"x1" is missing at row 0', "Fill it in.");
  }
  expectError(() => toOnnx(strict), "UNSUPPORTED", "missing values");
});
