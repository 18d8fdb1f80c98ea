// Searches share work between fits. None of it may show in a result.

import {
  AdaBoostClassifier,
  crossValScore,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GridSearchCV,
  HistGradientBoostingClassifier,
  KFold,
  Pipeline,
  RandomForestClassifier,
  RandomizedSearchCV,
  SimpleImputer,
  saveModel,
  Table,
} from "coppice";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect";
import { seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

/** The saved bytes of each model that a search or a cross-validation scores. */
function recorder() {
  const seen = [];
  const scoring = (model) => seen.push(Buffer.from(saveModel(model)).toString("base64"));
  return { seen, scoring };
}

const bytesOf = (model) => Buffer.from(saveModel(model)).toString("base64");
const cv = new KFold({ nSplits: 3 });

test("a fold of a shared table gives the bytes that its rows alone give", () => {
  for (const seed of times(6)) {
    const random = seeded(seed);
    const X = Table.from(
      times(450, (row) => ({
        many: random.normal(),
        few: random.below(5),
        once: row === 7 ? null : random.below(400),
        late: row < 440 ? null : random.next(),
        id: `k${random.below(36)}`,
        code: random.below(4),
        flag: random.next() < 0.5,
      })),
    );
    const y = times(450, (row) => (row === 0 ? "lone" : random.pick(["a", "b", "c"])));
    const sampleWeight = seed % 2 ? y.map(() => 0.5 + random.next()) : null;
    for (const model of [
      new DecisionTreeClassifier({ categorical: ["code"] }),
      new RandomForestClassifier({
        nEstimators: 2,
        oobScore: true,
        classWeight: { a: 2, b: seed % 3, c: 1, lone: 1 },
      }),
      new HistGradientBoostingClassifier({ maxIter: 3, earlyStopping: true }),
    ]) {
      const { seen, scoring } = recorder();
      crossValScore(model, X, y, { cv, scoring, sampleWeight });
      const alone = cv.split(X).map(({ train }) =>
        model.clone().fit(
          X.take(train),
          train.map((row) => y[row]),
          { sampleWeight: sampleWeight && train.map((row) => sampleWeight[row]) },
        ),
      );
      expect(seen).toEqual(alone.map(bytesOf));
    }
  }
});

describe("a search over an ensemble's size scores the very models that separate fits give", () => {
  const { X, y } = randomTable(1, {
    rowCount: 240,
    columns: ["continuous", "withMissing", "text"],
    classCount: 3,
  });
  const stopping = new HistGradientBoostingClassifier({
    earlyStopping: true,
    learningRate: 0.6,
    nIterNoChange: 3,
  });
  test.each([
    [new RandomForestClassifier(), { nEstimators: [2, 5, 3], maxDepth: [2, 4] }],
    [new RandomForestClassifier({ oobScore: true }), { nEstimators: [3, 5] }],
    [new HistGradientBoostingClassifier(), { maxIter: [1, 4] }],
    [stopping, { maxIter: [1, 2, 3, 5, 8, 40] }],
    [new AdaBoostClassifier(), { nEstimators: [2, 6] }],
    [
      new Pipeline({ fill: new SimpleImputer(), forest: new RandomForestClassifier() }),
      { forest: { nEstimators: [1, 3] } },
    ],
  ])("for $kind (%#)", (estimator, paramGrid) => {
    const [together, apart] = [recorder(), recorder()];
    const search = new GridSearchCV({ estimator, paramGrid, cv, scoring: together.scoring }).fit(X, y);
    const alone = search.cvResults.map(({ params }, candidate) =>
      crossValScore(estimator.clone(params), X, y, { cv, scoring: apart.scoring }).map((_, fold) => {
        expect(together.seen[search.cvResults[candidate].testScores[fold] - 1]).toBe(
          apart.seen[3 * candidate + fold],
        );
        return 0;
      }),
    );
    expect(together.seen).toHaveLength(3 * alone.length);
  });
});

describe("RandomizedSearchCV", () => {
  const X = times(60, (row) => [row]);
  const y = X.map(([x]) => Math.floor(x / 15));
  const estimator = new DecisionTreeRegressor();
  const drawn = (paramDistributions, options = {}) =>
    new RandomizedSearchCV({ estimator, paramDistributions, cv: 2, ...options })
      .fit(X, y)
      .cvResults.map(({ params }) => params);

  test("draws from lists without repeats, and scores as a grid search does", () => {
    const grid = { maxDepth: [1, 2, 3], minSamplesLeaf: [1, 9] };
    const all = new GridSearchCV({ estimator, paramGrid: grid }).fit(X, y).cvResults;
    const some = new RandomizedSearchCV({ estimator, paramDistributions: grid, nIter: 4 }).fit(
      X,
      y,
    ).cvResults;
    expect(new Set(some.map(({ params }) => JSON.stringify(params))).size).toBe(4);
    for (const { params, testScores } of some)
      expect(all.find((each) => JSON.stringify(each.params) === JSON.stringify(params)).testScores).toEqual(
        testScores,
      );
    expect(drawn(grid, { nIter: 50 })).toHaveLength(6);
  });

  test("draws ranges evenly, by the seed", () => {
    const ranges = {
      maxDepth: { integer: [1, 4] },
      ccpAlpha: { logUniform: [1e-6, 1e-2] },
      minImpurityDecrease: { uniform: [0, 2] },
    };
    const params = drawn(ranges, { nIter: 400 });
    const share = (holds) => params.filter(holds).length / 400;
    for (const holds of [(p) => p.maxDepth <= 2, (p) => p.ccpAlpha < 1e-4, (p) => p.minImpurityDecrease < 1])
      expect(Math.abs(share(holds) - 0.5)).toBeLessThan(0.08);
    expect([...new Set(params.map((p) => p.maxDepth))].sort()).toEqual([1, 2, 3, 4]);
    expect(drawn(ranges)).toEqual(params.slice(0, 10));
    expect(drawn(ranges, { randomState: 1 })).not.toEqual(params.slice(0, 10));
    expectError(() => drawn({ ccpAlpha: { logUniform: [0, 1] } }), "INVALID_OPTION", "above 0");
  });

  test.each([
    [{ maxDepth: [1], ccpAlpha: { uniform: [1, 0] } }, /\.ccpAlpha must be .* got \{ uniform: \[1, 0\] \}/],
    [{ ccpAlpha: { min: 0, max: 1 } }, "paramDistributions.ccpAlpha must"],
    [[{ maxDepth: [1] }, { maxDepth: 3 }], "paramDistributions[1].maxDepth must"],
    [{ tree: { maxDepth: [] } }, "paramDistributions.tree.maxDepth must"],
  ])("names the option whose range is at fault: %j", (ranges, message) => {
    expectError(() => drawn(ranges), "INVALID_OPTION", message);
  });
});
