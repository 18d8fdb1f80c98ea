// How well a classifier does: its scores and its mistakes.

import { sum } from "../../../bindings/base/arrays.js";
import { counted, grouped } from "../../../bindings/base/text.js";
import { classTotals, encodeLabels, type Label } from "../../../bindings/data/labels.js";
import type { Probabilities } from "../../../bindings/data/matrix.js";
import { confusionMatrix } from "../../../bindings/metrics/confusion.js";
import { rocCurve } from "../../../bindings/metrics/ranking.js";
import type { Classifier } from "../../../bindings/models/base/mixins.js";
import { plotConfusion } from "../confusion.js";
import { formatScore, formatShare } from "../draw/numbers.js";
import { sentences } from "../draw/text.js";
import { plotRoc } from "../roc.js";
import { calibrationSection, forecastsOf } from "./calibration.js";
import { type Findings, NO_SCORE, type Score, type Subject, type Verdict, verdictOf } from "./findings.js";
import { figures, type Html, type Part, paragraph, plot, quoted, section, table } from "./html.js";

const MAX_CONFUSION_CLASSES = 30;
const MAX_LISTED_CLASSES = 12;

/** One class of the truth. */
interface ClassCounts {
  readonly label: Label;
  rows: number;
  predicted: number;
  found: number;
  /** How often it was taken for each other class. */
  readonly mistakes: Map<Label, number>;
}

interface Predictions {
  readonly subject: Subject;
  readonly truth: readonly Label[];
  readonly predicted: readonly Label[];
  readonly probabilities: Probabilities;
  /** The commonest first. */
  readonly counts: readonly ClassCounts[];
}

export function evaluateClassifier(subject: Subject): Findings {
  const { X, focus, nameOf, target } = subject;
  const [model, truth] = [subject.model as Classifier, subject.y as readonly Label[]];
  const predicted = model.predict(X);
  const counts = countClasses(truth, predicted);
  const probabilities = model.predictProba(X);
  const predictions = { subject, truth, predicted, probabilities, counts };
  const share = (count: number): string => formatShare(count / truth.length);
  const accuracy = {
    name: "Accuracy",
    meaning: "The share of rows whose class is predicted correctly",
    ofModel: share(sum(counts.map(({ found }) => found))),
    ofBaseline: share(counts[0].rows),
  };
  const { verdict, brier } = squaredErrors(predictions);
  const balanced = {
    name: "Balanced accuracy",
    meaning: "The accuracy if every class were equally common",
    ofModel: formatShare(sum(counts.map(({ found, rows }) => found / rows)) / counts.length),
    ofBaseline: formatShare(1 / counts.length),
  };
  const focused = counts.length > 1 ? counts.find(({ label }) => label === focus) : undefined;
  const ranking = focused && evaluateRanking(predictions, focused);
  const listed = counts.slice(0, 4).map(({ label, rows }) => `${quoted(nameOf(label))} in ${share(rows)}`);
  const others = counts.length - listed.length;
  return {
    baseline: `always predicts the commonest class, ${quoted(nameOf(counts[0].label))}, and gives each class its share of the rows as its probability`,
    verdict,
    summary: sentences(
      `It predicts the right class for ${accuracy.ofModel} of the rows. Always guessing the commonest class is right for ${accuracy.ofBaseline}.`,
      ranking?.summary ?? false,
    ),
    scores: [accuracy, ...(ranking?.scores ?? []), balanced, brier],
    sections: [
      mistakes(predictions, ranking?.figure ?? false),
      calibrationSection(subject, predicted, probabilities),
    ],
    spread: `Here, ${target} is ${listed.join(", ")}${others > 0 ? `, and one of ${counted(others, "other class", "other classes")} in the rest` : ""}.`,
  };
}

function countClasses(truth: readonly Label[], predicted: readonly Label[]): ClassCounts[] {
  const { classes, indices } = encodeLabels(truth);
  const totals = classTotals(indices, classes.length, null);
  const byLabel = new Map(
    classes.map((label, k) => [
      label,
      { label, rows: totals[k], predicted: 0, found: 0, mistakes: new Map() },
    ]),
  );
  predicted.forEach((label, row) => {
    const [ofTruth, ofPrediction] = [byLabel.get(truth[row]) as ClassCounts, byLabel.get(label)];
    if (ofPrediction) ofPrediction.predicted++;
    if (ofTruth === ofPrediction) ofTruth.found++;
    else ofTruth.mistakes.set(label, (ofTruth.mistakes.get(label) ?? 0) + 1);
  });
  return [...byLabel.values()].sort((a, b) => b.rows - a.rows);
}

/** A row's error is the squared distance of its probabilities from its class, as in `brierScoreLoss`. */
function squaredErrors({ truth, probabilities, counts }: Predictions): { verdict: Verdict; brier: Score } {
  const shares = new Map(counts.map(({ label, rows }) => [label, rows / truth.length]));
  const columns = new Map(probabilities.classes.map((label, k) => [label, k]));
  const squares = (values: Float64Array): number => values.reduce((total, value) => total + value * value, 0);
  const ofShares = squares(Float64Array.from(shares.values()));
  const ofBaseline = Float64Array.from(truth, (label) => 1 + ofShares - 2 * (shares.get(label) as number));
  const ofModel = Float64Array.from(truth, (label, row) => {
    const own = probabilities.row(row);
    return Math.max(1 + squares(own) - 2 * (own[columns.get(label) ?? -1] ?? 0), 0);
  });
  const means = probabilities.classes.map((_, k) => sum(probabilities.column(k)) / truth.length);
  const ownShares = probabilities.classes.map((label) => shares.get(label) ?? 0);
  const covariances = Float64Array.from(truth, (label, row) => {
    const k = columns.get(label);
    return probabilities
      .row(row)
      .reduce((total, value, i) => total + (value - means[i]) * (Number(i === k) - ownShares[i]), 0);
  });
  // With two classes both have the same error, and the Brier score counts it once.
  const divisor = truth.length * (new Set([...shares.keys(), ...columns.keys()]).size > 2 ? 1 : 2);
  return {
    verdict: verdictOf(ofModel, ofBaseline, covariances),
    brier: {
      name: "Brier score",
      meaning: "The squared error of the probabilities. Lower is better, and 0 is perfect.",
      ofModel: formatScore(sum(ofModel) / divisor),
      ofBaseline: formatScore(sum(ofBaseline) / divisor),
    },
  };
}

/** How well one class is told from the rest. */
function evaluateRanking(
  { subject, truth, probabilities, counts }: Predictions,
  own: ClassCounts,
): { summary: string; scores: Score[]; figure: Html } {
  const name = quoted(subject.nameOf(own.label));
  const { happened, forecasts } = forecastsOf(truth, probabilities, own.label);
  const curve = rocCurve(happened, forecasts);
  const isCommonest = own === counts[0];
  const scores = [
    {
      name: "AUC",
      meaning: `How often a row of ${name} is rated likelier to be ${name} than a row of another class`,
      ofModel: formatScore(curve.auc),
      ofBaseline: formatScore(0.5),
    },
    {
      name: "Recall",
      meaning: `The share of the rows of ${name} that the model finds`,
      ofModel: formatShare(own.found / own.rows),
      ofBaseline: formatShare(Number(isCommonest)),
    },
    {
      name: "Precision",
      meaning: `The share of the predictions of ${name} that are right`,
      ofModel: own.predicted > 0 ? formatShare(own.found / own.predicted) : NO_SCORE,
      ofBaseline: isCommonest ? formatShare(own.rows / truth.length) : NO_SCORE,
    },
  ];
  // The tenth with the highest probabilities, and all that tie with its last row.
  const cut = forecasts.toSorted()[Math.floor(0.9 * forecasts.length)];
  const top = happened.filter((_, row) => forecasts[row] >= cut);
  const topShare = top.filter(Boolean).length / top.length;
  return {
    summary: sentences(
      top.length < truth.length &&
        `Of the ${counted(top.length, "row")} that it rates likeliest to be ${name}, ${formatShare(topShare)} really are, against ${formatShare(own.rows / truth.length)} of all rows.`,
      own.predicted === 0 &&
        `It never predicts ${name} outright, so only its probabilities can point to such rows.`,
    ),
    scores,
    figure: plot((width) =>
      plotRoc(curve, {
        width,
        title: "Cases found against false alarms",
        subtitle:
          "Flagging more rows finds more cases, but raises more false alarms. Nearer the top left is better.",
        xLabel: "Share of the other rows flagged by mistake",
        yLabel: `Share of ${name} found`,
      }),
    ),
  };
}

function mistakes({ subject, truth, predicted, counts }: Predictions, ranking: Part): Html {
  const { nameOf, classes } = subject;
  const classCount = new Set([...classes, ...counts.map(({ label }) => label)]).size;
  const matrix = classCount <= MAX_CONFUSION_CLASSES && confusionMatrix(truth, predicted);
  const hardest = counts.toSorted((a, b) => a.found / a.rows - b.found / b.rows).slice(0, MAX_LISTED_CLASSES);
  const unknown = sum(counts.map(({ label, rows }) => (classes.includes(label) ? 0 : rows)));
  const wrong = truth.length - sum(counts.map(({ found }) => found));
  return section(
    "Where it goes wrong",
    paragraph(
      `It is wrong for ${grouped(wrong)} of ${counted(truth.length, "row")}.`,
      unknown > 0 &&
        `Of those, ${grouped(unknown)} ${unknown === 1 ? "has" : "have"} a class that the model does not know.`,
      hardest.length < counts.length &&
        `The table has the ${hardest.length} of ${grouped(counts.length)} classes that it gets right least often.`,
    ),
    figures(
      counts.length > 2 &&
        table(
          ["Class", "Usually mistaken for", "Rows", "Correct"],
          hardest.map(({ label, rows, found, mistakes }) => {
            const [usual] = [...mistakes].sort((a, b) => b[1] - a[1]);
            return [
              nameOf(label),
              usual ? nameOf(usual[0]) : NO_SCORE,
              grouped(rows),
              formatShare(found / rows),
            ];
          }),
          2,
        ),
      matrix &&
        plot((width) =>
          plotConfusion(matrix, {
            width,
            classNames: matrix.classes.map(nameOf),
            title: "True against predicted classes",
            subtitle: "Correct predictions lie on the diagonal.",
          }),
        ),
      ranking,
    ),
  );
}
