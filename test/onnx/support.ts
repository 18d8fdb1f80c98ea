import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { Table } from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { expect } from "vitest";
import { stateOf } from "../../bindings/models/base/model";
import { expectClose } from "../support/expect";
import { randomTable } from "../support/tables";

env.wasm.numThreads = 1;
env.logLevel = "fatal";

export function fixture(name) {
  return readFileSync(new URL(`../fixtures/onnx/${name}.onnx`, import.meta.url));
}

const recorded = gunzipSync(readFileSync(new URL("../fixtures/onnx/pipelines.json.gz", import.meta.url)));

/** What test/fixtures/onnx/pipelines.py recorded, by name. */
export const PIPELINES = Object.fromEntries(
  Object.entries(JSON.parse(recorded)).map(([name, { file, ...rest }]) => [
    name,
    { ...rest, bytes: Buffer.from(file, "base64") },
  ]),
);

/** One of them, with its model, whose columns have the names of its records. */
export function pipelineCase(name) {
  const { bytes, X } = PIPELINES[name];
  return { ...PIPELINES[name], model: fromOnnx(bytes, { columns: Object.keys(X[0]) }) };
}

/** Runs a file in onnxruntime-web. `feeds` has each input's type and rows. */
export async function run(bytes, feeds) {
  const session = await InferenceSession.create(bytes, { logSeverityLevel: 4 });
  try {
    const tensors = Object.entries(feeds).map(([name, [type, rows]]) => [
      name,
      new Tensor(type, rows.flat(), [rows.length, rows[0].length]),
    ]);
    return await session.run(Object.fromEntries(tensors), { logSeverityLevel: 4 });
  } finally {
    await session.release();
  }
}

/** `X` as the docs say to feed an exported model. */
export function feedsFor(model, X) {
  const table = Table.from(X);
  const columns = stateOf(model).schema.fields.map(({ name, type }) => {
    const cells = Array.from(table.column(name));
    return type === "text"
      ? [
          name,
          "string",
          cells.map((cell) => (cell === null || Number.isNaN(cell) ? "" : String(cell.toJSON?.() ?? cell))),
        ]
      : [name, "float64", cells.map((cell) => Number(cell ?? Number.NaN))];
  });
  if (columns.some(([, type]) => type === "string")) {
    return Object.fromEntries(
      columns.map(([name, type, cells]) => [name, [type, cells.map((cell) => [cell])]]),
    );
  }
  return { X: ["float64", columns[0][2].map((_, row) => columns.map(([, , cells]) => cells[row]))] };
}

/** Expects onnxruntime-web to give `model`'s predictions from its export. */
export async function expectServed(model, X, tolerance = model.task === "regression" ? 1e-12 : 2e-7) {
  const outputs = await run(toOnnx(model), feedsFor(model, X));
  if (model.task === "regression") {
    expectClose(outputs.prediction.data, model.predict(X), tolerance);
    return outputs;
  }
  const probabilities = model.predictProba(X);
  expect(outputs.probabilities.dims).toEqual(probabilities.shape);
  expectClose(outputs.probabilities.data, probabilities.data, tolerance);
  const asLabel = { number: Number, boolean: Boolean, bigint: BigInt, string: String }[
    typeof model.classes[0]
  ];
  expect(Array.from(outputs.label.data, (label) => asLabel(label))).toEqual(model.predict(X));
  return outputs;
}

/** Expects both onnxruntime-web and fromOnnx to give the model's predictions. */
export async function expectTravels(model, X) {
  const outputs = await expectServed(model, X);
  const imported = fromOnnx(toOnnx(model));
  expect(imported.featureNamesIn).toEqual(model.featureNamesIn);
  expect(imported.classes).toEqual(model.classes);
  expectClose(numbersOf(imported, X), numbersOf(model, X), 1e-14);
  if (model.task === "classification") expect(imported.predict(X)).toEqual(model.predict(X));
  return outputs;
}

/** Training rows with text and missing values, and other rows to predict. */
export function mixedTable(seed, classCount, weights = "none") {
  const columns = ["text", "withMissing", "text", "ties", "fewWithMissing"];
  const { X, y, w } = randomTable(seed, { rowCount: 300, columns, classCount, weights });
  const fresh = randomTable(seed + 100, { rowCount: 200, columns }).X;
  return { X, y, w, probes: [...fresh, ["new", 0, "newer", null, 1], [null, null, null, null, null]] };
}

/** A classifier's probabilities or a regressor's predictions. */
export function numbersOf(model, X) {
  return model.task === "regression" ? model.predict(X) : model.predictProba(X).data;
}

/** The float64 that is `steps` places above `value`, which is not 0. */
export function stepFrom(value, steps) {
  const cell = Float64Array.of(value);
  new BigInt64Array(cell.buffer)[0] += BigInt(value > 0 ? steps : -steps);
  return cell[0];
}
