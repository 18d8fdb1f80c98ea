import {
  brierScoreLoss,
  ConformalRegressor,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  LinearRegression,
  LogisticRegression,
  rocAucScore,
  SMOTE,
  TunedThresholdClassifierCV,
} from "coppice";
import { modelReport, plotPredictions } from "coppice/plot";
import { describe, expect, test } from "vitest";
import { SUBJECTS } from "../contract/subjects.js";
import { VARIED } from "../import/support.js";
import { expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { textsOf } from "./support.js";

/** What a reader sees outside the pictures. */
const proseOf = (page) =>
  page
    .replace(/<(svg|style)[ >].*?<\/\1>/gs, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/\s+/g, " ");

/** The table of scores: by name, the model's and the baseline's. */
function scoresOf(page) {
  const rows = page.matchAll(
    /<bdi>([^<]*)<\/bdi><small>[^<]*<\/small><\/th><td class="number">([^<]*)<\/td>\s*<td class="number">([^<]*)/g,
  );
  return Object.fromEntries(Array.from(rows, ([, name, ...figures]) => [name, figures]));
}

function draw(rowCount, columnCount, seed) {
  const random = seeded(seed);
  return {
    X: times(rowCount, () => times(columnCount, random.normal)),
    noise: times(rowCount, random.normal),
  };
}

const column = (values) => values.map((value) => [value]);
/** Predicts "yes" above 5, with a probability of 0.75, and gives it 0.25 below. */
const stump = new DecisionTreeClassifier({ maxDepth: 1 }).fit(
  column([0, 0, 0, 0, 10, 10, 10, 10]),
  "no no no yes no yes yes yes".split(" "),
);
const [stumpX, stumpY] = [
  column([1, 2, 3, 4, 4, 4, 4, 6, 7, 8]),
  "no no no no no no yes no yes yes".split(" "),
];

test.each(SUBJECTS.filter(({ make }) => "score" in make()))(
  "$title gets a whole page",
  ({ fitted, data }) => {
    const { X, y } = data({ seed: 2 });
    const page = modelReport(fitted(), X, y, { heldOut: true });
    expect(page).not.toMatch(/NaN|Infinity|undefined|\bnull\b|\[object/);
    expect(proseOf(page)).toMatch(
      /Scores on unseen rows.*Where it goes wrong.*The columns that matter.*The data/,
    );
  },
);

test.each(VARIED)("so does the imported model of $title", ({ open, rows }) => {
  const model = open();
  const page = modelReport(model, rows, model.predict(rows));
  expect(page).not.toMatch(/NaN|Infinity|undefined/);
  expect(scoresOf(page)[model.task === "regression" ? "R²" : "Accuracy"][0]).toMatch(/^(1.000|100%)$/);
});

describe("scores stand beside a baseline's", () => {
  test("for two classes, following the rarer", () => {
    const page = modelReport(stump, stumpX, stumpY);
    expect(scoresOf(page)).toEqual({
      Accuracy: ["80%", "70%"],
      AUC: [((2 / 3 + 6 / 7) / 2).toFixed(3), "0.500"],
      Recall: ["66.7%", "0%"],
      Precision: ["66.7%", "–"],
      "Balanced accuracy": ["76.2%", "50%"],
      "Brier score": [((8 * 0.25 ** 2 + 2 * 0.75 ** 2) / 10).toFixed(3), "0.210"],
    });
    expect(scoresOf(modelReport(stump, stumpX, stumpY, { class: "no" })).Recall).toEqual(["85.7%", "100%"]);
  });

  test("for many classes, with one that the model does not know", () => {
    const { X, noise } = draw(200, 2, 1);
    const y = X.map(([a], row) => "abc"[Number(a + noise[row] > -1) + Number(a + noise[row] > 1)]);
    const model = new LogisticRegression().fit(X, y);
    const truth = y.with(0, "new");
    const page = modelReport(model, X, truth, { class: "b" });
    const probabilities = model.predictProba(X);
    expect(scoresOf(page)["Brier score"][0]).toBe(brierScoreLoss(truth, probabilities).toFixed(3));
    expect(scoresOf(page).AUC[0]).toBe(rocAucScore(truth, probabilities.forClass("b")).toFixed(3));
    expect(proseOf(page)).toContain("1 has a class that the model does not know");
  });

  test("for numbers", () => {
    const line = new LinearRegression().fit(column([0, 1]), [0, 1]);
    expect(scoresOf(modelReport(line, column([0, 2, 4, 10]), [1, 2, 6, 7]))).toEqual({
      "Average error": ["1.5", "2.5"],
      "90% of errors within": ["3", "3"],
      "R²": [(1 - 14 / 26).toFixed(3), "0.000"],
      "Root mean squared error": ["1.87", "2.55"],
    });
  });

  test("by the model's own threshold", () => {
    const { X, noise } = draw(200, 1, 2);
    const y = X.map(([a], row) => Number(a + noise[row] > 1.5));
    const model = new TunedThresholdClassifierCV({ estimator: new LogisticRegression(), cv: 2 }).fit(X, y);
    expect(model.score(X, y)).not.toBe(model.estimator.score(X, y));
    expect(Number.parseFloat(scoresOf(modelReport(model, X, y)).Accuracy[0])).toBeCloseTo(
      100 * model.score(X, y),
    );
  });
});

test("rows are called unseen only when the caller says so", () => {
  const [unknown, seen, unseen] = [null, false, true].map((heldOut) =>
    proseOf(modelReport(stump, stumpX, stumpY, { heldOut })),
  );
  expect(unknown).toContain("It is not known whether the model was fitted on these rows.");
  expect(seen).toMatch(/The model was fitted on these rows.*Scores on training rows/);
  for (const text of [unknown, seen]) expect(text).not.toMatch(/unseen|had not seen/);
  expect(unseen).toContain("10 rows that it had not seen");
  expect(unseen).not.toContain("flatters");
});

describe("the verdict", () => {
  const [train, held] = [draw(500, 3, 3), draw(500, 3, 4)];
  const signal = ({ X, noise }) => X.map(([, b], row) => b + noise[row]);
  const common = (rows) => signal(rows).map((value) => value > 0);
  const rare = (rows) => signal(rows).map((value) => value > 1.5);
  const faint = ({ X, noise }) => X.map(([, b], row) => 0.35 * b + noise[row]);
  const noise = (rows) => rows.noise;

  test.each([
    ["does clearly better", new LinearRegression(), signal],
    ["does better than guessing without it, but not by much", new LinearRegression(), faint],
    ["is not clearly better", new LinearRegression(), noise],
    ["does worse", new DecisionTreeRegressor(), noise],
    ["does clearly better", new LogisticRegression(), common],
    ["tells the classes apart, but", new LogisticRegression({ classWeight: "balanced" }), rare],
  ])("is that the model %s", (verdict, model, targetOf) => {
    const page = modelReport(model.fit(train.X, targetOf(train)), held.X, targetOf(held), { heldOut: true });
    expect(proseOf(page)).toContain(`On rows that it had not seen, the model ${verdict}`);
  });

  test("on intervals is the share of rows that they hold", () => {
    const model = new ConformalRegressor({ estimator: new LinearRegression(), cv: 2 }).fit(
      train.X,
      signal(train),
    );
    const { lower, upper } = model.predictInterval(held.X);
    const count = signal(held).filter((value, row) => lower[row] <= value && value <= upper[row]).length;
    expect(proseOf(modelReport(model, held.X, signal(held)))).toContain(
      `hold the truth for ${count / 5}% of the rows`,
    );
  });
});

test("the few columns that matter are found among many, with the way that each moves the prediction", () => {
  const { X, noise } = draw(400, 150, 5);
  const y = X.map((row, i) => 3 * row[141] - 2 * row[7] + row[60] + noise[i] / 10);
  const page = modelReport(new LinearRegression().fit(X, y), X, y);
  expect(proseOf(page)).toContain("It relies most on “x141”, “x7” and “x60”.");
  expect(page).toMatch(/<title>x141<\/title>.*?Lowest at −[\d.]+ \(−[\d.]+\), highest at \d/);
  expect(page).toMatch(/<title>x7<\/title>.*?Lowest at [\d.]+ \(−[\d.]+\), highest at −/);
});

test.each([
  ["text", () => "Y", "Lowest at Y (10.0), highest when missing (30.0)."],
  ["booleans", () => true, "Lowest at true (10.0), highest when missing (30.0)."],
  ["one number", () => 1, "Lowest at 1 (10.0), highest when missing (30.0)."],
  ["numbers", (row) => row, "About 10.0 throughout. When missing: 30.0."],
  ["dates", (row) => new Date(86_400_000 * row), "About 10.0 throughout. When missing: 30.0."],
])("a column of %s that matters by being missing shows that", (_, cellOf, subtitle) => {
  const X = { flag: times(40, (row) => (row % 2 ? cellOf(row) : null)) };
  const y = X.flag.map((cell) => (cell === null ? 30 : 10));
  expect(textsOf(modelReport(new DecisionTreeRegressor().fit(X, y), X, y))).toContain(subtitle);
});

test("a class that is never predicted is pointed out", () => {
  expect(proseOf(modelReport(stump, column([1, 2, 3]), ["no", "no", "yes"]))).toContain(
    "It never predicts “yes”",
  );
});

test("a long table is sampled, and the page says so", () => {
  const x = Float64Array.from({ length: 100_001 }, (_, row) => row);
  const page = modelReport(new LinearRegression().fit({ x }, x), { x }, x);
  expect(proseOf(page)).toContain("a random 100,000 of 100,001 rows");
  expect(page.length).toBeLessThan(300_000);
});

test.each([
  ["one row", stump, [[1]], ["no"]],
  ["one class", stump, stumpX, stumpY.map(() => "yes")],
  ["a column with no values", stump, stumpX.map(() => [null]), stumpY],
  [
    "a model of one class",
    stump.clone().fit(
      stumpX,
      stumpY.map(() => "no"),
    ),
    stumpX,
    stumpY,
  ],
  ["a constant target", new LinearRegression().fit(column([0, 1]), [0, 1]), stumpX, stumpY.map(() => 3)],
])("%s leaves no hole in the page", (_, model, X, y) => {
  const page = modelReport(model, X, y);
  expect(page).not.toMatch(/NaN|Infinity|undefined/);
  expect(proseOf(page)).toContain("is not clearly better");
});

test("users' text stays text, and the page refers to nothing outside itself", () => {
  const odd = (name) => `<script x="'>${name}&lt;\u202e\ud800`;
  const X = times(60, (row) => ({ [odd("column")]: odd(`value ${row % 3}`) }));
  const y = times(60, (row) => odd(`class ${row % 3}`));
  const sections = [
    { heading: odd("heading"), text: odd("text"), plots: [plotPredictions([1, 2], [1, 3]), odd("plot")] },
  ];
  const options = { title: odd("title"), target: odd("target"), notes: [odd("note")], sections };
  const page = modelReport(new LogisticRegression().fit(X, y), X, y, options);
  for (const name of ["column", "value 1", "class 2", "heading", "text", "title", "target", "note"])
    expect(page).toContain(`&lt;script x=&quot;'&gt;${name}&amp;lt;`);
  expect(page).not.toMatch(/<script|[\u202e\p{Cs}]|href=|url\(|@import|src="(?!data:)/u);
  expect(page).toContain(encodeURIComponent(sections[0].plots[0]));
});

test("what cannot be reported on is named", () => {
  expectError(() => modelReport(stump.clone(), stumpX, stumpY), "NOT_FITTED");
  expectError(() => modelReport(new SMOTE(), stumpX, stumpY), "INVALID_INPUT", "fitted model");
  expectError(() => modelReport(stump, [], []), "TOO_FEW_ROWS");
  expectError(() => modelReport(stump, stumpX, stumpY.slice(1)), "SHAPE_MISMATCH");
  expectError(() => modelReport(stump, stumpX, stumpY.with(4, null)), "INVALID_TARGET", "row 4");
  expectError(
    () => modelReport(stump, stumpX, stumpY, { sections: [{ title: "a" }] }),
    "INVALID_OPTION",
    "title",
  );
  const grown = new SMOTE({ kNeighbors: 1 }).fitResample(stumpX, stumpY);
  expectError(() => modelReport(stump, grown.X, grown.y), "INVALID_INPUT", "sampler");
});
