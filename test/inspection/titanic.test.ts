// Expected values are from scikit-learn 1.8 on the 183 passengers with no empty cell.

import {
  bestSplits,
  DecisionTreeClassifier,
  exportText,
  impurityCurve,
  LabelEncoder,
  splitImpurity,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { expectClose } from "../support/expect";
import { times } from "../support/random";

const titanic = loadTitanic();
const complete = titanic.X.withColumn("Survived", titanic.y).dropMissing();
const y = complete.column("Survived");
const named = complete.select("Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked");
const encode = (table, name) => table.withColumn(name, new LabelEncoder().fitTransform(table.column(name)));
const X = encode(encode(named, "Sex"), "Embarked");

test("a split's Gini impurity is the weighted mean of its sides", () => {
  expect(X.rowCount).toBe(183);
  expectClose(splitImpurity(X.column("Sex"), y, 0.5), 0.315805161189, 1e-12);
  expectClose(splitImpurity(named.column("Sex"), y, "female"), 0.315805161189, 1e-12);
  expectClose(
    [0, 1.5, 2.5, 3.5].map((cutoff) => splitImpurity(X.column("Pclass"), y, cutoff)),
    [0.440741736092, 0.440722141523, 0.437316402919, 0.440741736092],
    1e-12,
  );
  expectClose(splitImpurity(X.column("Fare"), y, 7.69263063063), 0.410113920533, 1e-12);
});

test("the curve finds the best fare, which a grid of cut-offs misses", () => {
  const { best, baseline } = impurityCurve(X.column("Fare"), y);
  expectClose([best.threshold, best.impurity, baseline], [10.48125, 0.408182065616, 0.440741736092], 1e-12);
});

test("each column's best split is listed, the best first", () => {
  const expected = [
    ["Sex", 0.5, 0.315805161189, 88],
    ["Age", 44.5, 0.405111138502, 126],
    ["Fare", 10.48125, 0.408182065616, 9],
    ["SibSp", 0.5, 0.434677337035, 110],
    ["Parch", 3, 0.435777337417, 182],
    ["Embarked", 0.5, 0.435894586103, 65],
    ["Pclass", 2.5, 0.437316402919, 173],
  ];
  const splits = bestSplits(X, y);
  expect(splits.map(({ feature }) => feature)).toEqual(expected.map(([feature]) => feature));
  expectClose(
    splits.flatMap(({ threshold, impurity, leftRows }) => [threshold, impurity, leftRows]),
    expected.flatMap((row) => row.slice(1)),
    1e-12,
  );
  expect(bestSplits(named, y)[0]).toMatchObject({
    condition: "Sex is male",
    categories: ["male"],
    threshold: null,
  });
});

test("the tree of depth 3 is one of the two that tie, and both occur", () => {
  const text = (women) => `all rows
├─ Sex <= 0.5
${women}
└─ Sex > 0.5
   ├─ Age <= 17.5: class 1 (100% of 8 rows)
   └─ Age > 17.5
      ├─ Age <= 43: class 0 (52.1% of 48 rows)
      └─ Age > 43: class 0 (74.4% of 39 rows)`;
  const ageFirst = text(`│  ├─ Age <= 3: class 0 (100% of 2 rows)
│  └─ Age > 3
│     ├─ Fare <= 10.48125: class 0 (100% of 1 row)
│     └─ Fare > 10.48125: class 1 (96.5% of 85 rows)`);
  const fareFirst = text(`│  ├─ Fare <= 10.48125: class 0 (100% of 2 rows)
│  └─ Fare > 10.48125
│     ├─ Age <= 3: class 0 (100% of 1 row)
│     └─ Age > 3: class 1 (96.5% of 85 rows)`);
  const models = times(20, (randomState) =>
    new DecisionTreeClassifier({ maxDepth: 3, minSamplesSplit: 5, randomState }).fit(X, y),
  );
  expect(new Set(models.map((model) => exportText(model)))).toEqual(new Set([ageFirst, fareFirst]));
  const model = models.find((each) => exportText(each) === ageFirst);
  expectClose(model.score(X, y), 0.803278688525, 1e-12);
  expectClose(model.featureImportances, [0, 0.63443560224, 0.314515404231, 0, 0, 0.051048993529, 0], 1e-11);
  expectClose(model.tree.impurity.slice(0, 3), [0.440741736092, 0.127066115702, 0.490637119114], 1e-12);
});

test("a path is told in the data's own words", () => {
  const model = new DecisionTreeClassifier({ maxDepth: 2 }).fit(named, y);
  const [{ nodes, conditions }] = model.decisionPath([{ ...named.toRecords()[0], Sex: "male", Age: 9 }]);
  expect(conditions).toEqual(["Sex is male", "Age <= 17.5"]);
  expect(model.tree.nNodeSamples[nodes[2]]).toBe(8);
  expect(exportText(model, { maxDepth: 0 })).toBe("all rows: class 1 (67.2% of 183 rows), splits further");
});
