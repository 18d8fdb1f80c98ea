// Learns a scorecard's bins, and the logistic model on their weights of evidence.

import { concatenate } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { counted } from "../../base/text.js";
import { numberColumn, takeValues } from "../../data/column.js";
import type { Field, Schema } from "../../data/schema.js";
import { Table } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import {
  type Binning,
  type BinSettings,
  type Bins,
  binsOf,
  findBins,
  learnBinning,
} from "../../models/binning/binning.js";
import { learnColumns, type TableBinning } from "../../models/binning/columns.js";
import { temperedEvidence } from "../../models/binning/evidence.js";
import { foldsOfRows, type Observations, takeObservations } from "../../models/binning/observations.js";
import { type Outcome, readOutcome } from "../../models/binning/outcome.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";

/** The log odds of the positive class are the intercept plus each column's coefficient times its evidence. */
export interface EvidenceModel {
  readonly schema: Schema;
  readonly binnings: readonly Binning[];
  readonly intercept: number;
  readonly coefs: Float64Array;
}

interface LineOptions {
  readonly C: number;
  readonly positive: boolean;
  readonly cv: number | null;
}

type Folds = ReturnType<typeof foldsOfRows>;
type Target = Pick<Outcome, "values" | "weights">;

export function learnEvidenceModel(
  problem: Problem,
  binning: TableBinning,
  line: LineOptions,
): EvidenceModel {
  const outcome = readOutcome(problem, binning);
  const classCount = outcome.classes.length;
  if (classCount !== 2) {
    throw new CoppiceError(
      "INVALID_TARGET",
      `Scorecard needs two classes, but y has ${counted(classCount, "class", "classes")}. Pass a y that sets one outcome against all others.`,
    );
  }
  const { schema, features, settings } = learnColumns(problem.source, outcome.weights, binning);
  const folds = line.cv === null ? null : foldsOfRows(outcome, binning);
  const target = folds ? heldOutTarget(outcome, folds) : outcome;
  const evidence: Float64Array[] = [];
  const binnings = schema.fields.map((field, j) => {
    const own = { ...settings[j], expectsMissing: true } as BinSettings;
    const data = { ...outcome, x: features.column(j) };
    const bins = tempered(learnBinning(field, data, own), own);
    evidence.push(folds ? heldOutEvidence(field, data, own, folds) : evidenceOf(bins, data.x));
    return bins;
  });
  return { schema, binnings, ...fitLine(evidence, target, line) };
}

/** The target of each fold's test rows, end to end. Folds by time never test the earliest rows. */
function heldOutTarget({ values, weights }: Target, folds: Folds): Target {
  const rows = concatenate([new Int32Array(), ...folds.map(({ test }) => Int32Array.from(test))]);
  const tested = takeValues(values, rows);
  if (tested.includes(0) && tested.includes(1))
    return { values: tested, weights: weights && takeValues(weights, rows) };
  throw new CoppiceError(
    "TOO_FEW_ROWS",
    "Scorecard fits its coefficients on held-out rows, but with these groups or times those would not have both classes. Set cv: null.",
  );
}

/** The evidence of the same rows, by bins that were learned without them. */
function heldOutEvidence(
  field: Field,
  data: Observations,
  settings: BinSettings,
  folds: Folds,
): Float64Array {
  return concatenate(
    folds.map(({ train, test }) => {
      const { bins } = findBins(field, takeObservations(data, train), settings);
      return evidenceOf(tempered(bins, settings), takeValues(data.x, test));
    }),
  );
}

function tempered<B extends Bins>(bins: B, settings: BinSettings): B {
  return { ...bins, woes: temperedEvidence(bins, settings) };
}

function evidenceOf(bins: Bins, x: Float64Array): Float64Array {
  return takeValues(bins.woes, binsOf(bins, x));
}

/** With `positive`, the columns whose coefficients are negative are left out, until none is. */
function fitLine(
  evidence: readonly Float64Array[],
  target: Target,
  options: LineOptions,
): Pick<EvidenceModel, "intercept" | "coefs"> {
  const { values, weights } = target;
  const X = new Table(
    evidence.map((column, j) => numberColumn(String(j), column)),
    values.length,
  );
  const { coef, intercept } = new LogisticRegression({ C: options.C }).fit(X, values, {
    sampleWeight: weights,
  });
  const coefs = coef.row(0).map((each, j) => (evidence[j].some(Boolean) ? each : 0));
  if (!options.positive || coefs.every((each) => each >= 0)) return { intercept: intercept[0], coefs };
  const nothing = new Float64Array(values.length);
  return fitLine(
    evidence.map((column, j) => (coefs[j] < 0 ? nothing : column)),
    target,
    options,
  );
}
