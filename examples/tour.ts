// The main job from end to end, on the bundled data: grow a forest, reduce its predictors, read a tree, and segment a
// variable. `npm start` runs it.

import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  DecisionTreeClassifier,
  exportText,
  FeatureSelector,
  impurityCurve,
  RandomForestClassifier,
  rocAucScore,
  rocCurve,
  shapValues,
  TreeBinner,
  trainTestSplit,
} from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import {
  modelReport,
  plotBins,
  plotImportances,
  plotImpurityCurve,
  plotRoc,
  plotSelectionCurve,
  plotShap,
  plotTree,
  type ReportSection,
} from "coppice/plot";

const cancer = loadBreastCancer();
// Split first: the test rows take no part in ranking or choosing.
const { XTrain, XTest, yTrain, yTest } = trainTestSplit(cancer.X, cancer.y, {
  testSize: 0.2,
  stratify: true,
});
const selector = new FeatureSelector().fit(XTrain, yTrain);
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

function growForest(): ReportSection {
  const heading = announce("Breast cancer: a forest on all 30 measurements");
  const forest = new RandomForestClassifier().fit(XTrain, yTrain);
  const malignant = forest.predictProba(XTest).forClass(1);
  const text = `100 trees, fitted on ${yTrain.length} tumours, have an AUC of ${rocAucScore(yTest, malignant).toFixed(4)} on ${yTest.length} others.`;
  console.log(text);
  return { heading, text, plots: [plotRoc(rocCurve(yTest, malignant)), plotShap(shapValues(forest, XTest))] };
}

function reducePredictors(): ReportSection {
  const heading = announce("Breast cancer: the few measurements that a logistic regression needs");
  const { curve, selected, stability, coefficients } = selector;
  printTable([
    ["column added", "validation AUC", "chosen in", ""],
    ...curve
      .slice(0, selected.length + 3)
      .map(({ nFeatures, feature, validationScore, standardError }, step) => [
        `${nFeatures}  ${feature}`,
        `${validationScore.toFixed(4)} ± ${standardError.toFixed(4)}`,
        `${Math.round(100 * stability[step].share)}% of folds`,
        nFeatures === selected.length ? "← last kept" : "",
      ]),
  ]);
  const auc = rocAucScore(yTest, selector.predictProba(XTest).forClass(1));
  const text = `${selected.length} of 30 columns score about as well as any number. Their test AUC is ${auc.toFixed(4)}.`;
  console.log(`\n${text}\n`);
  printTable([
    ["column kept", "log odds per unit", "95% interval", "per standard deviation"],
    ...coefficients.map(({ name, coef, lower, upper, perStandardDeviation }) => [
      name,
      coef.toPrecision(3),
      `${lower?.toPrecision(3)} to ${upper?.toPrecision(3)}`,
      perStandardDeviation?.toFixed(2) ?? "",
    ]),
  ]);
  console.log("\nThe same rows chose these columns, so the intervals are a little optimistic.");
  return {
    heading,
    text,
    plots: [plotImportances(selector), plotSelectionCurve(selector)],
  };
}

function readTree(): ReportSection {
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

function segmentAge(): ReportSection {
  const heading = announce("Titanic: age groups learned from the data");
  const binner = new TreeBinner({ nBins: 4, minBinShare: 0.05 }).fit(titanic.X.select("Age"), titanic.y);
  printTable([
    ["age", "passengers", "survived"],
    ...binner.bins.map(({ label, count, mean }) => [label, String(count), `${(100 * mean).toFixed(1)}%`]),
  ]);
  return { heading, plots: [plotBins(binner)] };
}

const report = modelReport(selector, XTest, yTest, {
  heldOut: true,
  title: "A tour of Coppice",
  target: "diagnosis",
  classNames: ["benign", "malignant"],
  sections: [growForest(), reducePredictors(), readTree(), segmentAge()],
});
mkdirSync("build", { recursive: true });
writeFileSync("build/report.html", report);
console.log(`\nThe report and the plots are in ${resolve("build/report.html")}`);
