// A model's scores on held-out rows, beside those of a baseline that knows only the training rows' target.

import { sum } from "../../bindings/base/arrays.js";
import { show } from "../../bindings/base/text.js";
import { withClasses } from "../../bindings/data/matrix-rows.js";
import {
  accuracyScore,
  averagePrecisionScore,
  balancedAccuracyScore,
  type Classifier,
  type Estimator,
  type Label,
  logLoss,
  meanAbsoluteError,
  meanSquaredError,
  Probabilities,
  r2Score,
  rocAucScore,
  type Table,
} from "../../bindings/index.js";
import type { TargetValues } from "./target.js";

export interface Score {
  /** Its key in JSON. */
  readonly key: string;
  readonly name: string;
  readonly model: number;
  readonly baseline: number;
}

export interface Scores {
  /** What the baseline predicts for every row: the mean, or the commonest class. */
  readonly guess: Label;
  readonly scores: readonly Score[];
}

interface Scored {
  readonly X: Table;
  readonly y: TargetValues;
}

export function scoreWithBaseline(
  model: Estimator,
  yTrain: TargetValues,
  test: Scored,
  classes: readonly Label[],
): Scores {
  return classes.length > 0
    ? scoreClassifier(model as Classifier, yTrain as Label[], test, classes)
    : scoreRegressor(model, yTrain as Float64Array, test);
}

function scoreRegressor(model: Estimator, yTrain: Float64Array, { X, y }: Scored): Scores {
  const mean = sum(yTrain) / yTrain.length;
  const predictions = [model.predict(X) as Float64Array, new Float64Array(y.length).fill(mean)] as const;
  const score = scorer(predictions);
  return {
    guess: mean,
    scores: [
      ...(y.length > 1 ? [score("r2", "R²", (predicted) => r2Score(y, predicted))] : []),
      score("mae", "Mean absolute error", (predicted) => meanAbsoluteError(y, predicted)),
      score("rmse", "Root mean squared error", (predicted) => Math.sqrt(meanSquaredError(y, predicted))),
    ],
  };
}

function scoreClassifier(
  model: Classifier,
  yTrain: readonly Label[],
  { X, y }: Scored,
  classes: readonly Label[],
): Scores {
  const shares = classShares(yTrain, classes, y.length);
  const prior = Array.from(shares.row(0));
  const commonest = classes[prior.indexOf(Math.max(...prior))];
  const rarest = classes[prior.lastIndexOf(Math.min(...prior))];
  const ofLabels = scorer([model.predict(X), Array.from(y, () => commonest)]);
  const ofProbabilities = scorer([withClasses(model.predictProba(X), classes), shares]);
  const ranksTwo = classes.length === 2 && new Set<Label>(y).size === 2;
  return {
    guess: commonest,
    scores: [
      ofLabels("accuracy", "Accuracy", (labels) => accuracyScore(y, labels)),
      ofLabels("balancedAccuracy", "Balanced accuracy", (labels) => balancedAccuracyScore(y, labels)),
      ...(ranksTwo
        ? [
            ofProbabilities("rocAuc", "ROC AUC", (probabilities) => rocAucScore(y, probabilities)),
            ofProbabilities("averagePrecision", `Average precision for ${show(rarest)}`, (probabilities) =>
              averagePrecisionScore(y, probabilities.forClass(rarest)),
            ),
          ]
        : []),
      ofProbabilities("logLoss", "Log loss", (probabilities) => logLoss(y, probabilities)),
    ],
  };
}

function scorer<Predicted>([ofModel, ofBaseline]: readonly [Predicted, Predicted]) {
  return (key: string, name: string, metric: (predicted: Predicted) => number): Score => ({
    key,
    name,
    model: metric(ofModel),
    baseline: metric(ofBaseline),
  });
}

/** For each of `rowCount` rows, the share that each class has of `labels`. */
export function classShares(
  labels: readonly Label[],
  classes: readonly Label[],
  rowCount: number,
): Probabilities {
  const counts = new Map<Label, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const shares = classes.map((label) => (counts.get(label) ?? 0) / labels.length);
  const data = new Float64Array(rowCount * classes.length).map((_, i) => shares[i % classes.length]);
  return new Probabilities(data, classes);
}
