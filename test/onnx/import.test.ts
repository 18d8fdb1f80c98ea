import {
  ImportedClassifier,
  ImportedRegressor,
  LinearRegression,
  loadModel,
  saveModel,
  shapValues,
} from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { describe, expect, test } from "vitest";
import { DataType } from "../../addons/onnx/format";
import { hasStatistics } from "../../bindings/engine/ensemble";
import { stateOf, withState } from "../../bindings/models/base/model";
import expected from "../fixtures/onnx/expected.json";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { classifierFile, file, node, port, regressorFile, stump } from "./files";
import { expectServed, fixture, numbersOf, run, stepFrom } from "./support";

const NAMES = ["a", "b", "c", "colour"];
const X_PORT = port("X", DataType.float, undefined, 1);

describe.each(Object.entries(expected))("%s", (name, { X, values, classes, labels }) => {
  test("gives its maker's predictions, on and beside thresholds", () => {
    const model = fromOnnx(fixture(name));
    expect(model.classes).toEqual(classes);
    expectClose(numbersOf(model, X), values, 5e-7);
    if (classes) expect(model.predict(X)).toEqual(labels);
  });

  test("saves, loads and exports again", async () => {
    const model = fromOnnx(fixture(name));
    const loaded = loadModel(saveModel(model), classes ? ImportedClassifier : ImportedRegressor);
    expect(numbersOf(loaded, X)).toEqual(numbersOf(model, X));
    // An export could not refuse a missing value, as a model that has lost its routes does.
    if (/^sklearn-(?!hist|forest-gaps)/.test(name))
      expectError(() => toOnnx(loaded), "UNSUPPORTED", "missing values");
    else await expectServed(loaded, X);
  });
});

describe("comparisons", () => {
  const FLOAT32_MAX = 3.4028234663852886e38;
  const random = seeded(1);
  const thresholds = [0, 1, -1, 0.1, 2 ** -149, -(2 ** -126), FLOAT32_MAX, -FLOAT32_MAX, Infinity, -Infinity];
  thresholds.push(...times(20, () => random.normal() * 10 ** (random.below(60) - 30)));
  const TESTS = {
    BRANCH_LEQ: (x, t) => x <= t,
    BRANCH_LT: (x, t) => x < t,
    BRANCH_GTE: (x, t) => x >= t,
    BRANCH_GT: (x, t) => x > t,
  };

  /** Float64 values on and beside every float32, and every halfway point, near `threshold`. */
  function probesAround(threshold) {
    const center = Math.max(-FLOAT32_MAX, Math.min(Math.fround(threshold), FLOAT32_MAX));
    const quarter = Math.max(2 ** (Math.floor(Math.log2(Math.abs(center))) - 25), 2 ** -151);
    const points = times(17, (k) => center + (k - 8) * quarter);
    return [threshold, ...points]
      .filter(Number.isFinite)
      .flatMap((x) => (x ? [stepFrom(x, -1), x, stepFrom(x, 1)] : [-5e-324, 0, 5e-324]));
  }

  test.each(Object.entries(TESTS))(
    "%s is kept exactly, for inputs and thresholds of either width",
    (mode, holds) => {
      for (const threshold of thresholds) {
        const probes = probesAround(threshold);
        const wide = {
          nodes_values_as_tensor: { dims: [3], dataType: DataType.double, doubles: [threshold, 0, 0] },
        };
        const narrow = { nodes_values: [threshold, 0, 0] };
        for (const [type, read] of [
          [DataType.float, Math.fround],
          [DataType.double, Number],
        ]) {
          for (const [values, stored] of [
            [narrow, Math.fround(threshold)],
            [wide, threshold],
          ]) {
            const bytes = regressorFile(
              { nodes_modes: [mode, "LEAF", "LEAF"], ...values },
              port("X", type, undefined, 1),
            );
            const wanted = probes.map((x) => (holds(read(x), stored) ? 1 : 2));
            expect(Array.from(fromOnnx(bytes).predict(asRows(probes))), `${threshold}`).toEqual(wanted);
          }
        }
      }
    },
  );

  test.each([...Object.keys(TESTS), "BRANCH_EQ", "BRANCH_NEQ"])(
    "%s routes missing values as onnxruntime does",
    async (mode) => {
      const X = asRows([2, 3, 4, Number.NaN]);
      for (const route of [0, 1]) {
        const bytes = regressorFile({
          nodes_modes: [mode, "LEAF", "LEAF"],
          nodes_values: [3, 0, 0],
          nodes_missing_value_tracks_true: [route, 0, 0],
        });
        const { y } = await run(bytes, { X: ["float32", X] });
        expectClose(fromOnnx(bytes).predict(X), y.data, 0);
      }
    },
  );
});

describe("classes", () => {
  test("a forest's votes are exact again, so that a tie goes to the first class", () => {
    const { X, values } = expected["sklearn-forest-ties"];
    expect(values).toContain(0.5);
    const shares = fromOnnx(fixture("sklearn-forest-ties")).predictProba(X).forClass(1);
    expect(Array.from(shares)).toEqual(values.filter((_, i) => i % 2 === 1));
  });

  const logistic = (x) => 1 / (1 + Math.exp(-x));
  test.each([
    ["one share", [[0.25], [1]], "NONE", [0.25, 1]],
    [
      "two shares",
      [
        [0.75, 0.25],
        [0, 1],
      ],
      "NONE",
      [0.25, 1],
    ],
    ["log odds", [[-1], [2]], "LOGISTIC", [logistic(-1), logistic(2)]],
    [
      "two raw scores",
      [
        [3, 2],
        [-3, -1],
      ],
      "NONE",
      [logistic(-1), logistic(2)],
    ],
  ])("two classes in either order, written as %s", (_, leaves, post_transform, second) => {
    for (const classes of [
      ["a", "b"],
      ["b", "a"],
    ]) {
      const model = loadModel(saveModel(fromOnnx(classifierFile(classes, leaves, { post_transform }))));
      expect(model.classes).toEqual(["a", "b"]);
      expectClose(model.predictProba([[0], [1]]).forClass(classes[1]), second, 1e-15);
      expect(model.predict([[0], [1]])).toEqual(classes);
    }
  });

  test("many classes are sorted", () => {
    const model = fromOnnx(
      classifierFile(
        ["c", "a", "b"],
        [
          [0.5, 0.25, 0.25],
          [0, 0, 1],
        ],
      ),
    );
    expect(model.predictProba([[0], [1]]).toArray()).toEqual([
      [0.25, 0.25, 0.5],
      [0, 1, 0],
    ]);
  });
});

describe("options", () => {
  const { X, labels } = expected["lightgbm-categories"];
  const COLOURS = ["red", "tan", "blue", "grey", "pink", "lime", "navy", "gold", "teal", "plum", "jade"];
  const open = (options) => fromOnnx(fixture("lightgbm-categories"), options);

  test("named columns are matched by name", () => {
    const model = open({ columns: NAMES, task: "classification" });
    expect(model.featureNamesIn).toEqual(NAMES);
    expect(model.predict(X.map(([a, b, c, colour]) => ({ colour, extra: 1, c, b, a })))).toEqual(labels);
  });

  test("named categories stand in for their codes", () => {
    const model = open({ columns: NAMES, categories: { colour: COLOURS } });
    expect(model.predict(X.map(([a, b, c, code]) => ({ a, b, c, colour: COLOURS[code] })))).toEqual(labels);
  });

  test("text in place of codes is an error, also after saving", () => {
    const model = loadModel(saveModel(open({ columns: NAMES })));
    const rows = (colours) => colours.map((colour) => ({ a: 0, b: 0, c: 0, colour }));
    expectError(() => model.predict(rows([3, null, "red"])), "INVALID_CELL", '"red" at row 2', "categories");
    expectError(() => model.predictProba(rows([2.5])), "INVALID_CELL", '"2.5"');
    expect(model.predictProba(rows(["3", "4.0"]))).toEqual(model.predictProba(rows([3, 4])));
  });

  test("inputs of one column each give their names", () => {
    const inputs = [port("age", DataType.double, undefined, 1), port("paid", DataType.bool, undefined, 1)];
    const nodes = [
      node("Cast", ["paid"], ["number"], { to: DataType.double }),
      node("Concat", ["number", "age"], ["X"], { axis: 1 }),
      stump("X", "y"),
    ];
    const model = fromOnnx(file({ inputs, nodes, outputs: [{ name: "y" }] }));
    expect(model.featureNamesIn).toEqual(["age", "paid"]);
    expect(Array.from(model.predict({ paid: [false, true], age: [9, 0] }))).toEqual([1, 2]);
  });

  test("a file that does not count its columns needs their names", () => {
    const bytes = regressorFile({}, port("X", DataType.float, undefined, undefined));
    expectError(() => fromOnnx(bytes), "INVALID_OPTION", "how many columns");
    expect(fromOnnx(bytes, { columns: ["p", "q"] }).predict([{ q: 0, p: 1 }])[0]).toBe(2);
  });

  test("options that do not suit the file are errors", () => {
    expectError(() => open({ task: "regression" }), "INVALID_MODEL", "classification");
    expectError(() => open({ columns: ["a"] }), "SHAPE_MISMATCH", "1 name", "4 columns");
    expectError(() => open({ columns: ["a", "a", "b", "c"] }), "INVALID_OPTION", "distinct");
    expectError(() => open({ columns: NAMES, categories: { color: COLOURS } }), "UNKNOWN_COLUMN", '"colour"');
    expectError(() => open({ categories: { x0: COLOURS } }), "INVALID_OPTION", '"x0"');
    expectError(() => open({ categories: { x3: ["red"] } }), "INVALID_OPTION", "only 1 name");
    expectError(() => open({ names: NAMES }), "INVALID_OPTION", '"names"');
  });
});

describe("an imported model", () => {
  const { X, labels } = expected["xgboost-three"];

  test("scores, but has no statistics and cannot be fitted", () => {
    const model = fromOnnx(fixture("xgboost-three"));
    expect(model.score(X, labels)).toBe(1);
    expect(hasStatistics(stateOf(model).ensemble)).toBe(false);
    expectError(() => model.featureImportances, "UNSUPPORTED", "permutationImportance");
    expectError(() => model.fit(X, labels), "UNSUPPORTED", "cannot be fitted");
    expect(loadModel(JSON.parse(JSON.stringify(model))).predict(X)).toEqual(labels);
  });

  test("is explained against background rows", () => {
    const { X: rows, values } = expected["lightgbm-parts"];
    const model = fromOnnx(fixture("lightgbm-parts"));
    expectError(() => shapValues(model, rows), "INVALID_OPTION", "background");
    const explained = shapValues(model, rows, { background: rows.slice(0, 8) });
    const totals = explained.values.toArray().map((row) => row.reduce((a, b) => a + b, explained.baseValue));
    expectClose(totals, values, 5e-7);
  });

  test("opens from an ArrayBuffer or a view, and keeps no hold on it", () => {
    const bytes = new Uint8Array(fixture("xgboost-three"));
    const padded = new Uint8Array([9, ...bytes, 9]);
    const models = [fromOnnx(bytes.buffer), fromOnnx(padded.subarray(1, -1))];
    for (const each of [bytes, padded]) each.fill(0);
    for (const model of models) expect(model.predict(X)).toEqual(labels);
  });

  test.each([
    ["an output that does not exist", ({ members }) => ({ members: [{ ...members[0], output: 3 }] })],
    ["too short a baseline", () => ({ baseline: new Float64Array(2) })],
    ["a link of two classes", () => ({ link: "Sigmoid" })],
    ["scores for shares", () => ({ link: "Identity" })],
    ["a divisor of 0", () => ({ divisor: 0 })],
    ["a divisor that overflows", () => ({ divisor: 5e-324 })],
  ])("is refused by loadModel with %s", (_, change) => {
    const state = stateOf(fromOnnx(fixture("xgboost-three")));
    const ensemble = { ...state.ensemble, ...change(state.ensemble) };
    const saved = saveModel(withState(new ImportedClassifier(), { ...state, ensemble }));
    expectError(() => loadModel(saved), "INVALID_MODEL", "damaged");
  });
});

describe("a file that cannot be read", () => {
  const stumpThen = (...nodes) =>
    file({ inputs: [X_PORT], nodes: [stump("X", "s"), ...nodes], outputs: [{ name: "y" }] });
  const doubling = times(60, (k) => node("Concat", [`x${k}`, `x${k}`], [`x${k + 1}`], { axis: 1 }));

  test.each([
    ["2 targets", () => fixture("two-targets")],
    ['"IsNaN"', () => toOnnx(new LinearRegression({ missing: "impute" }).fit([[1], [2]], [1, 2]))],
    ['"Tanh"', () => stumpThen(node("Tanh", ["s"], ["y"]))],
    ['"constructor"', () => stumpThen(node("constructor", ["s"], ["y"]))],
    ['"Mul" on scores', () => stumpThen(node("Mul", ["s", "s"], ["y"]))],
    ['"PROBIT"', () => regressorFile({ post_transform: "PROBIT" })],
    ['"MAX"', () => regressorFile({ aggregate_function: "MAX" })],
    ['"BRANCH_MEMBER"', () => regressorFile({ nodes_modes: ["BRANCH_MEMBER", "LEAF", "LEAF"] })],
    ["equals 0.5", () => regressorFile({ nodes_modes: ["BRANCH_EQ", "LEAF", "LEAF"] })],
    ["more involved", () => file({ inputs: [{ ...X_PORT, name: "x0" }], nodes: doubling })],
  ])("is unsupported, naming %s", (part, make) => {
    expectError(() => fromOnnx(make()), "UNSUPPORTED", part);
  });

  test.each([
    ["circle", () => regressorFile({ nodes_falsenodeids: [0, 0, 0] })],
    [
      "circle",
      () =>
        regressorFile({
          nodes_falsenodeids: [0, 0, 0],
          nodes_modes: ["BRANCH_EQ", "LEAF", "LEAF"],
          nodes_values: [3, 0, 0],
        }),
    ],
    ["node 7 of tree 0", () => regressorFile({ nodes_truenodeids: [7, 0, 0] })],
    ["two nodes with the id 1", () => regressorFile({ nodes_nodeids: [0, 1, 1] })],
    ["tests column 1", () => regressorFile({ nodes_featureids: [1, 0, 0] })],
    ['"nodes_values"', () => regressorFile({ nodes_values: [1] })],
    ["with NaN", () => regressorFile({ nodes_values: [Number.NaN, 0, 0] })],
    ["value Infinity", () => regressorFile({ target_weights: [1, Infinity] })],
    ["target 1", () => regressorFile({ target_ids: [0, 1] })],
    ['value "y"', () => stumpThen()],
    ["not distinct", () => classifierFile(["a", "a"], [[0], [1]])],
    [
      "probabilities",
      () =>
        classifierFile(
          ["a", "b"],
          [
            [0.2, 0.4],
            [0, 1],
          ],
        ),
    ],
    ["not an ONNX file", () => new TextEncoder().encode("<!doctype html>")],
    ["no graph", () => new Uint8Array()],
    ["Uint8Array", () => "model.onnx"],
  ])("is invalid, naming %s", (part, make) => {
    expectError(() => fromOnnx(make()), "INVALID_MODEL", part);
  });

  test("is refused at once when it claims too many columns", () => {
    const bytes = regressorFile({}, port("X", DataType.float, undefined, 2 ** 40));
    expectError(() => fromOnnx(bytes), "LIMIT_EXCEEDED", "columns");
  });

  test("is never read when cut short", () => {
    const own = toOnnx(fromOnnx(regressorFile()));
    for (const bytes of [own, fixture("sklearn-tree-regressor")]) {
      // The last bytes of skl2onnx's file name an operator set that it does not use.
      for (let end = 0; end < bytes.length - (bytes === own ? 0 : 16); end++) {
        expectError(() => fromOnnx(bytes.subarray(0, end)), "INVALID_MODEL");
      }
    }
  });
});
