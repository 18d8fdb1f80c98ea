// Every objective and mode, under several versions, against what the library itself gave.

import { shapValues } from "coppice";
import { describe, expect, test } from "vitest";
import { stateOf } from "../../bindings/models/base/model";
import { expectClose, expectError } from "../support/expect";
import { CASES, outputsOf } from "./support";

const REFUSALS = {
  quantiles: ["UNSUPPORTED", "2 targets, labels or quantiles"],
  targets: ["UNSUPPORTED", "2 targets"],
  gblinear: ["UNSUPPORTED", '"gblinear"'],
  "linear trees": ["UNSUPPORTED", "linear_tree"],
  "categories beyond ASCII": ["INVALID_OPTION", '"town"', "option categories"],
  settings: ["UNSUPPORTED", "save_config", "save_model"],
  pickle: ["INVALID_MODEL", "pickle", "save_model"],
  "json dump": ["INVALID_MODEL", "dump", "save_model"],
  "text dump": ["INVALID_MODEL", "dump", "save_model"],
  "old binary": ["INVALID_MODEL", "old binary format", "save_model"],
  "JSON dump of LightGBM": ["INVALID_MODEL", "dump", "save_model"],
};

function expectPredictions(model, X, { predictions, labels, maker }) {
  if (labels) expect(model.predict(X)).toEqual(labels);
  if (!predictions) return;
  const outputs = outputsOf(model, X);
  // XGBoost adds its trees up in float32. The exponential of a large sum shows more of that rounding than the sum does.
  if (maker.startsWith("xgboost") && stateOf(model).ensemble.link === "Exp")
    return expectClose(outputs.map(Math.log), predictions.map(Math.log), 1e-6);
  // Of two classes, a booster gives only the second's probability.
  const isSecondOnly = outputs.length === 2 * predictions.length;
  expectClose(isSecondOnly ? outputs.filter((_, i) => i % 2) : outputs, predictions, 1e-6);
}

/** The libraries give, for each row and output, a value per column and then the base value. */
function expectShap(model, X, { shap, file }) {
  const width = model.featureNamesIn.length + 1;
  const outputCount = shap.length / X.length / width;
  const explained = (outputCount > 1 ? model.classes : [null]).map((label) =>
    shapValues(model, X, { class: label }),
  );
  const values = X.flatMap((_, row) =>
    explained.flatMap(({ values, baseValue }) => [...values.row(row), baseValue]),
  );
  // LightGBM explains the sum of a random forest's trees, and not their mean, which is what it predicts.
  const treeCount = file.includes("\naverage_output") ? String(file).match(/^Tree=/gm).length : 1;
  expectClose(
    values,
    shap.map((value) => value / treeCount),
    1e-5,
  );
}

describe.each([...new Set(CASES.map(({ maker }) => maker))])("a file of %s", (maker) => {
  const cases = CASES.filter((each) => each.maker === maker);
  const isRefused = ({ title }) => title.startsWith("refused: ");

  test.each(cases.filter((each) => !isRefused(each)))(
    "gives the library's own results: $title",
    (recorded) => {
      const { open, rows, ubjson, shap, gains } = recorded;
      const model = open();
      // Before version 1.4, XGBoost saved no names.
      const X = /^xgboost-1\.[0-3]/.test(maker) ? rows.map(Object.values) : rows;
      expectPredictions(model, X, recorded);
      expect(X.flatMap((row) => [...outputsOf(model, [row])])).toEqual([...outputsOf(model, X)]);
      if (shap) expectShap(model, X, recorded);
      if (ubjson) expect(outputsOf(open({}, ubjson), X)).toEqual(outputsOf(model, X));
      const total = gains?.reduce((sum, gain) => sum + gain);
      if (gains)
        expectClose(
          model.featureImportances,
          gains.map((gain) => gain / (total || 1)),
          1e-5,
        );
    },
  );

  test.each(cases.filter(isRefused))("is $title", ({ title, open }) => {
    expectError(open, ...REFUSALS[title.replace("refused: ", "")]);
  });
});
