import {
  crossValScore,
  DecisionTreeClassifier,
  FeatureSelector,
  HistGradientBoostingClassifier,
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  Probabilities,
  RandomForestClassifier,
  rocAucScore,
  SMOTE,
  StratifiedKFold,
  saveModel,
  Table,
} from "coppice";
import { readCsv } from "coppice/csv";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { curveCounts } from "../../bindings/workflows/selection/curve.js";
import { normalRows } from "../linear/support.js";
import { dataBytes, dataTest } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const ranker = new RandomForestClassifier({ nEstimators: 20 });
const cancer = loadBreastCancer();

/** Six columns, of which the last two decide a rare class. */
const rows = normalRows(300, 6);
const rare = rows.map((row, i) => Number(row[4] + row[5] + Math.sin(i) > 1.7));

describe("the curve of a search by ranking", () => {
  const cv = new StratifiedKFold({ nSplits: 3 });
  const options = {
    search: "ranking",
    tolerance: 0,
    ranker,
    cv,
    importance: "impurity",
    estimator: new LogisticRegression(),
  };
  const selector = new FeatureSelector(options).fit(cancer.X, cancer.y);

  test("is that of ranking and fitting afresh in each fold", () => {
    const folds = cv.split(cancer.X, cancer.y).map((fold) => {
      const [train, test] = [fold.train, fold.test].map((part) => ({
        X: cancer.X.take(part),
        y: Array.from(part, (row) => cancer.y[row]),
      }));
      const forest = ranker.clone().fit(train.X, train.y);
      const importances = forest.featureImportances;
      const best = times(30)
        .sort((a, b) => importances[b] - importances[a])
        .slice(0, 7);
      const model = new LogisticRegression().fit(train.X.select(best), train.y);
      const auc = (fitted, { X, y }) => rocAucScore(y, fitted.predictProba(X));
      return { train: auc(model, train), test: auc(model, test), forest: auc(forest, test) };
    });
    const scores = folds.map((fold) => fold.test);
    const variance = (mean(scores.map((score) => (score - mean(scores)) ** 2)) * 3) / 2;
    const { nFeatures, feature, trainScore, validationScore, standardError } = selector.curve[6];
    expect([nFeatures, feature]).toEqual([7, selector.ranking[6].feature]);
    expectClose(
      [trainScore, validationScore, standardError, selector.baselineScore],
      [
        mean(folds.map((fold) => fold.train)),
        mean(scores),
        Math.sqrt(variance / 3),
        mean(folds.map((fold) => fold.forest)),
      ],
    );
  });

  test("keeps the fewest columns within one standard error of the best", () => {
    const { curve, selected, ranking } = selector;
    const best = curve.toSorted((a, b) => b.validationScore - a.validationScore)[0];
    const isEnough = curve.map((point) => point.validationScore >= best.validationScore - best.standardError);
    expect(selected).toEqual(ranking.slice(0, isEnough.indexOf(true) + 1).map(({ feature }) => feature));
    expect(selected.length).toBeLessThan(best.nFeatures);
    expect(selector.clone({ nFeatures: "best" }).fit(cancer.X, cancer.y).selected).toHaveLength(
      best.nFeatures,
    );
  });

  test("thins out on a wide table, and always holds a count that was asked for", () => {
    expect(curveCounts(40, 40, null)).toEqual(times(40, (i) => i + 1));
    const counts = curveCounts(10_000, 40, null);
    expect([counts.length, counts.slice(0, 6), counts.at(-1)]).toEqual([40, [1, 2, 3, 4, 5, 6], 10_000]);
    const fixed = new FeatureSelector({ ranker, maxSteps: 2, nFeatures: 0.5 }).fit(rows, rare);
    expect([fixed.curve.map((point) => point.nFeatures), fixed.selected.length]).toEqual([[1, 3, 6], 3]);
  });

  test("validation rows replace the folds, with a standard error near the textbook one", () => {
    const held = normalRows(2000, 6, 1);
    const validation = { X: held, y: held.map((row, i) => Number(row[4] + row[5] + Math.sin(i) > 1.7)) };
    const fitted = new FeatureSelector({ ranker, scoring: "accuracy", nFeatures: 2 }).fit(rows, rare, {
      validation,
    });
    const accuracy = fitted.score(validation.X, validation.y);
    expect(fitted.curve[1].validationScore).toBe(accuracy);
    expect(fitted.baselineScore).toBe(ranker.clone().fit(rows, rare).score(validation.X, validation.y));
    const ratio =
      mean(fitted.curve.map((point) => point.standardError)) / Math.sqrt((accuracy * (1 - accuracy)) / 2000);
    expect(Math.abs(Math.log2(ratio))).toBeLessThan(1.5);
  });
});

describe("with a sampler", () => {
  test("the ranker sees original rows with balanced weights, and the intercept suits the true shares", () => {
    const selector = new FeatureSelector({ ranker, sampler: new SMOTE(), importance: "impurity" }).fit(
      rows,
      rare,
    );
    const importances = ranker.clone({ classWeight: "balanced" }).fit(rows, rare).featureImportances;
    expect(selector.ranking.map(({ importance }) => importance)).toEqual([...importances.sort().reverse()]);
    const { X, y } = new SMOTE().fitResample(rows, rare);
    const balanced = new LogisticRegression({ standardize: true }).fit(X.select(selector.selected), y);
    expect(selector.estimator.coef).toEqual(balanced.coef);
    expectClose(
      selector.estimator.intercept[0] - balanced.intercept[0],
      Math.log(mean(rare) / (1 - mean(rare))),
    );
    expectClose(mean(selector.predictProba(rows).forClass(1)), mean(rare), 0.02);
  });

  test("any other estimator's probabilities are corrected too, and stay so when saved", () => {
    const estimator = new DecisionTreeClassifier({ minSamplesSplit: 9999 });
    const fitted = new FeatureSelector({ ranker, sampler: new SMOTE(), estimator }).fit(rows, rare);
    const selector = loadModel(saveModel(fitted), FeatureSelector);
    expectClose(selector.predictProba([rows[0]]).forClass(1), [mean(rare)]);
    expectError(() => selector.coefficients, "UNSUPPORTED", "DecisionTreeClassifier");
  });

  const quick = { ranker: new DecisionTreeClassifier(), sampler: new SMOTE(), search: "ranking", cv: 2 };

  test("it can be saved where early stopping leaves a class fewer rows than it had", () => {
    const estimator = new HistGradientBoostingClassifier({ earlyStopping: true, maxIter: 2 });
    const fitted = new FeatureSelector({ ...quick, estimator }).fit(rows, rare);
    expect(loadModel(saveModel(fitted)).predictProba(rows)).toEqual(fitted.predictProba(rows));
  });

  test("the correction follows the labels where the estimator drops a class, or lists them in its own order", () => {
    const X = times(100, () => [1]);
    const y = times(100, (row) => (row < 60 ? "a" : row < 80 ? "b" : "c"));
    const fitted = (estimator) => new FeatureSelector({ ...quick, estimator, scoring: "accuracy" }).fit(X, y);
    const withoutB = fitted(new LogisticRegression({ classWeight: { b: 0 } }));
    expectClose(loadModel(saveModel(withoutB)).predictProba([[1], [1]]).data, [0.75, 0.25, 0.75, 0.25]);
    const even = {
      task: "classification",
      clone: () => even,
      fit() {},
      predict: (table) => times(table.rowCount, () => "a"),
      predictProba: (table) =>
        new Probabilities(new Float64Array(3 * table.rowCount).fill(1 / 3), [..."cba"]),
    };
    expectClose(
      fitted(even)
        .predictProba([[1]])
        .forClass("a"),
      [0.6],
    );
  });

  test("scores that the sampler would flatter are refused", () => {
    const sampler = new SMOTE();
    expectError(
      () => new FeatureSelector({ sampler, estimator: ranker.clone({ oobScore: true }) }),
      "INVALID_OPTION",
      "oobScore",
    );
    expectError(
      () => new Pipeline({ sampler, select: new FeatureSelector() }),
      "INVALID_OPTION",
      "option sampler",
    );
  });
});

describe("tables as they come", () => {
  const { X, y } = loadTitanic();
  const selector = new FeatureSelector({ ranker, sampler: new SMOTE() }).fit(X, y);

  test("missing values and text work, and names and ids are left out", () => {
    expect(selector.selected[0]).toBe("Sex");
    expect(selector.selected).not.toContain("PassengerId");
    expect(selector.selected).not.toContain("Name");
    expect(selector.curve[selector.selected.length - 1].validationScore).toBeGreaterThan(0.82);
    expect(selector.coefficients[0]).toMatchObject({ name: "Sex=female", feature: "Sex", class: 1 });
    expect([selector.scoringName, selector.task, selector.classes]).toEqual([
      "roc_auc",
      "classification",
      [0, 1],
    ]);
  });

  test("prediction needs only the kept columns, and survives saving", () => {
    const loaded = loadModel(JSON.parse(JSON.stringify(selector)), FeatureSelector);
    const kept = loaded.transform(X);
    expect(kept.names).toEqual(selector.selected);
    expect(loaded.predictProba(kept.toRecords().values())).toEqual(selector.predictProba(X));
    expect([loaded.curve, loaded.ranking]).toEqual([selector.curve, selector.ranking]);
  });

  dataTest("the census table works as it comes, and its kept columns score near the forest", () => {
    const adult = readCsv(dataBytes("adult.csv.gz")).take(times(4000));
    const fitted = new FeatureSelector({ ranker, cv: 3 }).fit(adult.drop("income"), adult.column("income"));
    const ranked = fitted.ranking.map(({ feature }) => feature);
    expect(ranked.slice(0, 3).sort()).toEqual(["capital_gain", "marital_status", "relationship"]);
    expect(fitted.selected.length).toBeLessThan(9);
    expect(fitted.selected).toContain("capital_gain");
    expect(fitted.selected.filter((name) => name.startsWith("education"))).toHaveLength(1);
    expect(fitted.selected).not.toContain("native_country");
    expect(fitted.curve[fitted.selected.length - 1].validationScore).toBeGreaterThan(
      fitted.baselineScore - 0.01,
    );
  });

  test("an estimator's columns of codes stay categories, by position too", () => {
    const coded = rows.map((row, i) => [row[0], row[1], i % 3]);
    const estimator = new LinearRegression({ categorical: [2] });
    const fitted = new FeatureSelector({ estimator, nFeatures: 1, cv: 2 }).fit(
      coded,
      coded.map((row) => [0, 9, 3][row[2]]),
    );
    expect(fitted.estimator.coefNames).toEqual(["x2=0", "x2=1", "x2=2"]);
    expectClose(fitted.predict([[5, 5, 1]]), [9]);
  });
});

describe("tasks and rankers", () => {
  const random = seeded(4);
  const amounts = rows.map((row) => 100 + 3 * row[1] - 2 * row[3] + random.normal() / 10);

  test("numbers are a regression, with coefficients in the original units", () => {
    const selector = new FeatureSelector({ cv: 3 }).fit(rows, amounts);
    expect([selector.selected, selector.scoringName]).toEqual([["x1", "x3"], "r2"]);
    expectClose([...selector.estimator.coef, selector.estimator.intercept], [3, -2, 100], 0.01);
  });

  test("three classes are scored by their mean AUC", () => {
    const labels = rows.map((row) => (row[2] > 0.5 ? "high" : row[0] > 0 ? "right" : "left"));
    const selector = new FeatureSelector({ ranker }).fit(rows, labels);
    expect(selector.selected.toSorted()).toEqual(["x0", "x2"]);
    expect(selector.coefficients.map((each) => each.class)).toEqual([
      "high",
      "high",
      "left",
      "left",
      "right",
      "right",
    ]);
  });

  test("a ranker with no out-of-bag rows is judged on held-out ones", () => {
    const selector = new FeatureSelector({ ranker: new LinearRegression() }).fit(rows, amounts);
    expect(selector.selected).toEqual(["x1", "x3"]);
    expect(Math.abs(selector.ranking[2].importance)).toBeLessThan(1e-3);
  });

  test("with groups, columns that only identify a group do not outrank a real one", () => {
    const groups = times(900, (row) => row % 150);
    const marks = normalRows(150, 2, 7);
    const X = groups.map((group) => [...marks[group], (group % 2) * 1.2 + random.normal()]);
    const y = groups.map((group) => group % 2);
    const leader = (options) => new FeatureSelector({ ranker, cv: 2 }).fit(X, y, options).ranking[0].feature;
    expect(leader({})).not.toBe("x2");
    expect(leader({ groups })).toBe("x2");
  });

  test("a selector is a pipeline's step, and can itself be cross-validated", () => {
    const select = new FeatureSelector({ cv: 2, ranker: new LinearRegression() });
    expect(
      mean(crossValScore(new Pipeline({ select, model: new LinearRegression() }), rows, amounts, { cv: 2 })),
    ).toBeGreaterThan(0.99);
    const few = Table.from(rows).select(4, 5);
    expect(
      mean(crossValScore(new FeatureSelector({ cv: 2 }), few, rare, { cv: 2, scoring: "roc_auc" })),
    ).toBeGreaterThan(0.9);
  });

  test("options that disagree are errors", () => {
    const line = new LinearRegression();
    expectError(
      () => new FeatureSelector({ ranker, estimator: line }),
      "INVALID_OPTION",
      "regression",
      "ranker",
    );
    expectError(() => new FeatureSelector({ nFeatures: 7 }).fit(rows, rare), "INVALID_OPTION", "6 columns");
    expectError(
      () => new FeatureSelector({ ranker: line, importance: "impurity" }).fit(rows, amounts),
      "INVALID_OPTION",
      "impurity",
    );
    expectError(
      () => new FeatureSelector().fit(rows, rare, { validation: { X: rows } }),
      "INVALID_OPTION",
      "{ X, y }",
    );
    expectError(() => new FeatureSelector().selected, "NOT_FITTED");
  });
});

test("fitAsync gives the same selector, counts every fit and has copied its input", async () => {
  const selector = new FeatureSelector({ ranker, sampler: new SMOTE(), cv: 2 });
  for (const isValidated of [false, true]) {
    const columns = Object.fromEntries(times(6, (j) => [`c${j}`, Float64Array.from(rows, (row) => row[j])]));
    const options = isValidated ? { validation: { X: columns, y: rare } } : {};
    const expected = saveModel(selector.fit(columns, rare, options));
    const progress = [];
    const pending = selector
      .clone()
      .fitAsync(columns, rare, { ...options, threads: 2, onProgress: (each) => progress.push(each) });
    columns.c4.fill(0);
    expect(saveModel(await pending)).toEqual(expected);
    expect(progress.at(-1)).toEqual({ done: progress.length, total: progress.length });
  }
});
