// The main job from end to end, on the bundled data: grow a forest, reduce its predictors, read a tree, and segment a
// variable. `npm start` runs it.

import {
  DecisionTreeClassifier,
  exportText,
  FeatureSelector,
  impurityCurve,
  RandomForestClassifier,
  rocAucScore,
  rocCurve,
  SMOTE,
  shapValues,
  TreeBinner,
  trainTestSplit,
} from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import {
  plotBins,
  plotCoefficients,
  plotImportances,
  plotImpurityCurve,
  plotRoc,
  plotSelectionCurve,
  plotShap,
  plotTree,
} from "coppice/plot";
import { type Section, writeReport } from "./report.js";

const cancer = loadBreastCancer();
// Split first: the test rows take no part in resampling, ranking or choosing.
const { XTrain, XTest, yTrain, yTest } = trainTestSplit(cancer.X, cancer.y, {
  testSize: 0.2,
  stratify: true,
});
const titanic = loadTitanic();

function announce(heading: string): string {
  console.log(`\n${heading}\n${"─".repeat(heading.length)}`);
  return heading;
}

/** Prints the first column flush left and the others flush right. */
function printTable(rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? cell.toFixed(4) : cell)));
  const widths = cells[0].map((_, j) => Math.max(...cells.map((row) => row[j].length)));
  for (const row of cells) {
    console.log(
      row
        .map((cell, j) => (j === 0 ? cell.padEnd(widths[j]) : cell.padStart(widths[j])))
        .join("  ")
        .trimEnd(),
    );
  }
}

function growForest(): Section {
  const heading = announce("Breast cancer: a forest on all 30 measurements");
  const forest = new RandomForestClassifier().fit(XTrain, yTrain);
  const malignant = forest.predictProba(XTest).forClass(1);
  const text = `100 trees, fitted on ${yTrain.length} tumours, have an AUC of ${rocAucScore(yTest, malignant).toFixed(4)} on ${yTest.length} others.`;
  console.log(text);
  return { heading, text, plots: [plotRoc(rocCurve(yTest, malignant)), plotShap(shapValues(forest, XTest))] };
}

function reducePredictors(): Section {
  const heading = announce(
    "Breast cancer: the forest's ranking, and a logistic regression as columns are added",
  );
  const selector = new FeatureSelector({ sampler: new SMOTE() }).fit(XTrain, yTrain);
  const { curve, ranking, selected } = selector;
  printTable([
    ["column added", "importance", "train AUC", "validation AUC", ""],
    ...curve.map(({ nFeatures, feature, trainScore, validationScore, standardError }) => [
      `${String(nFeatures).padStart(2)}  ${feature}`,
      ranking[nFeatures - 1].importance,
      trainScore,
      `${validationScore.toFixed(4)} ± ${standardError.toFixed(4)}`,
      nFeatures === selected.length ? "← kept up to here" : "",
    ]),
  ]);
  const auc = rocAucScore(yTest, selector.predictProba(XTest).forClass(1));
  const text = `${selected.length} columns are the fewest within one standard error of the best. Their test AUC is ${auc.toFixed(4)}.`;
  console.log(`\n${text}\n`);
  printTable([
    ["column kept", "log odds of malignancy per unit"],
    ...selector.coefficients.map(({ name, coef }) => [name, coef]),
  ]);
  console.log("\nThese columns are strongly correlated, so read the coefficients together, not one by one.");
  return {
    heading,
    text,
    plots: [plotImportances(selector), plotSelectionCurve(selector), plotCoefficients(selector)],
  };
}

function readTree(): Section {
  const heading = announce("Titanic: who survived");
  const X = titanic.X.select("Pclass", "Sex", "Age", "SibSp", "Parch", "Fare", "Embarked");
  const outcomes = titanic.y.map((survived) => (survived ? "survived" : "died"));
  const tree = new DecisionTreeClassifier({ maxDepth: 3, minSamplesLeaf: 5 }).fit(X, outcomes);
  console.log(exportText(tree));
  return {
    heading,
    plots: [plotTree(tree), plotImpurityCurve(impurityCurve(X.column("Fare"), outcomes), { xLabel: "Fare" })],
  };
}

function segmentAge(): Section {
  const heading = announce("Titanic: age groups learned from the data");
  const binner = new TreeBinner({ nBins: 4, minBinShare: 0.05 }).fit(titanic.X.select("Age"), titanic.y);
  printTable([
    ["age", "passengers", "survived"],
    ...binner.bins.map(({ label, count, mean }) => [label, String(count), `${(100 * mean).toFixed(1)}%`]),
  ]);
  return { heading, plots: [plotBins(binner)] };
}

const report = writeReport("A tour of Coppice", [growForest(), reducePredictors(), readTree(), segmentAge()]);
console.log(`\nThe plots are in ${report}`);
