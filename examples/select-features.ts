// Cuts the 30 measurements of the breast cancer data down to the few that matter, and reads the model that is left.
//
//   npm run build && npx tsx examples/select-features.ts

import { FeatureSelector, rocAucScore, SMOTE, trainTestSplit } from "coppice";
import { loadBreastCancer } from "coppice/datasets";

const { X, y } = loadBreastCancer();

// Split first: the test rows take no part in resampling, ranking or choosing.
const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.2, stratify: true });
const selector = new FeatureSelector({ sampler: new SMOTE() }).fit(XTrain, yTrain);
const { curve, ranking, selected } = selector;

console.log(
  `A forest on all ${X.names.length} columns has a cross-validated AUC of ${selector.baselineScore.toFixed(4)}.`,
);
console.log("A logistic regression, as columns are added in the forest's order:\n");
console.log(`    ${"column".padEnd(24)} importance  train AUC  validation AUC`);
for (const { nFeatures, feature, trainScore, validationScore, standardError } of curve) {
  const cells = [
    String(nFeatures).padStart(2),
    feature.padEnd(23),
    ranking[nFeatures - 1].importance.toFixed(4).padStart(10),
    trainScore.toFixed(4).padStart(9),
    `${validationScore.toFixed(4)} ± ${standardError.toFixed(4)}`,
    nFeatures === selected.length ? "<- the fewest within one standard error of the best" : "",
  ];
  console.log(cells.join("  ").trimEnd());
}

console.log("\nThe final model, in log odds of malignancy per unit of each column:\n");
for (const { name, coef } of selector.coefficients)
  console.log(`${name.padEnd(24)} ${coef.toFixed(4).padStart(9)}`);
console.log("\nThese columns are strongly correlated, so read the coefficients together, not one by one.");

const auc = rocAucScore(yTest, selector.predictProba(XTest));
console.log(
  `On the ${yTest.length} test rows, the ${selected.length} columns have an AUC of ${auc.toFixed(4)}.`,
);
