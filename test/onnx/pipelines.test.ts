import { loadModel, saveModel } from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { loadPredictor } from "coppice/predict";
import { describe, expect, test } from "vitest";
import { DataType, MODEL } from "../../addons/onnx/format";
import { decode, encode } from "../../addons/onnx/protobuf";
import { stateOf } from "../../bindings/models/base/model";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { classifierFile, file, node, port, stump } from "./files";
import { fixture, numbersOf, PIPELINES, pipelineCase, run, stepFrom } from "./support";

const floats = (values) => ({ dims: [values.length], dataType: DataType.float, floats: values });

describe.each(Object.keys(PIPELINES).filter((name) => PIPELINES[name].X))("%s", (name) => {
  test("gives its maker's predictions, also saved and a row at a time", async () => {
    const { model, X, values, labels } = pipelineCase(name);
    for (const each of [model, loadModel(saveModel(model)), await loadPredictor(saveModel(model))]) {
      expectClose(numbersOf(each, X), values, 1e-6);
      if (labels) expect(each.predict(X)).toEqual(labels);
    }
    expect(X.flatMap((row) => [...numbersOf(model, [row])])).toEqual([...numbersOf(model, X)]);
  });
});

describe("the steps of a pipeline", () => {
  test.each(["sklearn-scalers", "sklearn-scaled-routes"])(
    "in %s, each threshold is where onnxruntime changes sides",
    async (name) => {
      const { model, X, bytes } = pipelineCase(name);
      const { schema, ensemble } = stateOf(model);
      const rows = X.slice(0, 12).map(Object.values);
      const probes = ensemble.members.flatMap(({ nodes: { feature, threshold, span } }) =>
        [...feature.keys()]
          .filter((at) => feature[at] >= 0 && span[at] === 0 && Math.abs(threshold[at]) < 1e30)
          .flatMap((at) =>
            [0, 1].flatMap((up) => rows.map((row) => row.with(feature[at], stepFrom(threshold[at], up)))),
          ),
      );
      expect(probes.length).toBeGreaterThan(100 * schema.names.length);
      const numbers = probes.map((row) => row.map((cell) => cell ?? Number.NaN));
      // Its ZipMap is of a type that onnxruntime-web cannot return.
      const { graph, ...rest } = decode(MODEL, bytes);
      const nodes = graph.nodes.filter(({ operator }) => operator !== "ZipMap");
      const scores = nodes.find(({ operator }) => operator.startsWith("Tree")).outputs.at(-1);
      const bare = encode(MODEL, { ...rest, graph: { ...graph, nodes, outputs: [{ name: scores }] } });
      const outputs = await run(bare, { X: ["float32", numbers] });
      expectClose(numbersOf(model, probes), outputs[scores].data, 1e-6);
    },
  );

  test("any chain of arithmetic, rising or falling, parts the same floats as running it does", () => {
    const random = seeded(1);
    const OPERATIONS = {
      Add: (a, b) => a + b,
      Sub: (a, b) => a - b,
      Mul: (a, b) => a * b,
      Div: (a, b) => a / b,
    };
    const draw = () => Math.fround(random.normal() * 10 ** (random.below(7) - 3));
    for (let trial = 0; trial < 200; trial++) {
      const steps = times(1 + random.below(4), () => [random.pick(Object.keys(OPERATIONS)), draw()]);
      const [mode, bound] = [random.pick(["BRANCH_LEQ", "BRANCH_GT"]), draw()];
      const model = fromOnnx(
        file({
          inputs: [port("x0", DataType.float, undefined, 1)],
          constants: steps.map(([, by], i) => ({ ...floats([by]), name: `by${i}` })),
          nodes: [
            ...steps.map(([name], i) => node(name, [`x${i}`, `by${i}`], [`x${i + 1}`])),
            stump(`x${steps.length}`, "y", {
              nodes_modes: [mode, "LEAF", "LEAF"],
              nodes_values: [bound, 0, 0],
            }),
          ],
          outputs: [{ name: "y" }],
        }),
      );
      const [threshold] = stateOf(model).ensemble.members[0].nodes.threshold;
      const probes = [threshold, stepFrom(threshold, 1), draw(), -1e300, 1e300, Number.NaN];
      const wanted = probes.map((x) => {
        const value = steps.reduce((a, [name, by]) => Math.fround(OPERATIONS[name](a, by)), Math.fround(x));
        return (mode === "BRANCH_LEQ" ? value <= bound : value > bound) ? 1 : 2;
      });
      expect(wanted[0]).not.toBe(wanted[1]);
      expect([...model.predict(asRows(probes))]).toEqual(wanted);
    }
  });

  test("the model takes the table's own columns, and none of those that the pipeline drops", () => {
    const { model, X } = pipelineCase("sklearn-encoders");
    expect(model.featureNamesIn).toEqual(["age", "fare", "deck", "town", "sex", "member"]);
    expect(model.predict(X.map(({ fare, deck, town }) => ({ fare, deck, town })))).toEqual(model.predict(X));
  });

  test("a missing text is what its imputer takes as missing", () => {
    for (const [name, marker] of [
      ["sklearn-columns", ""],
      ["sklearn-constant-fill", "?"],
    ]) {
      const { model, X, values } = pipelineCase(name);
      expect(X.some(({ town }) => town === marker)).toBe(true);
      expectClose(
        numbersOf(
          model,
          X.map((row) => ({ ...row, town: row.town === marker ? null : row.town })),
        ),
        values,
        1e-6,
      );
    }
  });

  test("a category that scikit-learn would refuse is an error, also after saving", () => {
    const { model: opened, X } = pipelineCase("sklearn-strict");
    const model = loadModel(saveModel(opened));
    expectError(
      () => model.predict([X[0], { ...X[0], town: "Lima" }]),
      "INVALID_CELL",
      '"Lima" at row 1',
      '"Bern"',
    );
    expectError(() => model.predict([{ ...X[0], deck: 5 }]), "INVALID_CELL", '"deck"');
    expectError(
      () => model.predict([{ ...X[0], sex: null }]),
      "INVALID_CELL",
      '"sex" is missing',
      "SimpleImputer",
    );
    expectError(() => toOnnx(model), "UNSUPPORTED", "refuses");
  });
});

describe("a missing value whose route the file lacks", () => {
  const withProducer = (name, changes) => encode(MODEL, { ...decode(MODEL, fixture(name)), ...changes });
  const row = [null, 0, 0, 0];

  test.each(["sklearn-tree-regressor", "sklearn-forest-three", "sklearn-extra-two"])(
    "is an error in %s, with the remedy",
    (name) => {
      const model = loadModel(saveModel(fromOnnx(fixture(name))));
      for (const X of [
        [row],
        [[0, 0, 0, 0], row],
        { data: Float64Array.of(Number.NaN, 0, 0, 0), shape: [1, 4] },
      ]) {
        expectError(() => model.predict(X), "INVALID_CELL", '"x0" is missing', "skl2onnx", "SimpleImputer");
      }
    },
  );

  test("is an error only in the columns that no imputer fills", () => {
    const { model, X } = pipelineCase("sklearn-columns");
    expectError(
      () => model.predict([{ ...X[0], age: null, member: null }]),
      "INVALID_CELL",
      '"member" is missing',
    );
  });

  test("is an error after an OrdinalEncoder, whose file gives it a code", () => {
    const { model } = pipelineCase("sklearn-ordinal-missing");
    expectError(() => model.predict([{ town: null, sex: "male" }]), "INVALID_CELL", '"town" is missing');
  });

  test("points to LightGBM's own file where an early onnxmltools wrote it", () => {
    const early = fromOnnx(withProducer("lightgbm-regressor", { producerVersion: "1.7.0" }));
    expectError(() => early.predict([row]), "INVALID_CELL", "1.7.0", "fromLightgbm");
    const later = fromOnnx(withProducer("lightgbm-regressor", { producerVersion: "1.10.0" }));
    expect(later.predict([row])).toEqual(fromOnnx(fixture("lightgbm-regressor")).predict([row]));
  });

  test("points to XGBoost's own file where there are no routes at all", () => {
    const { graph } = decode(MODEL, fixture("xgboost-regressor"));
    const nodes = graph.nodes.map((each) => ({
      ...each,
      attributes: each.attributes.filter(({ name }) => !name.includes("missing")),
    }));
    const model = fromOnnx(withProducer("xgboost-regressor", { graph: { ...graph, nodes } }));
    expectError(() => model.predict([row]), "INVALID_CELL", "fromXgboost");
  });
});

test.each([
  ["wrong-categories", "UNSUPPORTED", "categorical_features"],
  ["wrong-empty-column", "UNSUPPORTED", "keep_empty_features"],
  ["wrong-indicator", "INVALID_MODEL", "add_indicator"],
  ["wrong-sparse", "UNSUPPORTED", "sparse_output=False"],
  ["wrong-threshold", "UNSUPPORTED", "set_probability_threshold"],
  ["wrong-absent-classes", "UNSUPPORTED", "classes_count"],
  ["wrong-several-labels", "UNSUPPORTED", "MultiLogloss"],
  ["wrong-forest-regressor", "UNSUPPORTED", /3 trees by 100.*fromLightgbm/],
  ["wrong-forest-classifier", "UNSUPPORTED", "fromLightgbm"],
])("%s, which its converter gets wrong, is refused with the remedy", (name, code, remedy) => {
  expectError(() => fromOnnx(PIPELINES[name].bytes), code, remedy);
});

test("two classes with unrelated logistic scores are refused", () => {
  const bytes = classifierFile(
    ["a", "b"],
    [
      [1, 2],
      [-1, 3],
    ],
    { post_transform: "LOGISTIC" },
  );
  expectError(() => fromOnnx(bytes), "UNSUPPORTED", "one against all");
});

test("two base values for the weights of one class give that class's", () => {
  const logistic = (x) => 1 / (1 + Math.exp(-x));
  for (const id of [0, 1]) {
    const base_values = [0.25, 0.5];
    const bytes = classifierFile(["a", "b"], [[1], [-2]], {
      post_transform: "LOGISTIC",
      base_values,
      class_ids: [id, id],
    });
    const wanted = [1, -2].map((weight) => logistic(weight + base_values[id]));
    expectClose(
      fromOnnx(bytes)
        .predictProba([[0], [1]])
        .forClass("b"),
      wanted,
      1e-15,
    );
  }
});
