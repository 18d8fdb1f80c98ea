// Finds the columns that alone nearly give the target away. Such a column is often a result of the target, and so is not
// known when a prediction is wanted. A small tree is fitted on each column, and scored on other rows.

import { allRows, midRanks } from "../../bindings/base/arrays.js";
import { Random } from "../../bindings/base/random.js";
import { show, showList } from "../../bindings/base/text.js";
import { takeRows } from "../../bindings/data/list.js";
import { withClasses } from "../../bindings/data/matrix-rows.js";
import {
  brierScoreLoss,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  type Label,
  r2Score,
  type Table,
} from "../../bindings/index.js";
import type { Note } from "./notes.js";
import { classShares } from "./scores.js";
import type { TargetValues } from "./target.js";

/**
 * The share of the baseline's squared error that a column must remove. The strongest columns in the test data that are
 * no leaks stay below: a tumour's perimeter removes about 0.7, and a diamond's carats 0.94 for the rank of its price.
 */
const LEAK = { classes: 0.85, ranks: 0.97 };
const LEAST_ROWS = 40;
const MOST_ROWS = 20_000;
const MOST_CELLS = 2_000_000;

export interface Leak {
  readonly column: string;
  /** The share of the baseline's squared error that the column removes. */
  readonly explained: number;
}

export function findLeaks(X: Table, y: TargetValues, classes: readonly Label[]): Leak[] {
  if (X.rowCount < LEAST_ROWS) return [];
  const count = Math.min(MOST_ROWS, Math.max(1000, Math.floor(MOST_CELLS / X.names.length)));
  const rows = new Random(0, "leaks").shuffle(allRows(X.rowCount)).subarray(0, count);
  const cut = Math.floor((2 * rows.length) / 3);
  const [train, test] = [rows.subarray(0, cut), rows.subarray(cut)];
  const [XTrain, XTest] = [X.take(train), X.take(test)];
  const options = { maxLeafNodes: Math.max(64, 2 * classes.length), minSamplesLeaf: 2 };
  let explainedBy: (name: string) => number;
  if (classes.length === 0) {
    // On ranks, a few huge values can neither hide a leak nor make one.
    const ranks = midRanks(takeRows(y as Float64Array, rows));
    if (new Set(ranks.subarray(cut)).size < 2) return [];
    explainedBy = (name) => {
      const tree = new DecisionTreeRegressor(options).fit(XTrain.select(name), ranks.subarray(0, cut));
      return r2Score(ranks.subarray(cut), tree.predict(XTest));
    };
  } else {
    const [yTrain, yTest] = [train, test].map((part) => takeRows(y as Label[], part));
    if (new Set(yTest).size < 2) return [];
    const baseline = brierScoreLoss(yTest, classShares(yTrain, classes, test.length));
    explainedBy = (name) => {
      const tree = new DecisionTreeClassifier(options).fit(XTrain.select(name), yTrain);
      return 1 - brierScoreLoss(yTest, withClasses(tree.predictProba(XTest), classes)) / baseline;
    };
  }
  return X.names
    .map((column) => ({ column, explained: explainedBy(column) }))
    .filter(({ explained }) => explained >= LEAK[classes.length === 0 ? "ranks" : "classes"])
    .sort((a, b) => b.explained - a.explained);
}

export function leakNotes(leaks: readonly Leak[], target: string): Note[] {
  if (leaks.length === 0) return [];
  const names = leaks.map(({ column }) => column);
  const [subject, pronoun] =
    names.length === 1 ? [show(names[0]), "it is"] : [`Each of ${showList(names)}`, "they are"];
  return [
    {
      finding: `${subject} alone nearly gives ${show(target)} away. If ${pronoun} not known when you predict, the scores are too good.`,
      remedy: { when: "In that case", action: "drop", columns: names },
    },
  ];
}
