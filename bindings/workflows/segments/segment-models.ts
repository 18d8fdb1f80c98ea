// A model per bin of one column, and a pooled one of all rows: how they are fitted, applied and checked.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { anyOf, arrayOf, oneOf, wholeNumber } from "../../base/rules.js";
import { conform } from "../../data/conform.js";
import type { Label } from "../../data/labels.js";
import { ColumnIndex, type ColumnKey } from "../../data/names.js";
import { readNumbers } from "../../data/numbers.js";
import { rowsByIndex } from "../../data/rows.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { learnSchema, type SavedSchema, Schema } from "../../data/schema.js";
import { columnsOf, Table } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { positionsIn } from "../../metrics/labels.js";
import { probabilitiesOf } from "../../metrics/scoring.js";
import { type Estimator, isEstimator } from "../../models/base/estimator.js";
import { plainJob, runTask } from "../../models/base/fit-jobs.js";
import type { Classifier } from "../../models/base/mixins.js";
import { type Binning, binsOf, learnBinning } from "../../models/binning/binning.js";
import { withNamedCategories } from "../../models/binning/given.js";
import { effectiveRowCounts, leastBinWeight, overallMeans } from "../../models/binning/observations.js";
import type { BinningOptions } from "../../models/binning/options.js";
import { readOutcome } from "../../models/binning/outcome.js";
import { classShares } from "../../models/binning/report.js";
import { loadBinning, saveBinning } from "../../models/binning/saved.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { allocateResults } from "../../predictor/predict.js";
import type { Work } from "../../runtime/job.js";
import { alignedProbabilities } from "../validation/out-of-fold.js";
import { type AnyEstimator, aFittedEstimator, cloneOf } from "../validation/parts.js";
import { fitOn, inPart } from "../validation/steps.js";

/** A bin's own model; `"pooled"` if it has too few rows for one; `"constant"` if they are all of one class. */
type SegmentModel = AnyEstimator | "pooled" | "constant";

export interface SegmentModels {
  readonly schema: Schema;
  /** The position of the column that segments. */
  readonly column: number;
  readonly binning: Binning;
  /** By bin. */
  readonly estimators: readonly SegmentModel[];
  readonly pooled: AnyEstimator;
  /** By bin, how many rows its weight stands for. */
  readonly rowCounts: Float64Array;
}

/** How the segments and their models are made. */
export interface Segmenting {
  readonly by: ColumnKey;
  readonly template: AnyEstimator;
  readonly options: Resolved<BinningOptions>;
}

type Segments = Pick<SegmentModels, "column" | "binning"> & { readonly schema: SavedSchema };

export const SEGMENTS_JOB = /* @__PURE__ */ plainJob(
  "segments",
  ({ problem, by, options }: Omit<Segmenting, "template"> & { problem: EncodedProblem }): Segments => {
    const { hasNames, fields, names } = learnSchema(problem.source).schema;
    const column = new ColumnIndex(names).find(by, " Check the option by.");
    const field = withNamedCategories(fields[column], options);
    const schema = new Schema({ hasNames, fields: fields.with(column, field) });
    const x = codesOf(schema, column, problem.X);
    const binning = learnBinning(field, { ...readOutcome(problem, options), x }, options);
    return { schema: schema.save(), column, binning };
  },
);

export function* fitSegmentModels(
  training: EncodedProblem,
  { by, template, options }: Segmenting,
  run: Run,
): Work<SegmentModels> {
  const segments = yield* runTask(SEGMENTS_JOB, { problem: training, by, options });
  const schema = new Schema(segments.schema);
  const { column } = segments;
  const binning = { ...segments.binning, classes: Object.freeze(segments.binning.classes) };
  // The pooled model goes first, so that a fault in the data is reported at its row of the whole table.
  const pooled = yield* fitOn(cloneOf(template), training, run);
  const { inBins } = groupRows({ schema, column, binning }, training.X);
  // The search for cuts keeps to the least share, but given cuts, special and missing values and a dominant one need not.
  const leastWeight = leastBinWeight(binning, options);
  function* modelOf(rows: number[], bin: number): Work<SegmentModel> {
    if (rows.length === 0 || binning.weights[bin] < leastWeight) return "pooled";
    const part = training.take(rows);
    if (part.target.classes.length === 1) return "constant";
    return yield* inPart(
      `the segment ${binning.field.name} ${binning.labels[bin]}`,
      fitOn(cloneOf(template), part, run),
    );
  }
  const estimators: SegmentModel[] = [];
  for (const [bin, rows] of inBins.entries()) estimators.push(yield* modelOf(rows, bin));
  return { schema, column, binning, estimators, pooled, rowCounts: effectiveRowCounts(binning) };
}

/** Each row's bin, or -1. */
export function segmentsOf(
  { schema, column, binning }: Pick<SegmentModels, "schema" | "column" | "binning">,
  X: Table,
): Int32Array {
  return binsOf(binning, codesOf(schema, column, X));
}

/** The rows of `X` in each bin, and those that have none. */
function groupRows(
  models: Pick<SegmentModels, "schema" | "column" | "binning">,
  X: Table,
): { inBins: number[][]; inNoBin: number[] } {
  const shifted = segmentsOf(models, X).map((bin) => bin + 1);
  const [inNoBin, ...inBins] = rowsByIndex(shifted, models.binning.counts.length + 1);
  return { inBins, inNoBin };
}

/** One column of a table that already conforms to `schema`, without reading the others. */
function codesOf({ hasNames, fields }: Schema, column: number, X: Table): Float64Array {
  const alone = new Table([columnsOf(X)[column]], X.rowCount, hasNames);
  return new Schema({ hasNames, fields: [fields[column]] }).read(alone).column(0);
}

/** For each row, its predicted number, or its probability of each class. */
export function predictBySegment(models: SegmentModels, X: unknown): Float64Array {
  const { schema, binning, estimators, pooled } = models;
  const { classes } = binning;
  const table = conform(schema, X);
  const width = Math.max(classes.length, 1);
  const results = allocateResults(table.rowCount, width);
  const predictRows = (estimator: AnyEstimator, rows: number[]): void => {
    if (rows.length === 0) return;
    const outputs = outputsOf(estimator, table.take(rows), classes);
    for (let i = 0; i < rows.length; i++)
      for (let k = 0; k < width; k++) results[rows[i] * width + k] = outputs[i * width + k];
  };
  const { inBins, inNoBin } = groupRows(models, table);
  try {
    predictRows(pooled, inNoBin);
    for (const [bin, rows] of inBins.entries()) {
      const estimator = estimators[bin];
      if (estimator !== "constant") {
        predictRows(estimator === "pooled" ? pooled : estimator, rows);
        continue;
      }
      const shares = temperedShares(models, bin);
      for (const row of rows) results.set(shares, row * width);
    }
  } catch (error) {
    // A segment's model counts rows within its segment. The pooled one names the fault's true row.
    if (error instanceof CoppiceError && error.code === "INVALID_CELL") pooled.predict(table);
    throw error;
  }
  return results;
}

/** A segment's model may lack some of the `classes`. What the user's own model gives is checked. */
function outputsOf(estimator: AnyEstimator, X: Table, classes: readonly Label[]): Float64Array {
  if (classes.length > 0) return alignedProbabilities(probabilitiesOf(estimator, X), classes, X.rowCount);
  const predicted = estimator.predict(X);
  return isEstimator(estimator)
    ? (predicted as Float64Array)
    : readNumbers(predicted, X.rowCount, "predict's result");
}

/** A bin's class shares after one more row, split as the classes are overall, so that none is certain. */
export function temperedShares({ binning, rowCounts }: SegmentModels, bin: number): number[] {
  const overall = classShares({ ...binning, means: overallMeans(binning) }, 0);
  const count = rowCounts[bin];
  return classShares(binning, bin).map((share, k) => (share * count + overall[k]) / (count + 1));
}

export function saveSegmentModels({
  schema,
  column,
  binning,
  estimators,
  pooled,
  rowCounts,
}: SegmentModels): object {
  return { schema: schema.save(), column, binning: saveBinning(binning), estimators, pooled, rowCounts };
}

export function loadSegmentModels(saved: SavedState, task: Task): SegmentModels {
  const schema = new Schema(saved.get("schema", aSavedSchema));
  const column = saved.get("column", wholeNumber(0, schema.fields.length - 1));
  const binning = loadBinning(saved.part("binning"), schema.fields[column]);
  const { classes, counts } = binning;
  saved.require(classes.length > 0 === (task === "classification"), "its bins are for another task");
  const estimators = saved.get("estimators", arrayOf(anyOf(aFittedEstimator(), oneOf("pooled", "constant"))));
  const pooled = saved.get("pooled", aFittedEstimator());
  saved.require(
    estimators.length === counts.length && (classes.length > 0 || !estimators.includes("constant")),
    "its models do not match its segments",
  );
  const fits = (estimator: Estimator): boolean =>
    estimator.task === task &&
    estimator.featureNamesIn.length === schema.names.length &&
    estimator.featureNamesIn.every((name, j) => name === schema.names[j]) &&
    (task === "regression" || !positionsIn(classes, (estimator as Classifier).classes).includes(-1));
  saved.require(
    fits(pooled) && estimators.every((estimator) => typeof estimator === "string" || fits(estimator)),
    "one of its models was fitted on other columns or classes",
  );
  // Format 1 counted rows whatever they weighed.
  const rowCounts =
    saved.get("rowCounts", anyOf(finiteNumbers(counts.length), oneOf(undefined))) ?? new Float64Array(counts);
  saved.require(
    rowCounts.every((count) => count >= 0),
    "a segment has a negative count of rows",
  );
  return { schema, column, binning, estimators, pooled, rowCounts };
}
