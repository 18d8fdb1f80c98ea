// How well a classifier does: its scores, its mistakes, and whether its probabilities are true.

import { sum } from "../../../bindings/base/arrays.js";
import { counted, grouped } from "../../../bindings/base/text.js";
import { classTotals, encodeLabels, type Label } from "../../../bindings/data/labels.js";
import type { Probabilities } from "../../../bindings/data/matrix.js";
import { calibrationCurve } from "../../../bindings/metrics/calibration.js";
import { confusionMatrix } from "../../../bindings/metrics/confusion.js";
import { rocCurve } from "../../../bindings/metrics/ranking.js";
import type { Classifier } from "../../../bindings/models/base/mixins.js";
import { plotCalibration } from "../calibration.js";
import { plotConfusion } from "../confusion.js";
import { formatNumber, formatScore, formatShare } from "../draw/numbers.js";
import { plotRoc } from "../roc.js";
import {
  clearSign,
  type Findings,
  NO_SCORE,
  type Score,
  type Subject,
  type Verdict,
  verdictOf,
} from "./findings.js";
import { figures, type Html, type Part, paragraph, plot, quoted, section, table } from "./html.js";

const MAX_CONFUSION_CLASSES = 30;
const MAX_LISTED_CLASSES = 12;
const ROWS_PER_BIN = 40;

/** One class of the truth. */
interface ClassCounts {
  readonly label: Label;
  rows: number;
  predicted: number;
  found: number;
  /** How often it was taken for each other class. */
  readonly mistakes: Map<Label, number>;
}

interface Outcomes {
  readonly subject: Subject;
  readonly truth: readonly Label[];
  readonly predicted: readonly Label[];
  readonly probabilities: Probabilities;
  /** The commonest first. */
  readonly counts: readonly ClassCounts[];
}

/** Whether something happened in each row, and the chance that the model gave it. */
interface Forecasts {
  readonly happened: readonly boolean[];
  readonly chances: Float64Array;
}

export function judgeClassifier(subject: Subject): Findings {
  const { X, focus, nameOf, target } = subject;
  const [model, truth] = [subject.model as Classifier, subject.y as readonly Label[]];
  const predicted = model.predict(X);
  const counts = countClasses(truth, predicted);
  const outcomes = { subject, truth, predicted, probabilities: model.predictProba(X), counts };
  const share = (count: number): string => formatShare(count / truth.length);
  const accuracy = {
    name: "Accuracy",
    meaning: "The share of rows whose class is predicted rightly",
    ofModel: share(sum(counts.map(({ found }) => found))),
    ofBaseline: share(counts[0].rows),
  };
  const { verdict, brier } = squaredErrors(outcomes);
  const balanced = {
    name: "Balanced accuracy",
    meaning: "The accuracy if every class were equally common",
    ofModel: formatShare(sum(counts.map(({ found, rows }) => found / rows)) / counts.length),
    ofBaseline: formatShare(1 / counts.length),
  };
  const followed = counts.length > 1 ? counts.find(({ label }) => label === focus) : undefined;
  const ranking = followed && judgeRanking(outcomes, followed);
  const listed = counts.slice(0, 4).map(({ label, rows }) => `${quoted(nameOf(label))} in ${share(rows)}`);
  const others = counts.length - listed.length;
  return {
    baseline: `always predicts the commonest class, ${quoted(nameOf(counts[0].label))}, and takes each class’s share for its probability`,
    verdict,
    summary: [
      `It predicts the right class for ${accuracy.ofModel} of the rows. Always guessing the commonest class is right for ${accuracy.ofBaseline}.`,
      ranking?.summary,
    ].join(" "),
    scores: [accuracy, ...(ranking?.scores ?? []), balanced, brier],
    sections: [mistakes(outcomes, ranking?.figure ?? false), calibration(outcomes, focus)],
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
    const [own, guessed] = [byLabel.get(truth[row]) as ClassCounts, byLabel.get(label)];
    if (guessed) guessed.predicted++;
    if (own === guessed) own.found++;
    else own.mistakes.set(label, (own.mistakes.get(label) ?? 0) + 1);
  });
  return [...byLabel.values()].sort((a, b) => b.rows - a.rows);
}

/** A row's error is the squared distance of its probabilities from its class, as in `brierScoreLoss`. */
function squaredErrors({ truth, probabilities, counts }: Outcomes): { verdict: Verdict; brier: Score } {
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
  const agreements = Float64Array.from(truth, (label, row) => {
    const k = columns.get(label);
    return probabilities
      .row(row)
      .reduce((total, chance, i) => total + (chance - means[i]) * (Number(i === k) - ownShares[i]), 0);
  });
  const divisor = truth.length * (new Set([...shares.keys(), ...columns.keys()]).size > 2 ? 1 : 2);
  return {
    verdict: verdictOf(ofModel, ofBaseline, agreements),
    brier: {
      name: "Brier score",
      meaning: "The squared error of the probabilities. Lower is better, and 0 is perfect.",
      ofModel: formatScore(sum(ofModel) / divisor),
      ofBaseline: formatScore(sum(ofBaseline) / divisor),
    },
  };
}

function forecastsOf({ truth, probabilities }: Outcomes, label: Label): Forecasts {
  // A plain copy, as that of `forClass` would ask for the model's own labels.
  return {
    happened: truth.map((each) => each === label),
    chances: Float64Array.from(probabilities.forClass(label)),
  };
}

/** How well one class is told from the rest. */
function judgeRanking(
  outcomes: Outcomes,
  own: ClassCounts,
): { summary: string; scores: Score[]; figure: Html } {
  const { subject, truth, counts } = outcomes;
  const name = quoted(subject.nameOf(own.label));
  const { happened, chances } = forecastsOf(outcomes, own.label);
  const curve = rocCurve(happened, chances);
  const isCommonest = own === counts[0];
  const scores = [
    {
      name: "AUC",
      meaning: `How often a row of ${name} gets a higher chance of it than another row does`,
      ofModel: formatScore(curve.auc),
      ofBaseline: formatScore(0.5),
    },
    {
      name: "Recall",
      meaning: `The share of the rows of ${name} that are predicted as it`,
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
  // The tenth with the highest chances, and all that tie with its last row.
  const cut = chances.toSorted()[Math.floor(0.9 * chances.length)];
  const top = happened.filter((_, row) => chances[row] >= cut);
  const topShare = top.filter(Boolean).length / top.length;
  return {
    summary: [
      top.length < truth.length &&
        `Among the ${counted(top.length, "row")} that it rates likeliest to be ${name}, ${formatShare(topShare)} are, against ${formatShare(own.rows / truth.length)} of all rows.`,
      own.predicted === 0 &&
        `It never predicts ${name} outright, so only its chances can point to such rows.`,
    ]
      .filter(Boolean)
      .join(" "),
    scores,
    figure: plot((width) =>
      plotRoc(curve, {
        width,
        title: "Finds against false alarms",
        subtitle: "As the chance needed to flag a row is lowered. Nearer the top left is better.",
        xLabel: "Share of the other rows flagged",
        yLabel: `Share of ${name} found`,
      }),
    ),
  };
}

function mistakes({ subject, truth, predicted, counts }: Outcomes, ranking: Part): Html {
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
        `The table has the ${hardest.length} of ${grouped(counts.length)} classes that it finds least often.`,
    ),
    figures(
      counts.length > 2 &&
        table(
          ["Class", "Most taken for", "Rows", "Found"],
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
            title: "What each class is taken for",
            subtitle: "Right answers lie on the diagonal.",
          }),
        ),
      ranking,
    ),
  );
}

/** Of the class `label` or, with `null`, of each row's predicted class. */
function calibration(outcomes: Outcomes, label: Label | null): Html {
  const { subject, truth, predicted, probabilities } = outcomes;
  const columns = new Map(probabilities.classes.map((each, k) => [each, k]));
  const { happened, chances } =
    label === null
      ? {
          happened: truth.map((each, row) => each === predicted[row]),
          chances: Float64Array.from(
            predicted,
            (each, row) => probabilities.row(row)[columns.get(each) as number],
          ),
        }
      : forecastsOf(outcomes, label);
  const nBins = Math.min(Math.max(Math.round(truth.length / ROWS_PER_BIN), 3), 10);
  const curve = calibrationCurve(happened, chances, { nBins, strategy: "quantile" });
  const gap = sum(curve.counts.map((count, i) => count * Math.abs(curve.probTrue[i] - curve.probPred[i])));
  const lean = clearSign(chances.map((chance, row) => chance - Number(happened[row])));
  // Otherwise the curve has a Brier score of its own, which its name tells from the one among the scores.
  const isWhole = subject.classes.length === 2;
  const event = label === null ? "being right" : quoted(subject.nameOf(label));
  return section(
    "Whether its probabilities can be trusted",
    figures(
      paragraph(
        `Rows are grouped by the chance of ${event} that the model gave them. If it says 30%, that should come true for 30% of such rows.`,
        `The groups miss by ${formatNumber((100 * gap) / truth.length, 2)} percentage points on average.`,
        lean !== 0 &&
          `Overall, its chances are too ${lean > 0 ? "high" : "low"}: ${formatShare(sum(chances) / truth.length)} on average, where ${formatShare(happened.filter(Boolean).length / truth.length)} came true.`,
      ),
      plot((width) =>
        plotCalibration(
          isWhole ? curve : { [label === null ? "The predicted class" : subject.nameOf(label)]: curve },
          {
            width,
            title: "Stated chances against what happened",
            xLabel: `Predicted chance of ${event}`,
            yLabel: "Share that came true",
          },
        ),
      ),
    ),
  );
}
