import {
  AdaBoostClassifier,
  DecisionTreeClassifier,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  logLoss,
  shapValues,
} from "coppice";
import { describe, expect, test } from "vitest";
import fixture from "../fixtures/boosting/expected.json";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

const { sampleWeight, targets } = fixture;
const outputs = (model, X) => (model.task === "regression" ? model.predict(X) : model.predictProba(X).data);

describe("gradient boosting", () => {
  test.each(fixture.boosting)(
    "equals scikit-learn's on target $target with $options",
    ({ target, options, predictions }) => {
      const Model = target === "number" ? HistGradientBoostingRegressor : HistGradientBoostingClassifier;
      const model = new Model({
        maxIter: 8,
        maxLeafNodes: 6,
        minSamplesLeaf: 10,
        learningRate: 0.3,
        l2Regularization: 0,
        ...options,
      });
      model.fit(fixture.gappy, targets[target], { sampleWeight });
      // scikit-learn keeps its gradients in float32.
      expectClose(outputs(model, fixture.gappy.slice(0, 12)), predictions, 1e-6);
    },
  );

  test("the defaults learn from 30 rows, of numbers or of text", () => {
    const x = times(30);
    const y = x.map((value) => value % 10 < 5);
    expect(new HistGradientBoostingClassifier().fit(asRows(x), y).score(asRows(x), y)).toBe(1);
    expect(new HistGradientBoostingRegressor().fit(asRows(x), x).score(asRows(x), x)).toBeGreaterThan(0.99);
    const kinds = { kind: x.map((value) => "abcde"[value % 5]) };
    const chosen = kinds.kind.map((kind) => "bd".includes(kind));
    expect(new HistGradientBoostingClassifier().fit(kinds, chosen).score(kinds, chosen)).toBe(1);
  });

  test("one full step predicts each leaf's median or quantile", () => {
    const X = asRows([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]);
    const y = [1, 2, 3, 4, 500, 11, 12, 13, 14, 900];
    const step = (options) => [
      ...new HistGradientBoostingRegressor({ maxIter: 1, learningRate: 1, ...options })
        .fit(X, y)
        .predict([[0], [1]]),
    ];
    expect(step({ loss: "absolute_error" })).toEqual([3, 13]);
    expect(step({ loss: "quantile", quantile: 0.3 })).toEqual([2, 12]);
  });

  test.each([0.1, 0.9])("the %d quantile covers that share of new rows", (quantile) => {
    const random = seeded(1);
    const x = times(6000, () => random.next());
    const y = x.map((value) => 10 * value + (1 + value) * random.normal());
    const model = new HistGradientBoostingRegressor({ loss: "quantile", quantile, maxLeafNodes: 6 });
    const predicted = model.fit(asRows(x.slice(3000)), y.slice(3000)).predict(asRows(x.slice(0, 3000)));
    expectClose(predicted.filter((bound, row) => y[row] <= bound).length / 3000, quantile, 0.025);
  });

  test("text splits by sets, missing values are learned, and an unseen category follows the larger side", () => {
    const kind = [
      ...times(40, () => "a"),
      ...times(30, (i) => ["b", null, "d"][i % 3]),
      ...times(40, () => "c"),
    ];
    const y = kind.map((cell) => ("ac".includes(cell) ? 1 : 7));
    const model = new HistGradientBoostingRegressor({
      maxIter: 1,
      learningRate: 1,
      maxLeafNodes: 2,
      l2Regularization: 0,
    }).fit({ kind }, y);
    expectClose(model.predict({ kind: ["a", "b", "c", "d", null, "new"] }), [1, 7, 1, 7, 7, 1]);
  });

  test("more categories or values than bins are still learned", () => {
    const random = seeded(2);
    const X = times(8000, (i) => ({
      kind: `k${i % 2 ? random.below(100) : random.below(400)}`,
      x: random.next(),
    }));
    const y = X.map(({ kind, x }) => Number(kind.length < 4 && kind.at(-1) < "5") + x);
    expect(new HistGradientBoostingRegressor().fit(X, y).score(X, y)).toBeGreaterThan(0.97);
  });

  test("early stopping ends a fit on noise, and scores the held-out rows", () => {
    const random = seeded(3);
    const X = times(2000, () => [random.normal(), random.normal()]);
    const y = X.map((_, row) => row % 2);
    const model = new HistGradientBoostingClassifier({ earlyStopping: true, nIterNoChange: 4 }).fit(X, y);
    expect(model.nIter).toBeLessThan(15);
    expect(model.validationScore).toHaveLength(model.nIter + 1);
    expectClose(model.validationScore[0], -Math.log(2));
    const plain = new HistGradientBoostingClassifier().fit(X, y);
    expect([plain.nIter, plain.validationScore.length]).toEqual([100, 0]);
  });

  test("the validation score is that of the model's own predictions", () => {
    // Each distinct row comes in one class only, so the held-out loss is a mix of known terms.
    const X = times(300, (row) => ({ x: row % 3 === 2 ? null : row % 3 }));
    const y = X.map((_, row) => row % 3);
    const model = new HistGradientBoostingClassifier({ earlyStopping: true, maxIter: 5 }).fit(X, y);
    expectClose(model.validationScore[5], -logLoss(y, model.predictProba(X)));
  });

  test("importances are shares of the gain", () => {
    const X = times(400, (row) => [row % 2, (row >> 1) % 2, (row >> 2) % 2]);
    const model = new HistGradientBoostingRegressor({ l2Regularization: 0 }).fit(
      X,
      X.map(([a, b]) => 2 * a + b),
    );
    expectClose(model.featureImportances, [0.8, 0.2, 0]);
  });

  test("scaling y scales the predictions", () => {
    const { X, y } = randomTable(4, { rowCount: 300, columns: ["continuous", "withMissing", "text"] });
    const predicted = (factor) =>
      new HistGradientBoostingRegressor({ maxIter: 20 })
        .fit(
          X,
          y.map((value) => value * factor),
        )
        .predict(X)
        .map((value) => value / factor);
    for (const factor of [2 ** -80, 2 ** 200]) expectClose(predicted(factor), predicted(1));
  });

  test.each(["squared_error", "absolute_error", "poisson", "log_loss"])(
    "monotonic constraints hold under %s",
    (loss) => {
      for (const seed of times(4)) {
        const classCount = loss === "log_loss" ? 2 : 0;
        const { X, y, w } = randomTable(seed, {
          rowCount: 400,
          columns: ["continuous", "withMissing", "text"],
          classCount,
          weights: "spread",
        });
        const Model = classCount ? HistGradientBoostingClassifier : HistGradientBoostingRegressor;
        const model = new Model({ loss, maxIter: 25, minSamplesLeaf: 3, monotonicCst: [1, -1, 0] }).fit(
          X,
          y,
          { sampleWeight: w },
        );
        const output = (rows) => (classCount ? model.decisionFunction(rows).data : model.predict(rows));
        for (const [column, sign] of [
          [0, 1],
          [1, -1],
        ]) {
          const curves = times(25, (step) => output(X.map((row) => row.with(column, step / 4 - 3))));
          const changes = curves
            .slice(1)
            .flatMap((next, step) => Array.from(next, (value, row) => sign * (value - curves[step][row])));
          expect(changes.some((change) => change < 0)).toBe(false);
          if (column === 0) expect(changes.some((change) => change > 0)).toBe(true);
        }
      }
    },
  );

  test.each([2, 3])("SHAP values sum to the raw score of each of %i classes", (classCount) => {
    const { X, y } = randomTable(5, {
      rowCount: 200,
      columns: ["continuous", "withMissing", "text"],
      classCount,
    });
    const model = new HistGradientBoostingClassifier({ maxIter: 10 }).fit(X, y);
    const { values, baseValue } = shapValues(model, X, { class: 1 });
    const totals = values.toArray().map(([a, b, c]) => baseValue + a + b + c);
    expectClose(totals, model.decisionFunction(X).column(classCount - 2));
  });

  test("a table too wide to keep every leaf's histogram gives the model of its useful columns", () => {
    const { X, y } = randomTable(6, { rowCount: 150, columns: ["continuous", "ties"] });
    const wide = X.map((row) => [...row, ...Array(16_000).fill(0)]);
    const predicted = (rows) =>
      new HistGradientBoostingRegressor({ maxIter: 3, minSamplesLeaf: 2 }).fit(rows, y).predict(rows);
    expect(predicted(wide)).toEqual(predicted(X));
  });

  test("what cannot be boosted is named", () => {
    expectError(
      () => new HistGradientBoostingClassifier().fit([[1], [2]], ["a", "a"]),
      "INVALID_TARGET",
      "two classes",
    );
    expectError(() => new HistGradientBoostingRegressor({ loss: "quantile" }), "INVALID_OPTION", "quantile");
    const diverging = new HistGradientBoostingRegressor({
      learningRate: 10,
      maxIter: 500,
      l2Regularization: 0,
    });
    expectError(() => diverging.fit([[1], [2]], [1, 2]), "NO_OPTIMUM", "learningRate");
    expectError(
      () => new HistGradientBoostingRegressor({ earlyStopping: true }).fit([[1], [2]], [1, 2]),
      "TOO_FEW_ROWS",
    );
  });
});

describe("AdaBoost", () => {
  test.each(fixture.adaboost)(
    "equals scikit-learn's on target $target",
    ({ target, options, predictions, weights, errors }) => {
      const estimator = new DecisionTreeClassifier({ maxDepth: options.maxDepth });
      const model = new AdaBoostClassifier({
        estimator,
        nEstimators: 10,
        learningRate: options.learningRate,
      });
      model.fit(fixture.X, targets[target], { sampleWeight });
      expectClose(model.estimatorWeights, weights);
      expectClose(model.estimatorErrors, errors);
      expectClose(outputs(model, fixture.X.slice(0, 12)), predictions);
    },
  );

  test("a tree's error is that of its own predictions, with text and missing values", () => {
    const { X, y } = randomTable(1, { rowCount: 200, columns: ["text", "withMissing"], classCount: 3 });
    const model = new AdaBoostClassifier({ estimator: new DecisionTreeClassifier({ maxLeafNodes: 8 }) }).fit(
      X,
      y,
    );
    expectClose(model.estimatorErrors[0], 1 - model.estimators[0].score(X, y));
  });

  test("a perfect tree ends the fit, and one no better than chance is an error", () => {
    expect([...new AdaBoostClassifier().fit([[1], [2]], [0, 1]).estimatorWeights]).toEqual([1]);
    expectError(
      () =>
        new AdaBoostClassifier().fit(
          [
            [0, 0],
            [0, 1],
            [1, 0],
            [1, 1],
          ],
          [0, 1, 1, 0],
        ),
      "NO_OPTIMUM",
      "50%",
    );
  });
});
