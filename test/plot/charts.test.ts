import {
  DecisionTreeRegressor,
  FeatureSelector,
  HistGradientBoostingClassifier,
  impurityCurve,
  LinearRegression,
  LogisticRegression,
  partialDependence,
  RandomForestClassifier,
  rocCurve,
  shapValues,
} from "coppice";
import {
  plotCoefficients,
  plotImportances,
  plotImpurityCurve,
  plotPartialDependence,
  plotPredictions,
  plotRoc,
  plotSelectionCurve,
  plotShap,
} from "coppice/plot";
import { describe, expect, test } from "vitest";
import { latest } from "../import/support.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { cancer, letters, titanic } from "./gallery.js";
import { marksOf, readingBetween, textsOf } from "./support.js";

const barsOf = (svg) => marksOf(svg, "rect").filter(({ height }) => height === 16);
const expectTexts = (svg, ...texts) => expect(textsOf(svg)).toEqual(expect.arrayContaining(texts));

/** Each bar's two ends, as read off the axis. */
function barEnds(svg, ...ticks) {
  const read = readingBetween(svg, ...ticks);
  return barsOf(svg).flatMap(({ x, width }) => [read(x), read(x + width)]);
}

describe("plotImportances", () => {
  const shuffled = {
    features: ["a", "b", "c"],
    importancesMean: [0.1, -0.2, 0.4],
    importancesStd: [0, 0, 0],
  };

  test("draws bars to scale, the largest first, and a negative one to the left", () => {
    const svg = plotImportances(shuffled);
    expect(textsOf(svg).filter((text) => /^[abc]$/.test(text))).toEqual(["c", "a", "b"]);
    expectClose(barEnds(svg, "0.00", "0.20"), [0, 0.4, 0, 0.1, -0.2, 0], 1e-4);
  });

  test("says how many columns it leaves out", () => {
    const svg = plotImportances(shuffled, { top: 2 });
    expect(barsOf(svg)).toHaveLength(2);
    expectTexts(svg, "The top 2 of 3 columns.");
  });

  test("says which kind of importance it shows", () => {
    const { X, y, forest } = titanic();
    const ranker = new RandomForestClassifier({ nEstimators: 3 });
    const byImpurity = new FeatureSelector({ importance: "impurity", ranker, cv: 2 }).fit(X, y);
    const boosted = new HistGradientBoostingClassifier({ maxIter: 2 }).fit(X, y);
    const imported = latest("xgboost", "reg:logistic").open();
    const titles = [
      imported,
      boosted,
      forest,
      byImpurity,
      shuffled,
      cancer().selector,
      byImpurity.ranking,
    ].map((source) => textsOf(plotImportances(source))[0].split(" ")[0]);
    expect(titles).toEqual(["Gain", "Gain", "Impurity", "Impurity", "Permutation", "Permutation", "Feature"]);
  });

  test("colours the columns that a selector kept", () => {
    const { selector } = cancer();
    const blue = barsOf(plotImportances(selector, { top: 30 })).filter(({ fill }) => fill === "#0072b2");
    expect(blue).toHaveLength(selector.selected.length);
  });
});

describe("plotCoefficients", () => {
  test("orders by size, whatever the sign", () => {
    const line = new LinearRegression().fit({ a: [0, 1, 0, 1], b: [0, 0, 1, 1] }, [0, 2, -3, -1]);
    const svg = plotCoefficients(line);
    expectClose(barEnds(svg, "0.0", "1.0"), [-3, 0, 0, 2], 1e-3);
    expectTexts(svg, "−3", "+2");
  });

  test.each([false, true])("draws each interval around its bar, with standardize %s", (standardize) => {
    // The slope is 0.8 with a standard error of √0.12, and x has a standard deviation of √2.
    const line = new LinearRegression().fit({ x: [1, 2, 3, 4, 5] }, [1, 3, 2, 5, 4]);
    const svg = plotCoefficients(line, { standardize });
    const read = readingBetween(svg, "0.0", "1.0");
    const whisker = marksOf(svg, "line").findLast(({ stroke, y1, y2 }) => !stroke && y1 === y2);
    const [margin, unit] = [3.182446 * Math.sqrt(0.12), standardize ? Math.SQRT2 : 1];
    expectClose([whisker.x1, whisker.x2].map(read), [unit * (0.8 - margin), unit * (0.8 + margin)], 1e-3);
    expectTexts(svg, "95% interval");
  });

  test.each([300, 720])("wraps long names so that they differ, at a width of %i", (width) => {
    const long = (middle) =>
      `${"a long way to say it, ".repeat(3)}${middle}${", and then some more".repeat(2)}`;
    const values = ["Married-civ-spouse", "Married-AF-spouse", long("north"), long("south")];
    const line = new LinearRegression().fit(
      { marital_status: [...values, ...values] },
      [1, 2, 3, 4, 2, 4, 6, 9],
    );
    const drawn = textsOf(plotCoefficients(line, { width })).join("").replaceAll(" ", "");
    for (const part of [
      "marital_status=Married-civ-spouse",
      "marital_status=Married-AF-spouse",
      "north",
      "south",
    ])
      expect(drawn).toContain(part);
  });

  test("turns the signs round for the first of two classes", () => {
    const model = new LogisticRegression().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"]);
    expectTexts(plotCoefficients(model), "+0.958", "Change per unit in the log odds of yes");
    expectTexts(plotCoefficients(model, { class: "no" }), "−0.958", "Change per unit in the log odds of no");
  });

  test("draws all of many classes, or the one asked for", () => {
    const { linear } = letters();
    expectTexts(plotCoefficients(linear), "The largest 20 of 78 coefficients.");
    expect(barsOf(plotCoefficients(linear, { class: "Q" }))).toHaveLength(3);
  });

  test("draws a selector's final model", () => {
    expect(plotCoefficients(cancer().selector)).toBe(plotCoefficients(cancer().selector.estimator));
  });
});

test("plotSelectionCurve marks the chosen count, and names the columns, the score, the band and the baseline", () => {
  const { selector } = cancer();
  const svg = plotSelectionCurve(selector);
  const chosen = marksOf(svg, "circle").filter(({ r }) => r > 5);
  expectClose(
    chosen.map(({ cx }) => readingBetween(svg, "10", "20")(cx)),
    [selector.selected.length],
    1e-2,
  );
  const baseline = `Forest on all columns (${selector.baselineScore.toFixed(3)})`;
  expectTexts(svg, "ROC AUC", "Training", "Validation", "± 1 standard error", baseline);
  expect(textsOf(svg).join(" ")).toContain(`They are: ${selector.selected.join(", ")}.`);
});

describe("plotPredictions", () => {
  test("scores each model", () => {
    const svg = plotPredictions([1, 2, 3], { Exact: [1, 2, 3], Mean: [2, 2, 2] });
    expectTexts(svg, "Exact", "R² 1.000, RMSE 0", "Mean", "R² 0.000, RMSE 0.816");
    expect(marksOf(svg, "circle")).toHaveLength(6);
  });

  test("thins many rows evenly, says so, and scores them all", () => {
    const truth = Float64Array.from(times(200_000, (i) => i / 2000));
    const svg = plotPredictions(
      truth,
      truth.map((value, row) => value + (row === 7 ? Math.sqrt(2000) : 0)),
    );
    const read = readingBetween(svg, "0", "80");
    expectClose(
      marksOf(svg, "circle").map(({ cx }) => read(cx)),
      times(2000, (i) => (i + 0.5) / 20),
      0.03,
    );
    expectTexts(
      svg,
      "R² 1.000, RMSE 0.1",
      "The dots are a random 2,000 of 200,000 rows; the scores and axes use all.",
    );
  });

  test("names the model whose predictions do not fit", () => {
    expectError(() => plotPredictions([1, 2], { Tree: [1] }), "SHAPE_MISMATCH", '"Tree"');
    expectError(() => plotPredictions([], []), "TOO_FEW_ROWS");
  });
});

describe("curves", () => {
  test("plotRoc gives each curve's area, even for one that is named auc", () => {
    const curve = rocCurve([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]);
    expectTexts(plotRoc(curve), "AUC 0.875", "Chance");
    expectTexts(plotRoc({ auc: curve }), "auc (AUC 0.875)");
    expectError(() => plotRoc(Object.fromEntries(times(29, (i) => [i, curve]))), "LIMIT_EXCEEDED", "1 to 28");
  });

  test("plotImpurityCurve states the best cut", () => {
    const svg = plotImpurityCurve(impurityCurve([1, 2, 3, 4], [0, 0, 1, 0]));
    expectTexts(svg, "The best cut, at 2.5, lowers it from 0.375 to 0.25.", "Gini impurity");
  });

  test("a curve of 100,000 points stays small and keeps its one dip", () => {
    const random = seeded(1);
    const impurities = times(100_000, (i) => (i === 54_321 ? 0 : 0.4 + random.next() / 100));
    const best = { threshold: 54_321, impurity: 0 };
    const svg = plotImpurityCurve({
      criterion: "gini",
      thresholds: times(100_000),
      impurities,
      baseline: 0.5,
      best,
    });
    const { cx, cy } = marksOf(svg, "circle").at(-1);
    expect(svg.length).toBeLessThan(50_000);
    expect(marksOf(svg, "path")[0].d).toContain(`L${cx},${cy}L`);
  });
});

describe("plotShap", () => {
  // The target is 4a + b, so the last row gets 2 from a and 0.5 from b, above a mean of 2.5.
  const X = { a: [0, 0, 1, 1], b: [0, 1, 0, 1] };
  const explained = () => shapValues(new DecisionTreeRegressor().fit(X, [0, 1, 4, 5]), X);

  test("walks from the base value to one row's prediction", () => {
    const svg = plotShap(explained(), { row: 3 });
    expectClose(barEnds(svg, "3.0", "4.0"), [2.5, 4.5, 4.5, 5], 1e-3);
    expectTexts(plotShap(explained(), { row: 3, top: 1 }), "1 other column", "+0.50");
    expectError(() => plotShap(explained(), { row: 4 }), "INVALID_OPTION", "from 0 to 3");
  });

  test("draws rows so few that no dots pile up", () => {
    const two = { a: [0, 1] };
    const svg = plotShap(shapValues(new DecisionTreeRegressor().fit(two, [0, 1]), two));
    expect(marksOf(svg, "circle")).toHaveLength(2);
  });

  test("gives every row a dot per column, blue for a low value and orange for a high one", () => {
    const svg = plotShap(explained());
    const dots = marksOf(svg, "circle");
    expectClose(
      dots.map(({ cx }) => readingBetween(svg, "0.0", "1.0")(cx)),
      [-2, -2, 2, 2, -0.5, 0.5, -0.5, 0.5],
      1e-3,
    );
    expect(dots.slice(0, 4).map(({ fill }) => fill)).toEqual(["#1f78d1", "#1f78d1", "#f09a14", "#f09a14"]);
  });
});

test("plots of a model's output name its unit", () => {
  const [X, y] = [{ dose: [1, 2, 3, 4] }, ["no", "yes", "no", "yes"]];
  const [logistic, line] = [new LogisticRegression().fit(X, y), new LinearRegression().fit(X, [1, 3, 2, 4])];
  expectTexts(plotShap(shapValues(logistic, X)), "SHAP value: the effect on the log odds of yes");
  expectTexts(plotShap(shapValues(line, X), { row: 0 }), "The prediction, in the target’s unit");
  const dependence = partialDependence(logistic, X, "dose", { class: "no" });
  expectTexts(plotPartialDependence(dependence), "Mean probability of no");
  expectError(() => plotPartialDependence({ ...dependence, unit: "" }), "INVALID_INPUT");
});

test("importances that one column dwarfs keep two digits of their own", () => {
  const ranking = [1.234, 0.25, 0.0123, 0.00042, 0].map((importance, j) => ({
    feature: `c${j}`,
    importance,
  }));
  const texts = textsOf(plotImportances(ranking));
  expect(ranking.map(({ feature }) => texts[texts.indexOf(feature) + 1])).toEqual([
    "1.23",
    "0.25",
    "0.012",
    "0.00042",
    "0.00",
  ]);
});
