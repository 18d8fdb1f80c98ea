import {
  FeatureSelector,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  loadModel,
  logLoss,
  Pipeline,
  rocAucScore,
  SegmentedClassifier,
  SMOTE,
  StandardScaler,
  saveModel,
  trainTestSplit,
} from "coppice";
import { readCsv } from "coppice/csv";
import { describe, expect, test } from "vitest";
import { dataBytes, dataTest } from "../support/data";
import { expectClose, expectError } from "../support/expect";
import { asRows, seeded, times } from "../support/random";

const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** Options that remove every other brake, at a rate of up to 1. */
const harsh = (random) => ({
  learningRate: random.pick([0.3, 0.7, 1, 1]),
  l2Regularization: 0,
  minSamplesLeaf: random.pick([1, 2, 20]),
  maxLeafNodes: random.pick([2, 4, 31]),
  maxIter: random.pick([1, 2, 3, 30]),
});

function hardRows(random, rowCount) {
  const X = times(rowCount, () => [random.normal(), random.below(4), `k${random.below(12)}`]);
  const spread = random.pick([0, 0, 3]);
  return { X, sampleWeight: X.map(() => Math.exp(spread * random.normal())) };
}

describe("the training loss ends no higher than that of the best constant", () => {
  test("for any number and balance of classes", () => {
    for (const seed of times(150)) {
      const random = seeded(seed);
      const { X, sampleWeight } = hardRows(random, 300);
      const [classCount, rareShare] = [random.pick([2, 2, 3, 8, 40]), random.pick([0.01, 0.1, 1])];
      const y = X.map(([x], row) =>
        row < classCount ? row : random.next() < rareShare * (x > 1 ? 4 : 0.5) ? random.below(classCount) : 0,
      );
      const monotonicCst = classCount === 2 && seed % 3 === 0 ? [1, -1, 0] : null;
      const model = new HistGradientBoostingClassifier({ ...harsh(random), monotonicCst });
      const loss = logLoss(y, model.fit(X, y, { sampleWeight }).predictProba(X), { sampleWeight });
      const shares = times(
        classCount,
        (k) => total(sampleWeight.filter((_, row) => y[row] === k)) / total(sampleWeight),
      );
      expect(loss, `seed ${seed}`).toBeLessThanOrEqual(
        1e-9 - total(shares.map((share) => share * Math.log(share))),
      );
    }
  });

  const pinball = (quantile) => (truth, guess) => (guess - truth) * (Number(guess > truth) - quantile);
  test.each([
    [{ loss: "squared_error" }, (truth, guess) => (guess - truth) ** 2],
    [{ loss: "absolute_error" }, pinball(0.5)],
    [{ loss: "quantile", quantile: 0.9 }, pinball(0.9)],
    [{ loss: "poisson" }, (truth, guess) => guess - truth * Math.log(guess)],
    [{ loss: "gamma" }, (truth, guess) => truth / guess + Math.log(guess)],
  ])("under %o", (options, lossOf) => {
    for (const seed of times(90)) {
      const random = seeded(seed);
      const { X, sampleWeight } = hardRows(random, 200);
      const share = random.pick([0.02, 0.3, 1]);
      const usual = options.loss === "gamma" ? 1e-6 : 0;
      const y = X.map(([x], row) =>
        row === 0 || random.next() < share ? Math.exp(x + 3 * random.normal()) : usual,
      );
      const monotonicCst = seed % 3 === 0 ? [1, -1, 0] : null;
      const model = new HistGradientBoostingRegressor({ ...options, ...harsh(random), monotonicCst });
      const predicted = model.fit(X, y, { sampleWeight }).predict(X);
      const lossWith = (guess) => total(y.map((truth, row) => sampleWeight[row] * lossOf(truth, guess(row))));
      const mean = total(y.map((truth, row) => truth * sampleWeight[row])) / total(sampleWeight);
      const constants = [mean, ...y.filter((value) => value > 0 || options.loss !== "poisson")];
      const best = Math.min(...constants.map((constant) => lossWith(() => constant)));
      expect(
        lossWith((row) => predicted[row]),
        `seed ${seed}`,
      ).toBeLessThanOrEqual(best + 1e-9 * Math.abs(best));
    }
  });
});

test("sixty classes are told apart nearly as well as by their nearest centre", () => {
  const random = seeded(1);
  const centres = times(60, () => times(5, () => 2.5 * random.normal()));
  const y = times(4800, (row) => row % 60);
  const X = y.map((label) => centres[label].map((value) => value + random.normal()));
  const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y);
  const distances = (row) => centres.map((centre) => total(centre.map((value, j) => (value - row[j]) ** 2)));
  const nearest =
    X.filter((row, i) => distances(row).indexOf(Math.min(...distances(row))) === y[i]).length / X.length;
  const model = new HistGradientBoostingClassifier({ maxIter: 30 }).fit(XTrain, yTrain);
  expect(model.score(XTest, yTest)).toBeGreaterThan(nearest - 0.1);
});

dataTest("a rare class is ranked well at a high rate, with no L2", () => {
  const table = readCsv(dataBytes("mammography.csv"));
  const split = trainTestSplit(table.drop("calcification"), table.column("calcification"), {
    stratify: true,
  });
  const model = new HistGradientBoostingClassifier({ learningRate: 0.3, l2Regularization: 0 });
  const scores = model.fit(split.XTrain, split.yTrain).predictProba(split.XTest);
  expect(rocAucScore(split.yTest, scores)).toBeGreaterThan(0.9);
});

test.each([
  [{ loss: "absolute_error" }, 1],
  [{ loss: "absolute_error" }, -1],
  [{ loss: "quantile", quantile: 0.2 }, 1],
  [{ loss: "quantile", quantile: 0.8 }, -1],
])("%o learns amounts of sign %i that are mostly 0", (options, sign) => {
  const random = seeded(2);
  const x = times(1000, () => random.next());
  const y = x.map((value) => (random.next() < (value > 0.75 ? 0.95 : 0.05) ? 40 * sign : 0));
  const model = new HistGradientBoostingRegressor(options).fit(asRows(x), y);
  expectClose(model.predict([[0.3], [0.9]]), [0, 40 * sign], 0.02);
});

describe("weights", () => {
  const x = times(300, (row) => row % 3);

  test.each([1e6, 1e10])("a row of weight %d leaves the others their splits", (heavy) => {
    const sampleWeight = x.map((_, row) => (row === 0 ? heavy : 1));
    const regressor = new HistGradientBoostingRegressor().fit(asRows(x), x, { sampleWeight });
    expectClose(regressor.predict([[0], [1], [2]]), [0, 1, 2], 0.01);
    const classifier = new HistGradientBoostingClassifier().fit(asRows(x), x, { sampleWeight });
    expect(classifier.predict([[0], [1], [2]])).toEqual([0, 1, 2]);
  });

  test("the default L2 does not drown small weights or counts", () => {
    const predicted = (weight, unit) =>
      new HistGradientBoostingRegressor({ loss: "poisson", maxIter: 5 })
        .fit(
          asRows(x),
          x.map((value) => value * unit),
          { sampleWeight: x.map(() => weight) },
        )
        .predict([[0], [2]])
        .map((count) => count / unit);
    expectClose(predicted(1e-4, 1), predicted(1, 1));
    expectClose(predicted(1, 1e-4), predicted(1, 1));
  });
});

describe("early stopping", () => {
  const random = seeded(3);
  const X = times(900, () => [random.next(), random.next()]);
  const y = X.map(([a]) => 2 * a + random.normal());
  const [train, held] = [(list) => list.slice(300), (list) => list.slice(0, 300)];

  test("keeps the round that is best on the validation rows", () => {
    const errors = times(60, (round) => {
      const model = new HistGradientBoostingRegressor({ maxIter: round + 1 }).fit(train(X), train(y));
      return total(model.predict(held(X)).map((guess, row) => (guess - y[row]) ** 2)) / 600;
    });
    const model = new HistGradientBoostingRegressor({ maxIter: 60, nIterNoChange: 60 });
    model.fit(train(X), train(y), { validation: { X: held(X), y: held(y) } });
    expect(model.nIter).toBe(errors.indexOf(Math.min(...errors)) + 1);
    expect(model.nIter).toBeLessThan(40);
    expectClose(
      model.validationScore.slice(1),
      errors.slice(0, model.nIter).map((error) => -error),
    );
  });

  test("names a fault in the validation rows as theirs", () => {
    const validation = { X: [[1, 2]], y: ["maybe"] };
    const fitWith = (options) =>
      new HistGradientBoostingClassifier(options).fit(
        X,
        y.map((value) => `${value > 1}`),
        { validation },
      );
    expectError(() => fitWith({}), "INVALID_TARGET", "In validation", "maybe");
    expectError(() => fitWith({ earlyStopping: false }), "INVALID_OPTION", "earlyStopping");
  });

  test.each([1e7, 1e18])("is not ended by a few targets of %d", (huge) => {
    const rows = times(4000, () => [random.next()]);
    const clean = rows.map(([a]) => 20 * a);
    const model = new HistGradientBoostingRegressor({ loss: "absolute_error", earlyStopping: true });
    model.fit(
      rows,
      clean.map((value, row) => (row % 80 === 0 ? huge : value)),
    );
    expect(model.score(rows, clean)).toBeGreaterThan(0.99);
  });

  describe("after a sampler", () => {
    const noise = times(1500, () => times(6, () => random.normal()));
    const labels = noise.map((_, row) => row % 12 === 0);
    const boost = new HistGradientBoostingClassifier({ earlyStopping: true, maxIter: 200 });

    test("ends soon on noise, where synthetic rows would keep it going", () => {
      const { X: grown, y: grownLabels } = new SMOTE().fitResample(noise, labels);
      expect(boost.clone().fit(grown, grownLabels).nIter).toBeGreaterThan(60);
      const scale = new StandardScaler();
      const flat = new Pipeline({ smote: new SMOTE(), scale, boost }).fit(noise, labels);
      const nested = new Pipeline({ smote: new SMOTE(), rest: new Pipeline({ scale, boost }) }).fit(
        noise,
        labels,
      );
      const selector = new FeatureSelector({ sampler: new SMOTE(), estimator: boost, cv: 2 }).fit(
        noise,
        labels,
      );
      for (const model of [
        flat.namedSteps.boost,
        nested.namedSteps.rest.namedSteps.boost,
        selector.estimator,
      ])
        expect(model.nIter).toBeLessThan(25);
    });

    test("still learns a class that can be learned", () => {
      const truth = noise.map(([a, b]) => a + b > 2);
      const split = trainTestSplit(noise, truth, { stratify: true });
      const model = new Pipeline({ smote: new SMOTE(), boost }).fit(split.XTrain, split.yTrain);
      expect(rocAucScore(split.yTest, model.predictProba(split.XTest))).toBeGreaterThan(0.97);
    });

    test("is refused inside a model that cannot hand it original rows", () => {
      const segments = new SegmentedClassifier({ by: 0, cv: null, estimator: boost });
      expectError(
        () => new Pipeline({ smote: new SMOTE(), segments }),
        "INVALID_OPTION",
        "earlyStopping: false",
      );
    });
  });
});

test("weights that span more than a float's range give a model that can be saved and loaded", () => {
  const X = [[0], [1], [2], [3]];
  const y = X.map(([row]) => Math.sin(row));
  const sampleWeight = [1e-300, 1, 1e50, 1e-300];
  const model = new HistGradientBoostingRegressor({ minSamplesLeaf: 1, maxIter: 3 }).fit(X, y, {
    sampleWeight,
  });
  for (const { tree } of model.estimators) expect(Math.min(...tree.weightedNNodeSamples)).toBeGreaterThan(0);
  expect(loadModel(saveModel(model)).predict(X)).toEqual(model.predict(X));
});
