// The columns that a model gives for some rows. They are named as in `toSql`.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { check } from "../../../bindings/base/options.js";
import type { AsyncOptions } from "../../../bindings/base/progress.js";
import { wholeNumber } from "../../../bindings/base/rules.js";
import {
  type Classifier,
  type Component,
  ConformalRegressor,
  type Estimator,
  Scorecard,
  type Table,
  TreeBinner,
  TreeDiscretizer,
} from "../../../bindings/index.js";
import { isEstimator } from "../../../bindings/models/base/estimator.js";
import type { OutputColumn } from "../../csv/write.js";
import { misuse } from "../wording.js";
import { reasonColumns } from "./reasons.js";

export interface AnswerFlags {
  readonly probabilities?: boolean;
  readonly intervals?: boolean;
  readonly coverage?: number;
  readonly reasons?: boolean;
  readonly top?: number;
  readonly background?: string;
}

export type Answer = (X: Table, options: AsyncOptions) => Promise<OutputColumn[]> | OutputColumn[];

/** Fewer rows are predicted sooner than workers start. */
const ROWS_FOR_WORKERS = 10_000;

/** A flag that tunes an answer also asks for it. */
export function withImplied<Flags extends AnswerFlags>(flags: Flags): Flags {
  const { intervals, coverage, reasons, top, background } = flags;
  return {
    ...flags,
    intervals: intervals ?? coverage !== undefined,
    reasons: reasons ?? (top ?? background) !== undefined,
  };
}

/** Refuses at once what the model cannot give. */
export function answerOf(model: Component, flags: AnswerFlags, background: Table | null): Answer {
  if (isEstimator(model)) return estimatorAnswer(model, flags, background);
  const extra = (["probabilities", "intervals", "reasons"] as const).find((flag) => flags[flag]);
  if (extra) throw misuse(`A ${model.kind} has no ${extra}. Drop --${extra}.`);
  if (model instanceof TreeBinner) {
    return (X) => [
      { name: "prediction", cells: model.transform(X) },
      { name: "label", cells: model.transform(X, { output: "label" }) },
      ...(model.informationValue === null
        ? []
        : [{ name: "woe", cells: model.transform(X, { output: "woe" }) }]),
    ];
  }
  if (model instanceof TreeDiscretizer) {
    return (X) => {
      const bins = model.transform(X);
      return Object.keys(model.binners).map((name) => ({ name: `bin_${name}`, cells: bins.column(name) }));
    };
  }
  throw makesNoPredictions(model);
}

export function makesNoPredictions({ kind }: Component): CoppiceError {
  return new CoppiceError("INVALID_MODEL", `This file holds a ${kind}, which makes no predictions.`);
}

function estimatorAnswer(model: Estimator, flags: AnswerFlags, background: Table | null): Answer {
  const { probabilities, intervals, coverage, reasons } = flags;
  const top = check("predict", "top", wholeNumber(1), flags.top ?? 3);
  if (probabilities && model.task === "regression") {
    throw misuse("This model predicts numbers, so it has no probabilities. Drop --probabilities.");
  }
  if (intervals && !(model instanceof ConformalRegressor)) {
    throw misuse(
      model.task === "regression"
        ? "This model has no intervals. Fit one that has, with coppice fit --intervals."
        : "This model predicts classes, so it has no intervals. Pass --probabilities instead.",
    );
  }
  return async (X, options) => {
    const isSmall = X.rowCount < ROWS_FOR_WORKERS;
    const predicted = isSmall ? model.predict(X) : await model.predictAsync(X, options);
    const columns: OutputColumn[] = [{ name: "prediction", cells: predicted }];
    if (model instanceof Scorecard) columns.push({ name: "points", cells: model.predictPoints(X) });
    if (probabilities) {
      const classifier = model as Classifier;
      const proba = isSmall ? classifier.predictProba(X) : await classifier.predictProbaAsync(X, options);
      for (const label of proba.classes)
        columns.push({ name: `probability_${label}`, cells: proba.forClass(label) });
    }
    if (intervals) {
      const { lower, upper } = (model as ConformalRegressor).predictInterval(X, { coverage });
      columns.push({ name: "prediction_lower", cells: lower }, { name: "prediction_upper", cells: upper });
    }
    if (reasons) columns.push(...(await reasonColumns(model, X, predicted, { ...options, top, background })));
    return columns;
  };
}
