// Files as people save them, files of the wrong kind, and files past the limits.

import { gzipSync } from "node:zlib";
import { DecisionTreeRegressor, loadModel, saveModel } from "coppice";
import { fromLightgbm, fromXgboost } from "coppice/import";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { describe, expect, test } from "vitest";
import { lightgbmFile, xgboostFile } from "../../bench/booster-files";
import { identifyFile } from "../../bindings/base/file-kind";
import { expectError } from "../support/expect";
import { times } from "../support/random";
import { latest } from "./support";

const xgboost = latest("xgboost", "categories beyond ASCII");
const lightgbm = latest("lightgbm", "pandas categories");

describe.each([xgboost, lightgbm])("a file of $maker", ({ file, read }) => {
  const text = String(file);
  const expected = saveModel(read(file));

  test.each([
    ["text", text],
    ["an ArrayBuffer", new Uint8Array(file).buffer],
    [
      "a view into a larger buffer",
      Buffer.concat([Buffer.from("abc"), file, Buffer.from("d")]).subarray(3, -1),
    ],
    ["bytes with a byte order mark", Buffer.from(`\ufeff${text}`)],
    ["text with a byte order mark", `\ufeff${text}`],
    ["Windows line ends", `${text}\n`.replaceAll("\n", "\r\n")],
    ["blank lines around it", `\n\n${text}\n\n`],
    ["no line end at its end", text.trim()],
  ])("gives the same model as %s", (_, content) => {
    expect(Buffer.compare(saveModel(read(content)), expected)).toBe(0);
  });

  test("is refused wherever it is cut short", () => {
    const ends = [...times(150, (i) => Math.floor((i * text.length) / 150)), text.trim().length - 1];
    // A file that ends just before this line is a whole one that was not written from Python.
    const line = text.indexOf("\npandas_categorical");
    for (const end of line < 0 ? ends : [...ends.filter((end) => Math.abs(end - line) > 2), line + 5])
      expectError(() => read(text.slice(0, end)), "INVALID_MODEL");
  });

  test("is not its path, a promise of it or UTF-16", () => {
    expectError(() => read("models/churn.json"), "INVALID_MODEL", "readFile");
    expectError(() => read(Promise.resolve(file)), "INVALID_MODEL", "Promise");
    expectError(() => read(Buffer.from(`\ufeff${text}`, "utf16le")), "INVALID_MODEL", "UTF-8");
    expectError(() => read(gzipSync(file)), "INVALID_MODEL", "Unpack");
  });
});

test("XGBoost's JSON may be parsed, indented or in another order", () => {
  const parsed = JSON.parse(xgboost.file);
  const expected = fromXgboost(xgboost.file).predict(xgboost.rows);
  for (const content of [
    parsed,
    JSON.stringify(parsed, null, 2),
    JSON.stringify({ version: parsed.version, ...parsed }),
  ])
    expect(fromXgboost(content).predict(xgboost.rows)).toEqual(expected);
});

test("the words NaN and Infinity are left alone inside a name", () => {
  const names = ['"NaN', "Infinity\\"];
  const text = xgboostFile(2, 2).replace(
    '"objective"',
    `"unused":[NaN,-Infinity],"feature_names":${JSON.stringify(names)},$&`,
  );
  expect(fromXgboost(text).featureNamesIn).toEqual(names);
});

test("UBJSON that is cut short, has more after it or was read as text is refused", () => {
  const { ubjson } = xgboost;
  for (let end = 2; end < ubjson.length; end += 97)
    expectError(() => fromXgboost(ubjson.subarray(0, end)), "INVALID_MODEL", "cut short");
  expectError(() => fromXgboost(Buffer.concat([ubjson, ubjson])), "INVALID_MODEL", "added");
  expectError(() => fromXgboost(String(ubjson)), "INVALID_MODEL", "Pass its bytes");
});

describe("a file given to the wrong reader", () => {
  const tree = new DecisionTreeRegressor().fit([[1], [2]], [1, 2]);
  const readers = { loadModel, fromOnnx, fromXgboost, fromLightgbm };

  test.each([
    ["a saved model", "coppice", "loadModel", saveModel(tree)],
    ["ONNX", "onnx", "fromOnnx", toOnnx(tree)],
    ["XGBoost's JSON", "xgboost", "fromXgboost", xgboost.file],
    ["XGBoost's JSON as text", "xgboost", "fromXgboost", String(xgboost.file)],
    ["UBJSON", "xgboost", "fromXgboost", xgboost.ubjson],
    ["LightGBM's text", "lightgbm", "fromLightgbm", lightgbm.file],
    ["a pickle", undefined, "save_model", latest("xgboost", "refused: pickle").file],
    ["an old binary model", undefined, "save_model", latest("xgboost", "refused: old binary").file],
    ["a saved model's JSON", undefined, "loadModel(JSON.parse", JSON.stringify(tree)],
    ["a Git LFS pointer", undefined, "git lfs pull", "version https://git-lfs.github.com/spec/v1\n"],
    ["a page of an error", undefined, "web page", "<!DOCTYPE html><title>404</title>"],
  ])("is told the right one: %s", (_, kind, remedy, content) => {
    expect(identifyFile(content).kind).toBe(kind);
    for (const [name, read] of Object.entries(readers))
      if (name !== remedy) expectError(() => read(content), "INVALID_MODEL", remedy);
  });

  test.each(["", "a,b\n1,2\n", '{"trees":[]}', "[1]"])("is no model: %j", (content) => {
    for (const read of [fromXgboost, fromLightgbm])
      expectError(() => read(content), "INVALID_MODEL", "not a model");
  });
});

describe("a file past a limit is refused", () => {
  const ubjson = (...parts) =>
    Buffer.concat(["{i\x07learner", ...parts].map((part) => Buffer.from(part, "latin1")));

  test.each([
    ["bytes", () => fromXgboost(new Uint8Array(500_000_001))],
    ["bytes", () => fromLightgbm(new Uint8Array(500_000_001))],
    ["nesting", () => fromXgboost(`{"learner":${"[".repeat(1e6)}`)],
    ["nesting", () => fromXgboost(ubjson("[".repeat(1e6)))],
    ["nesting", () => fromLightgbm(`${lightgbmFile(2, 1)}pandas_categorical:${"[".repeat(1e6)}`)],
    ["arrays and objects", () => fromXgboost(`{"learner":[${"[],".repeat(5e6)}`)],
    ["columns", () => fromXgboost(xgboostFile(2, 2e9))],
    ["trees", () => fromLightgbm(lightgbmFile(2, 1).replace("\nTree=", "\nTree=".repeat(1e6 + 1)))],
  ])("for its %s", (what, action) => expectError(action, "LIMIT_EXCEEDED", what));

  test("for a count that it has no bytes for", () => {
    expectError(() => fromXgboost(ubjson("[$D#L\0\0\0\x7f\0\0\0\0")), "INVALID_MODEL", "cut short");
  });
});

test.each([
  ["a circle", () => fromLightgbm(lightgbmFile(4, 1).replace("left_child=1", "left_child=0"))],
  [
    "a node that it lacks",
    () => fromXgboost(xgboostFile(2, 1).replace('"left_children":[1', '"left_children":[9')),
  ],
  ["tests column 7", () => fromLightgbm(lightgbmFile(2, 1).replace("split_feature=0", "split_feature=7"))],
  ["NaN", () => fromLightgbm(lightgbmFile(2, 1).replace("threshold=0", "threshold=nan"))],
  ["Infinity", () => fromLightgbm(lightgbmFile(2, 1).replace("leaf_value=0", "leaf_value=inf"))],
])("a damaged tree is refused, naming %s", (fault, action) =>
  expectError(action, "INVALID_MODEL", "tree 0", fault),
);

test("an objective that Coppice does not know is refused by name", () => {
  expectError(
    () => fromXgboost(xgboostFile(2, 1).replace("squarederror", "novel")),
    "UNSUPPORTED",
    '"reg:novel"',
  );
  expectError(
    () => fromLightgbm(lightgbmFile(2, 1).replace("=regression", "=novel")),
    "UNSUPPORTED",
    '"novel"',
  );
  const custom = String(latest("lightgbm", "multiclass").file).replace(/^objective=.*\n/m, "");
  expectError(() => fromLightgbm(custom), "UNSUPPORTED", '"custom"', "3 outputs");
});
