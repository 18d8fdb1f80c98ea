import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  HistGradientBoostingRegressor,
  LogisticRegression,
  RandomForestClassifier,
  RandomForestRegressor,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { test } from "vitest";
import { seeded, times } from "../../support/random";
import { column, expectSameScores } from "./support";

function normalRows(rowCount, width) {
  const random = seeded(1);
  const X = times(rowCount, () => Object.fromEntries(times(width, (j) => [`c${j}`, random.normal()])));
  return { X, y: X.map(({ c0, c1 }) => c0 + Math.sin(2 * c1) + random.normal() / 3) };
}

export function testSizes() {
  test("a default forest on a table with text and missing values", () => {
    const { X, y } = loadTitanic();
    return expectSameScores(new RandomForestClassifier().fit(X, y), X.toRecords());
  });

  test("a tree that is 1,500 splits tall", () => {
    const rows = column("x", times(1_501));
    return expectSameScores(
      new DecisionTreeClassifier().fit(
        rows,
        times(1_501, (i) => i % 2),
      ),
      rows,
    );
  });

  test("a full tree of 2,048 leaves, which nests deepest", () => {
    const rows = column("x", times(2_048));
    return expectSameScores(new DecisionTreeRegressor().fit(rows, times(2_048)), rows);
  });

  test("a sum of 3,000 trees", () => {
    const { X, y } = normalRows(50, 3);
    return expectSameScores(new RandomForestRegressor({ nEstimators: 3_000, maxDepth: 1 }).fit(X, y), X);
  });

  test("sets among 200 categories", () => {
    const random = seeded(2);
    const rows = column(
      "shop",
      times(4_000, () => `shop ${random.below(200)}`),
    );
    const y = rows.map(({ shop }) => Math.sin(Number(shop.slice(5))));
    return expectSameScores(
      new HistGradientBoostingRegressor({ maxIter: 5 }).fit(rows, y),
      rows.slice(0, 400),
    );
  });

  test("a line on 500 columns", () => {
    const { X, y } = normalRows(20, 500);
    return expectSameScores(
      new LogisticRegression().fit(
        X,
        y.map((value) => value > 0),
      ),
      X,
    );
  });

  test("150 classes", () => {
    const rows = column("x", times(300));
    return expectSameScores(
      new DecisionTreeClassifier().fit(
        rows,
        times(300, (i) => `class ${i >> 1}`),
      ),
      rows,
    );
  });
}
