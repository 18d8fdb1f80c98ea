// Draws the pictures in docs/images.
//
//   npm run build && npx tsx scripts/draw-pictures.ts

import { writeFileSync } from "node:fs";
import {
  DecisionTreeClassifier,
  FeatureSelector,
  RandomForestClassifier,
  shapValues,
  TreeBinner,
} from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { plotBins, plotSelectionCurve, plotShap, plotTree } from "coppice/plot";

const cancer = loadBreastCancer();
const { X, y } = loadTitanic();
const passengers = X.select("Sex", "Age", "Pclass", "Fare", "SibSp", "Parch", "Embarked");
const forest = new RandomForestClassifier({ minSamplesLeaf: 5 }).fit(passengers, y);

const pictures = {
  "titanic-tree": plotTree(
    new DecisionTreeClassifier({ maxLeafNodes: 7, minSamplesLeaf: 10 }).fit(passengers, y),
    {
      title: "Who survived the Titanic?",
      subtitle: "A tree of seven leaves, and the path of a girl of four in third class",
      classNames: ["Died", "Survived"],
      highlight: passengers.take([10]),
    },
  ),
  "cancer-selection": plotSelectionCurve(new FeatureSelector().fit(cancer.X, cancer.y), {
    title: "How many measurements tell a malignant tumour?",
  }),
  "cancer-bins": plotBins(
    new TreeBinner({ nBins: 4, minBinShare: 0.05 }).fit(cancer.X.select("worst radius"), cancer.y),
    {
      classNames: ["benign tumours", "malignant tumours"],
    },
  ),
  "titanic-shap": plotShap(shapValues(forest, passengers), {
    xLabel: "Effect on the probability of survival",
    maxPoints: 250,
  }),
};

for (const [name, svg] of Object.entries(pictures))
  writeFileSync(new URL(`../docs/images/${name}.svg`, import.meta.url), `${svg}\n`);
