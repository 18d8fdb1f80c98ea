// The TreeEnsemble of ai.onnx.ml 5, on random trees, beside onnxruntime.

import { fromOnnx } from "coppice/onnx";
import { expect, test } from "vitest";
import { DataType, ML_DOMAIN } from "../../addons/onnx/format";
import { doubles } from "../../addons/onnx/tensors";
import { expectClose, expectError } from "../support/expect";
import { seeded, times } from "../support/random";
import { node, treeEnsembleFile } from "./files";
import { numbersOf, run } from "./support";

function rowsFor(seed) {
  const random = seeded(seed);
  const orMissing = (value) => (random.next() < 0.15 ? Number.NaN : value);
  return times(200, () => [random.below(9) / 4, random.normal(), 100 + random.below(8)].map(orMissing));
}

test.each([
  ["a sum", {}],
  ["an average", { aggregate_function: 0 }],
])("%s of trees with every kind of split gives onnxruntime's numbers", async (_, changes) => {
  for (let seed = 0; seed < 5; seed++) {
    const [bytes, X] = [treeEnsembleFile(seed, { changes }), rowsFor(seed)];
    expectClose(fromOnnx(bytes).predict(X), (await run(bytes, { X: ["float64", X] })).y.data, 1e-14);
  }
});

test.each([2, 3])(
  "%i scores with base values, a softmax and labels are a classifier",
  async (targetCount) => {
    const classes = ["c", "a", "b"].slice(0, targetCount);
    const bytes = treeEnsembleFile(7, {
      targetCount,
      constants: [{ ...doubles([0.5, -0.25, 0].slice(0, targetCount)), name: "base" }],
      after: [
        node("Add", ["y", "base"], ["raw"]),
        node("Softmax", ["raw"], ["shares"], { axis: 1 }),
        node("ArgMax", ["shares"], ["index"], { axis: 1, keepdims: 0 }),
        {
          ...node("LabelEncoder", ["index"], ["label"], {
            keys_int64s: [...classes.keys()],
            values_strings: classes,
          }),
          domain: ML_DOMAIN,
        },
      ],
      outputs: ["label", "shares"],
    });
    const [model, X] = [fromOnnx(bytes), rowsFor(7)];
    const { label, shares } = await run(bytes, { X: ["float64", X] });
    expect(model.predict(X)).toEqual([...label.data]);
    const probabilities = model.predictProba(X);
    expectClose(
      X.flatMap((_, row) => classes.map((each) => probabilities.forClass(each)[row])),
      shares.data,
      1e-12,
    );
  },
);

test("the logistic transform of one score is a regressor of the probability", () => {
  const [raw, linked] = [0, 2].map((post_transform) =>
    fromOnnx(treeEnsembleFile(3, { changes: { post_transform } })),
  );
  const X = rowsFor(3);
  expectClose(
    numbersOf(linked, X),
    raw.predict(X).map((score) => 1 / (1 + Math.exp(-score))),
    1e-14,
  );
});

test.each([
  ["UNSUPPORTED", '"MAX"', { aggregate_function: 3 }],
  ["UNSUPPORTED", '"PROBIT"', { post_transform: 4 }],
  ["INVALID_MODEL", "shared or absent", { tree_roots: [0, 0] }],
  ["INVALID_MODEL", "shared or absent", { tree_roots: [9_999] }],
  ["INVALID_MODEL", "leaf that does not exist", { leaf_targetids: [0] }],
  ["INVALID_MODEL", "no members", { membership_values: { dims: [0], dataType: DataType.double } }],
])("a file that cannot be read is %s, naming %s", (code, part, changes) => {
  expectError(() => fromOnnx(treeEnsembleFile(1, { changes })), code, part);
});
