import { fromOnnx } from "coppice/onnx";
import { expect, test } from "vitest";
import { latest, VARIED } from "../../import/support";
import { fixture, pipelineCase } from "../../onnx/support";
import { expectSameScores, score } from "./support";

/** Rows or records under the model's own names. */
function recordsFor({ featureNamesIn }, rows) {
  return rows.map((row) =>
    Object.fromEntries(Object.values(row).map((cell, j) => [featureNamesIn[j], cell])),
  );
}

export function testImported() {
  test.each(VARIED)("$title of $maker", async ({ open, rows }) => {
    const model = open();
    await expectSameScores(model, recordsFor(model, rows));
  });

  test.for(["sklearn-columns", "sklearn-marker", "catboost-two"])(
    "%s from ONNX scores as in predict",
    (name) => {
      const { model, X } = pipelineCase(name);
      return expectSameScores(model, X);
    },
  );

  test("a column of numbers takes booleans, and a float32 stays exact", async () => {
    const model = fromOnnx(fixture("xgboost-regressor"));
    const rows = [true, false, null].flatMap((x0) =>
      [0.1, -0.7].map((x1) => ({ x0, x1: Math.fround(x1), x2: 0, x3: 4 })),
    );
    await expectSameScores(model, rows, { kinds: { x1: "float", x3: "integer" } });
  });

  test("a row that predict refuses stops the query", async () => {
    const coded = latest("xgboost", "category codes");
    const model = coded.open();
    const [row] = recordsFor(model, coded.rows);
    const allOf = (cell) => [Object.fromEntries(Object.keys(row).map((name) => [name, cell]))];
    await expect(score(model, allOf(1.5))).rejects.toThrow("not a whole number");

    const forest = fromOnnx(fixture("sklearn-forest-regressor"));
    const rows = [0, null].map((x0) => ({ x0, x1: 0, x2: 0, x3: 0 }));
    await expect(score(forest, rows)).rejects.toThrow(/"x0" has a missing value. skl2onnx/);

    const strict = pipelineCase("sklearn-strict");
    await expect(score(strict.model, [{ ...strict.X[0], town: "Atlantis" }])).rejects.toThrow(
      '"town" has a category',
    );
  });
}
