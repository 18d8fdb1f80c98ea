// One task of `fitFiles`: draw a sample from all the files as they stream past, and grow some trees on it.

import { sum } from "../../../bindings/base/arrays.js";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { Run } from "../../../bindings/base/progress.js";
import { Random } from "../../../bindings/base/random.js";
import { type Column, columnValues, numberColumn } from "../../../bindings/data/column.js";
import { ColumnFeatures } from "../../../bindings/data/features.js";
import type { Label } from "../../../bindings/data/labels.js";
import { checkTableSize } from "../../../bindings/data/limits.js";
import { readNumbers } from "../../../bindings/data/numbers.js";
import { Schema } from "../../../bindings/data/schema.js";
import { columnsSource, SOURCE } from "../../../bindings/data/source.js";
import type { Table } from "../../../bindings/data/table.js";
import { type TaggedTarget, targetKindOf } from "../../../bindings/data/target.js";
import type { Problem } from "../../../bindings/engine/problem.js";
import { FIT } from "../../../bindings/models/base/learner.js";
import type { Forest } from "../../../bindings/models/ensembles/forest.js";
import { discard } from "../../../bindings/runtime/memory.js";
import { runAsync } from "../../../bindings/runtime/pool-executor.js";
import { type FileHost, type Reading, readFile } from "./reading.js";
import type { Survey } from "./survey.js";

export interface SampleInput {
  /** Unfitted, with the options of the whole forest. */
  readonly forest: Forest;
  readonly reading: Reading;
  readonly survey: Survey;
  readonly sampleSize: number;
  readonly treesPerSample: number;
}

/** The forest of those trees that grow on sample number `sample`. Tree i grows on sample ⌊i / treesPerSample⌋. */
export async function growOnSample(input: SampleInput, sample: number, host: FileHost): Promise<Forest> {
  const { forest, survey, treesPerSample } = input;
  const { firstTree, nEstimators } = forest.options;
  const start = Math.max(sample * treesPerSample, firstTree);
  const end = Math.min((sample + 1) * treesPerSample, firstTree + nEstimators);
  const part = forest.clone({ firstTree: start, nEstimators: end - start });
  const schema = new Schema(survey.schema);
  const { columns, targets } = await drawSample(input, schema, sample, host);
  const source = columnsSource(
    columns.map((values, j) => numberColumn(schema.names[j], values)),
    targets.length,
    true,
  );
  const problem: Problem = {
    source,
    y: null,
    weights: null,
    validation: null,
    task: forest.task,
    target: tagged(targets, survey.classes),
    settled: { schema, columns: new ColumnFeatures(schema.names, targets.length, columns) },
  };
  const fitted = runAsync(part[FIT](problem, new Run(false)), { threads: host.threads, signal: host.signal });
  // The fit has its own copy by now.
  discard(columns);
  return fitted;
}

/** The cells of the sample as kernels read them, and its targets as numbers or positions in the classes. */
async function drawSample(
  { forest, reading, survey, sampleSize }: SampleInput,
  schema: Schema,
  sample: number,
  host: FileHost,
): Promise<{ columns: Float64Array[]; targets: Float64Array }> {
  checkTableSize(sampleSize, schema.names.length);
  const columns = schema.names.map(() => new Float64Array(sampleSize));
  const targets = new Float64Array(sampleSize);
  const readTargets = targetReader(survey);
  const random = new Random(forest.options.randomState, `sample ${sample} of files`);
  let rowsLeft = sum(survey.files.map(({ rowCount }) => rowCount));
  let drawn = 0;
  // Selection sampling (Knuth's Algorithm S): every set of rows is as likely as any other, wherever they stand.
  const keepsRow = (): boolean => {
    if (drawn === sampleSize || random.fraction() * rowsLeft-- >= sampleSize - drawn) return false;
    drawn++;
    return true;
  };
  const { target } = survey;
  const names = new Set([...schema.names, target.name]);
  const options = { needs: (name: string) => names.has(name), keepsRow };
  // A few labels of a text column could all look like numbers.
  const typed =
    target.type === "text"
      ? { ...reading, types: { ...reading.types, [target.name]: target.type } }
      : reading;
  let filled = 0;
  for (const file of survey.files) {
    const found = await readFile(file.path, typed, host, options, (rows) => {
      if (rows.rowCount === 0) return;
      const features = schema.read(rows);
      for (const [j, column] of columns.entries()) column.set(features.column(j), filled);
      targets.set(readTargets(rows), filled);
      filled += rows.rowCount;
    });
    if (found.bytes !== file.bytes || found.rowCount !== file.rowCount) throw changed(file.path);
  }
  return { columns, targets };
}

function targetReader({ target, classes }: Survey): (rows: Table) => Float64Array {
  const schema = new Schema({ hasNames: true, fields: [target] });
  const positions = new Map(classes.map((label, k) => [label, k]));
  return (rows) => {
    const source = rows.select(target.name)[SOURCE];
    // A schema would merge labels that differ only in spelling.
    const [column] = target.type === "text" ? (source.columns as Column[]) : schema.readColumns(source);
    if (classes.length === 0) return readNumbers(columnValues(column));
    return Float64Array.from(columnValues(column) as Iterable<Label>, (label) => {
      const position = positions.get(label);
      if (position === undefined) throw changed("The file");
      return position;
    });
  };
}

function tagged(targets: Float64Array, classes: readonly Label[]): TaggedTarget {
  const kind = targetKindOf(classes.length);
  return kind === "regression"
    ? { kind, classes: [], values: targets }
    : { kind, classes, indices: Int32Array.from(targets) };
}

function changed(file: string): CoppiceError {
  return new CoppiceError(
    "INVALID_INPUT",
    `${file} is not what the first pass read. Files must not change during a fit, and every worker needs the same copy.`,
  );
}
