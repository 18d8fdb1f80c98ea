// Lines up the labels of the truth with those of a prediction.

import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { foldText, show, showList } from "../base/text.js";
import { encodeLabels, type Label, type Target } from "../data/labels.js";
import { checkLength } from "../data/list.js";
import { scoredClassOf } from "../data/matrix.js";
import { targetKindOf } from "../data/target.js";
import { type MetricOptions, type WeightedOptions, withScoredRows } from "./options.js";

export interface LabelPairs {
  /** Every label of either side, sorted. */
  readonly classes: readonly Label[];
  /** For each row, positions in `classes`. */
  readonly actual: Int32Array;
  readonly predictions: Int32Array;
}

/** The checked arguments of a metric that compares labels. */
export function readLabelPairs<Options extends MetricOptions>(
  metric: string,
  rules: OptionRules<Options>,
  given: [truth: Target, predicted: Target, options: Options | undefined],
): LabelPairs & WeightedOptions<Options> {
  return withScoredRows(metric, rules, given, (truth, predicted, options) => ({
    ...options,
    ...pairLabels(truth, predicted),
  }));
}

function pairLabels(truth: unknown, predicted: unknown): LabelPairs {
  if (scoredClassOf(predicted)) {
    throw new CoppiceError(
      "INVALID_TARGET",
      "predicted holds probabilities, but this metric compares labels. Pass the result of predict, or use rocAucScore.",
    );
  }
  const actual = encodeLabels(truth, "truth");
  const predictions = encodeLabels(predicted, "predicted");
  checkLength("predicted", predictions.indices.length, actual.indices.length);
  checkComparable(actual.classes, "predicted", predictions.classes);
  const { classes, indices: joint } = encodeLabels(actual.classes.concat(predictions.classes));
  for (const [name, side] of Object.entries({ predicted: predictions, truth: actual })) {
    const fraction = findFraction(side.classes, classes.length);
    if (fraction === undefined) continue;
    throw new CoppiceError(
      "INVALID_TARGET",
      `${name} looks continuous, with numbers such as ${fraction}, but this metric compares labels. Pass the ` +
        "result of predict; or use rocAucScore for probabilities, and r2Score for a regressor.",
    );
  }
  return {
    classes,
    actual: actual.indices.map((index) => joint[index]),
    predictions: predictions.indices.map((index) => joint[actual.classes.length + index]),
  };
}

/** A label that shows `labels` to be measurements. Any two numbers may be the names of two classes. */
export function findFraction(labels: readonly Label[], classCount: number): Label | undefined {
  return targetKindOf(classCount) === "multiclass"
    ? labels.find((label) => typeof label === "number" && !Number.isInteger(label))
    : undefined;
}

export function checkComparable(truth: readonly Label[], name: string, others: readonly Label[]): void {
  if (typeof truth[0] === typeof others[0]) return;
  throw new CoppiceError(
    "INVALID_TARGET",
    `truth has labels such as ${show(truth[0])} and ${name} such as ${show(others[0])}, ` +
      "which can never be equal. Use one type for both.",
  );
}

/** Refuses truth that has none of a model's classes, or that spells one of them in another way. */
export function checkSharedLabels(truth: readonly Label[], classes: readonly Label[]): void {
  const known = new Set(classes);
  const unknown = truth.filter((label) => !known.has(label));
  if (unknown.length === 0) return;
  checkComparable(truth, "the model", classes);
  const refuse = (fault: string): CoppiceError =>
    new CoppiceError("INVALID_TARGET", `truth has ${fault}. Write the labels as they were in fit.`);
  if (unknown.length === truth.length)
    throw refuse(`the labels ${showList(truth)}, but the model's classes are ${showList(classes)}`);
  const byFolded = new Map(classes.map((label) => [foldText(String(label)), label]));
  for (const label of unknown) {
    const meant = byFolded.get(foldText(String(label)));
    if (meant !== undefined) throw refuse(`${show(label)}, but the model's class is ${show(meant)}`);
  }
}

/** The position of each of `classes` in `listed`, or -1. */
export function positionsIn(listed: readonly Label[], classes: readonly Label[]): number[] {
  const positions = new Map(listed.map((label, position) => [label, position]));
  return classes.map((label) => positions.get(label) ?? -1);
}

/** The position of the positive one among at most two `classes`, or -1 when only the other one occurs. */
export function positiveClass(metric: string, classes: readonly Label[], posLabel: Label | null): number {
  const spells = (pattern: RegExp) => (label: Label) => pattern.test(String(label));
  const position = posLabel === null ? classes.findIndex(spells(/^(1|true)$/i)) : classes.indexOf(posLabel);
  if (position >= 0) return position;
  const isOther =
    posLabel === null ? spells(/^(0|-1|false)$/i) : (label: Label) => typeof label === typeof posLabel;
  if (classes.length === 1 && isOther(classes[0])) return -1;
  const fault = posLabel === null ? "none is 1 or true" : `posLabel is ${show(posLabel)}`;
  throw new CoppiceError(
    "INVALID_TARGET",
    `${metric}: the classes are ${showList(classes)}, and ${fault}. Name the positive class with posLabel; ` +
      "in the option scoring, as { metric, posLabel }.",
  );
}
