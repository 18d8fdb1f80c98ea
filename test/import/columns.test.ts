// Names, categories and labels.

import { shapValues, Table } from "coppice";
import { readCsv } from "coppice/csv";
import { fromLightgbm, fromXgboost } from "coppice/import";
import { describe, expect, test } from "vitest";
import { lightgbmFile } from "../../bench/booster-files";
import { expectServed } from "../onnx/support";
import { expectClose, expectError } from "../support/expect";
import { times } from "../support/random";
import { latest } from "./support";

/** A stump on the first column, whose leaves are 0 and 1. With `words`, the codes in those bits go left. */
function stump(infos, lists, { threshold = 0.5, words } = {}) {
  const test = words
    ? `threshold=0\ncat_boundaries=0 ${words.length}\ncat_threshold=${words.join(" ")}`
    : `threshold=${threshold}`;
  return `${lightgbmFile(2, infos.length)}pandas_categorical:${JSON.stringify(lists)}\n`
    .replace(/feature_names=.*/, `feature_names=${infos.map((_, j) => "abcd"[j]).join(" ")}`)
    .replace(/feature_infos=.*/, `feature_infos=${infos.join(" ")}`)
    .replace("threshold=0", test)
    .replace("decision_type=2", `decision_type=${words ? 1 : 2}`);
}

const predict = (model, ...rows) => Array.from(model.predict(rows));

describe("LightGBM's lists of categories", () => {
  const levels = ["low", "mid", "top"];

  test("go to an ordered column that shows as numbers up to its last code", () => {
    const model = fromLightgbm(stump(["[0:2]", "[0:1]", "[0:7]"], [levels]));
    expect(predict(model, ["low", 1, 1], ["top", 1, 1])).toEqual([0, 1]);
  });

  test("pass over a column of codes that they are too short for", () => {
    const model = fromLightgbm(stump(["-1:0:5", "-1:0:1:2"], [levels], { words: [1 << 5] }));
    expect(predict(model, [5, "low"], [0, "top"])).toEqual([0, 1]);
  });

  test("are in doubt where two columns fit, until the option categories settles it", () => {
    const text = stump(["[0:2]", "[0:2]"], [levels]);
    expectError(() => fromLightgbm(text), "INVALID_OPTION", '"a", "b"', "option categories");
    expect(predict(fromLightgbm(text, { categories: { a: levels } }), ["low", 2], ["mid", 0])).toEqual([
      0, 1,
    ]);
    expect(predict(fromLightgbm(text, { categories: { b: levels } }), [0, "top"], [1, "low"])).toEqual([
      0, 1,
    ]);
  });

  test("are in no doubt among columns that training left out", () => {
    const model = fromLightgbm(stump(["[0:1.5]", "none", "none"], [["only"]]));
    expect(predict(model, [0, "only", 7], [1, 7, "only"])).toEqual([0, 1]);
  });

  test.each([
    ["the empty text", ["", "x"]],
    ["two categories with one text", [1, "1"]],
    ["too large", [2 ** 60, 1]],
  ])("need other texts if they hold %s", (fault, list) => {
    const text = stump(["-1:0:1"], [list], { words: [1] });
    expectError(() => fromLightgbm(text), "INVALID_OPTION", fault, "option categories");
    expect(predict(fromLightgbm(text, { categories: { a: ["none", "x"] } }), ["none"], ["x"])).toEqual([
      0, 1,
    ]);
  });

  test("may be booleans and fractions", () => {
    expect(
      predict(fromLightgbm(stump(["-1:0:1"], [[false, true]], { words: [2] })), [true], [false]),
    ).toEqual([0, 1]);
    expect(predict(fromLightgbm(stump(["-1:0:1"], [[0.5, 2]], { words: [2] })), [2], ["2.0"], [0.5])).toEqual(
      [0, 0, 1],
    );
  });

  test("may be far longer than those that Coppice learns", () => {
    const ids = times(70_000, (code) => `id ${code}`);
    const words = times(ids.length / 32 - 1, (word) => 2 ** (word % 32));
    const model = fromLightgbm(stump(["-1:0"], [ids], { words }));
    const expected = ids.map((_, code) => Number(!((words[code >> 5] >>> (code & 31)) & 1)));
    expect(Array.from(model.predict({ a: ids }))).toEqual(expected);
    const full = stump(["-1:0"], [ids], { words: words.map(() => 2 ** 32 - 1) });
    expectError(() => fromLightgbm(full), "LIMIT_EXCEEDED", "categories in a column");
  });
});

describe.each(["xgboost", "lightgbm"])("a model of %s", (library) => {
  test("takes its rows in any form and order", () => {
    const { open, rows } = latest(library, "pandas categories");
    const model = open();
    const quoted = (cells) => cells.map((cell) => `"${String(cell ?? "").replaceAll('"', '""')}"`).join();
    const csv = [Object.keys(rows[0]), ...rows.map(Object.values)].map(quoted).join("\n");
    const reversed = rows.map((row) => Object.fromEntries([["id", 1], ...Object.entries(row).reverse()]));
    for (const X of [reversed, rows.map(Object.values), Table.from(rows), readCsv(csv)])
      expect(model.predictProba(X).data).toEqual(model.predictProba(rows).data);
  });

  test("takes codes unless they are named, and never text for codes", () => {
    const { open, rows, predictions } = latest(library, "category codes");
    expectError(() => open().predict([[1, 1, "Oslo"]]), "INVALID_CELL", "option categories");
    expectError(() => shapValues(open(), [[1, 1, "Oslo"]]), "INVALID_CELL", "option categories");
    const named = {
      columns: ["size", "change", "town"],
      categories: { town: times(36, (code) => `town ${code}`) },
    };
    const isKept = (_, row) => rows[row][2] !== null && rows[row][2] in named.categories.town;
    const records = rows
      .filter(isKept)
      .map(([size, change, code]) => ({ town: `town ${code}`, size, change }));
    expectClose(open(named).predict(records), predictions.filter(isKept), 1e-6);
    expectError(() => open({ ...named, categories: { town: ["a"] } }), "INVALID_OPTION", "only 1 category");
    expectError(() => open({ columns: ["size"] }), "SHAPE_MISMATCH", "3 columns");
  });

  test("takes text for the codes of an ordinal encoder", () => {
    const { open } = latest(library, "dart");
    const texts = times(9, (code) => `${code} rooms`);
    const expected = open().predict(texts.map((_, code) => [1, 0, code]));
    expect(new Set(expected).size).toBeGreaterThan(1);
    expect(open({ categories: { x2: texts } }).predict(texts.map((text) => [1, 0, text]))).toEqual(expected);
  });
});

test("a marker of missing values serves a column of codes too", () => {
  const { open } = latest("xgboost", "one category at a time");
  const rowsWith = (code) => times(9, (i) => [i / 2 - 2.1, 0.5, code]);
  expect(open().predict(rowsWith(-1))).not.toEqual(open().predict(rowsWith(null)));
  expect(open({ missing: -1 }).predict(rowsWith(-1))).toEqual(open().predict(rowsWith(null)));
});

test.each([
  ["lightgbm", "binary", ["yes", "no"]],
  ["lightgbm", "multiclass", ["top", "low", "mid"]],
  ["xgboost", "binary:logistic", [true, false]],
  ["xgboost", "multi:softprob of two classes", [7, 3]],
  ["xgboost", "multi:softprob", ["mid", "top", "low"]],
])("labels in any order name the classes of %s's %s", (library, title, classes) => {
  const { open, rows } = latest(library, title);
  const [numbered, named] = [open(), open({ classes })];
  expect(named.classes).toEqual(classes.toSorted());
  expect(named.predict(rows)).toEqual(numbered.predict(rows).map((k) => classes[k]));
  classes.forEach((label, k) => {
    expectClose(named.predictProba(rows).forClass(label), numbered.predictProba(rows).column(k));
    expectClose(
      shapValues(named, rows, { class: label }).values.data,
      shapValues(numbered, rows, { class: k }).values.data,
    );
  });
  expectError(() => open({ classes: classes.slice(1) }), "INVALID_OPTION", "classes has");
});

test.each([
  ["binary:logistic", ["yes", "no"]],
  ["binary:hinge", ["yes", "no"]],
  ["multi:softprob", ["top", "low", "mid"]],
])("under %s, a tie goes to the library's class 0, however the labels sort", async (title, classes) => {
  const { open, file, rows } = latest("xgboost", title);
  const json = JSON.parse(file);
  json.learner.learner_model_param.base_score = title === "binary:hinge" ? "0" : "0.5";
  for (const tree of json.learner.gradient_booster.model.trees)
    tree.split_conditions = tree.split_conditions.map((value, id) =>
      tree.left_children[id] < 0 ? 0 : value,
    );
  expect(open({}, json).predict([rows[0]])).toEqual([0]);
  const named = open({ classes }, json);
  expect(named.predict([rows[0]])).toEqual([classes[0]]);
  await expectServed(named, [rows[0]]);
});

test("task is checked, and chooses where an objective serves both", () => {
  expectError(
    () => latest("lightgbm", "poisson").open({ task: "classification" }),
    "INVALID_MODEL",
    '"poisson"',
  );
  expectError(
    () => latest("xgboost", "multi:softprob").open({ task: "regression" }),
    "INVALID_MODEL",
    "classification",
  );
  const { open, rows, predictions } = latest("xgboost", "binary:logitraw");
  const shares = open({ task: "classification" }).predictProba(rows).column(1);
  expectClose(
    shares,
    predictions.map((raw) => 1 / (1 + Math.exp(-raw))),
    1e-6,
  );
  expect(latest("xgboost", "XGBRegressor on binary:logistic").open().task).toBe("regression");
});

test("iterations keeps the best rounds, all of them, or a number", () => {
  const { file, rows } = latest("xgboost", "early stopping");
  const { attributes, gradient_booster: booster } = JSON.parse(file).learner;
  const after = (iterations) => fromXgboost(file, { iterations }).predict(rows);
  expect(after("best")).toEqual(after(Number(attributes.best_iteration) + 1));
  expect(after("all")).toEqual(after(booster.model.trees.length));
  expect(after("all")).not.toEqual(after("best"));
  expectError(() => after(1000), "INVALID_OPTION", "iterations");
  // The first of these two models went on to be the second.
  const [first, continued] = ["regression", "continued training"].map((title) => latest("lightgbm", title));
  const rounds = String(first.file).match(/^Tree=/gm).length;
  expectClose(
    continued.open({ iterations: rounds }).predict(first.rows),
    first.open().predict(first.rows),
    0,
  );
  expect(continued.open().predict(first.rows)).not.toEqual(first.open().predict(first.rows));
});
