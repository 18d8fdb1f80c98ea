import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import * as coppice from "coppice";
import { loadPredictor } from "coppice/predict";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { SUBJECTS, sample, subject } from "../contract/subjects";
import { VARIED } from "../import/support";
import { edited, wrap } from "../persistence/files";
import { expectError } from "../support/expect";
import { answersOf, isServed } from "./answers";

const { loadModel, saveModel } = coppice;
const FOLDER = "test/fixtures/models";

describe("a predictor gives the bits of its model", () => {
  const files = readdirSync(FOLDER, { recursive: true }).filter((name) => name.endsWith(".coppice"));

  test.each(["format-1", "format-2"])("for every saved tree model of %s, and refuses the rest", (format) => {
    const served = files
      .filter((name) => name.startsWith(format))
      .filter((name) => {
        const bytes = readFileSync(`${FOLDER}/${name}`);
        const model = loadModel(bytes);
        if (!isServed(model)) {
          expectError(() => loadPredictor(bytes), "UNSUPPORTED", "Use loadModel");
          return false;
        }
        const { X } = JSON.parse(readFileSync(`${FOLDER}/${name.replace(".coppice", ".json")}`, "utf8"));
        for (const rows of [X, X.slice(0, 1), []])
          expect(answersOf(loadPredictor(bytes), rows), name).toEqual(answersOf(model, rows));
        return true;
      });
    expect(served.length).toBeGreaterThan(15);
  });

  const boosted = new coppice.HistGradientBoostingClassifier({ maxIter: 12, minSamplesLeaf: 5 });
  const forest = new coppice.RandomForestRegressor({ nEstimators: 4 });
  const isotonic = new coppice.CalibratedClassifierCV({ estimator: boosted, method: "isotonic", cv: 2 });
  const search = new coppice.GridSearchCV({ estimator: forest, paramGrid: { maxDepth: [2, 5] }, cv: 2 });

  test.each([
    ["isotonic calibration", "three", isotonic],
    ["sigmoid calibration", "two", isotonic.clone({ method: "sigmoid" })],
    [
      "a threshold around a calibration",
      "two",
      new coppice.TunedThresholdClassifierCV({ estimator: isotonic, scoring: "f1", posLabel: "no", cv: 2 }),
    ],
    [
      "bands of intervals around a search",
      "numbers",
      new coppice.ConformalRegressor({ estimator: search, cv: 2 }),
    ],
    ["the loss gamma", "numbers", new coppice.HistGradientBoostingRegressor({ loss: "gamma", maxIter: 9 })],
  ])("for %s, from a full file, a compact one and JSON", (_, target, model) => {
    const { X, y } = sample(target, { rowCount: 900 });
    const expected = answersOf(model.fit(X, y), X);
    expect(expected.predict).toHaveLength(900);
    for (const saved of [saveModel(model).buffer, saveModel(model, { compact: true }), model.toJSON()])
      expect(answersOf(loadPredictor(saved), X)).toEqual(expected);
  });

  test.each(VARIED)("for $title from $maker", ({ open, rows }) => {
    const model = open();
    const expected = answersOf(model, rows);
    expect(expected.predict).toHaveLength(rows.length);
    for (const compact of [false, true])
      expect(answersOf(loadPredictor(saveModel(model, { compact })), rows)).toEqual(expected);
  });

  test("and its errors, on input of every form and fault", () => {
    const { X } = sample("two", { seed: 5, rowCount: 4 });
    const { town: _, ...short } = X[0];
    const inputs = [
      coppice.Table.from(X),
      Object.fromEntries(Object.keys(X[0]).map((name) => [name.toUpperCase(), X.map((row) => row[name])])),
      X.map(Object.values),
      [{ ...X[0], town: "Atlantis", size: " 12.5 " }],
      [{ ...X[0], size: "large" }],
      [X[0], { ...X[1], size: Infinity }],
      [{ ...X[0], built: "03/04/2001" }],
      [{ ...short, twon: "Oslo" }],
      [[1, 2]],
      X[0],
      null,
    ];
    for (const { title, fitted, make } of SUBJECTS.filter(({ make }) => isServed(make()))) {
      const model = title.startsWith("AutoBoost")
        ? loadModel(readFileSync(`${FOLDER}/format-2/${make().kind}.coppice`))
        : fitted();
      const predictor = loadPredictor(saveModel(model));
      const expected = inputs.map((input) => answersOf(model, input));
      expect(
        inputs.map((input) => answersOf(predictor, input)),
        title,
      ).toEqual(expected);
      expect(expected.filter(({ predict }) => /^[A-Z_]+: /.test(predict)).length).toBeGreaterThan(5);
    }
  });
});

describe("loadPredictor refuses", () => {
  const forest = subject("RandomForestRegressor").fitted();

  test("a wrapper around another kind of model, and names that", () => {
    const bytes = saveModel(subject("CalibratedClassifierCV isotonic").fitted());
    expectError(() => loadPredictor(bytes), "UNSUPPORTED", /"LogisticRegression".*Use loadModel/);
  });

  test("a model that is not fitted", () => {
    expectError(() => loadPredictor(saveModel(forest.clone())), "NOT_FITTED", "before it was fitted");
  });

  test.each([
    ["a truncated file", saveModel(forest).slice(0, -9), "it is truncated"],
    ["a changed byte", saveModel(forest).map((byte, i) => byte ^ Number(i === 99)), "checksum"],
    ["a circle of nodes", edited(forest, ({ trees }) => trees.left.fill(0, 0, 1)), "circle"],
    ["a newer format", wrap({ header: "{}", version: 3 }), "Upgrade Coppice"],
    ["a file with no model", wrap({ header: "[]" }), "no model"],
    ["a server's error page", Buffer.from("<!doctype html>Not found"), "a web page"],
    ["a path", "forest.coppice", "takes the bytes of saveModel"],
  ])("%s, as loadModel does", (_, saved, message) => {
    for (const load of [loadPredictor, loadModel]) expectError(() => load(saved), "INVALID_MODEL", message);
  });

  test("probabilities and intervals to a model that has none", () => {
    const predictor = loadPredictor(saveModel(forest));
    expectError(() => predictor.predictProba([]), "UNSUPPORTED", "RandomForestRegressor has no predictProba");
    expectError(() => predictor.predictInterval([]), "UNSUPPORTED", "has no predictInterval");
  });
});

test("a page that loads a model and predicts is at most 35,000 bytes gzipped, and needs nothing else", () => {
  const contents = `import { loadPredictor } from "coppice/predict";
    const model = loadPredictor(await (await fetch("model.coppice")).arrayBuffer());
    document.body.append(model.predict(rows).join());`;
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  }).outputFiles;
  expect(gzipSync(text).length).toBeLessThanOrEqual(35_000);

  const page = new (async () => {}).constructor("fetch", "document", "rows", text);
  const { X } = sample("three");
  const model = subject("CalibratedClassifierCV").fitted();
  const response = new Response(saveModel(model, { compact: true }));
  const shown = new Promise((append, fail) => page(() => response, { body: { append } }, X).catch(fail));
  return expect(shown).resolves.toBe(model.predict(X).join());
});
