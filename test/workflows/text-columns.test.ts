import { RandomForestClassifier, rocAucScore, StratifiedKFold } from "coppice";
import { readCsv } from "coppice/csv";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { dataBytes, dataTest } from "../support/data.js";
import { times } from "../support/random.js";

/** scikit-learn 1.8's default forest on `pandas.get_dummies` of Adult: the median of seeds 0 to 4. */
const ONE_HOT_AUC = 0.9002;

dataTest("a forest on Adult as it comes is as good as one on one-hot columns", () => {
  const adult = readCsv(dataBytes("adult.csv.gz"));
  const rows = times(adult.rowCount);
  const [train, held] = [adult.take(rows.slice(0, 32_561)), adult.take(rows.slice(32_561))];
  const forest = new RandomForestClassifier().fit(train.drop("income"), train.column("income"));
  const isRich = held.column("income").map((income) => Number(income === ">50K"));
  const auc = rocAucScore(isRich, forest.predictProba(held).forClass(">50K"));
  expect(auc).toBeGreaterThan(ONE_HOT_AUC - 0.003);
});

test("names, tickets, cabins and ids barely change a forest's accuracy on Titanic", () => {
  const { X, y } = loadTitanic();
  const labels = (rows) => Array.from(rows, (row) => y[row]);
  const accuracy = (table) => {
    const scores = new StratifiedKFold().split(table, y).map(({ train, test: held }) => {
      const forest = new RandomForestClassifier().fit(table.take(train), labels(train));
      return forest.score(table.take(held), labels(held));
    });
    return scores.reduce((sum, score) => sum + score) / scores.length;
  };
  const without = accuracy(X.drop("Name", "Ticket", "Cabin", "PassengerId"));
  expect(without).toBeGreaterThan(0.79);
  expect(Math.abs(accuracy(X) - without)).toBeLessThan(0.02);
});
