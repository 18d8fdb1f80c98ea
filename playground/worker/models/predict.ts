// Predicts the rows of a second file.

import type { CsvOptions } from "../../../addons/csv/index.js";
import { csvHeader, type OutputColumn, rowChunks, withFreeNames } from "../../../addons/csv/write.js";
import { formatShare } from "../../../addons/plot/draw/numbers.js";
import { counted } from "../../../bindings/base/text.js";
import { hasNames } from "../../../bindings/data/table.js";
import { cellsOf } from "../../../bindings/data/written.js";
import { type Classifier, type Estimator, Table } from "../../../bindings/index.js";
import type { DataFile, FitRequest, ReadingOptions } from "../../shared/requests.js";
import { cellText, SHOWN_ROWS } from "../data/columns.js";
import { readFile } from "../data/file.js";
import type { Study } from "../data/study.js";
import { everyColumn } from "../data/table.js";
import { writePrediction } from "../data/target.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { fitted } from "./fitted.js";

export interface PredictRequest extends FitRequest {
  readonly file: DataFile;
  readonly options: ReadingOptions;
}

export interface Predictions {
  readonly rowCount: number;
  /** The first rows of the first columns. */
  readonly preview: readonly { readonly name: string; readonly cells: readonly (string | null)[] }[];
  readonly csv: Blob;
}

const SHOWN_COLUMNS = 12;
/** More classes get no column of probabilities each. */
const MOST_CLASSES = 100;

const latest = new Latest<Table>();

export async function predict(request: PredictRequest, run: Run): Promise<Predictions> {
  const { model, study } = await fitted(request, run);
  const { file, options } = request;
  const { target } = study;
  run.step("Reading the new rows");
  const read = await latest.get(
    [file, options],
    async () => (await readFile(file, options as CsvOptions)).table,
  );
  const table = hasNames(read) ? read : withTrainingNames(read, study);
  run.step("Predicting");
  const predicted: readonly unknown[] = Array.from<unknown>((model as Estimator).predict(table));
  const hasProbabilities = target.classes.length > 0 && target.classes.length <= MOST_CLASSES;
  const probabilities = hasProbabilities ? (model as Classifier).predictProba(table) : null;

  const prediction = {
    name: "prediction",
    cells: target.scale.write ? predicted.map((value) => writePrediction(target, value)) : predicted,
  };
  const classColumns =
    probabilities?.classes.map((label) => ({
      name: `probability_${label}`,
      cells: probabilities.forClass(label),
    })) ?? [];
  const own = everyColumn(table);
  const copied = withFreeNames(
    own.map((column) => ({ name: column.name, cells: cellsOf(column) })),
    [prediction, ...classColumns],
  );
  const shown = (name: string, text: (row: number) => string | null) => ({
    name,
    cells: predicted.slice(0, SHOWN_ROWS).map((_, row) => text(row)),
  });
  return {
    rowCount: table.rowCount,
    preview: [
      shown("prediction", (row) => writePrediction(target, predicted[row])),
      ...(probabilities
        ? [shown("its probability", (row) => formatShare(Math.max(...probabilities.row(row))))]
        : []),
      ...own.slice(0, SHOWN_COLUMNS).map((column) => shown(column.name, (row) => cellText(column, row))),
    ],
    csv: csvOf([prediction, ...copied, ...classColumns], table.rowCount),
  };
}

/** A file with no header has the training file's columns in their order, with or without the target. */
function withTrainingNames(table: Table, { table: { names: all }, target }: Study): Table {
  const names = table.names.length === all.length ? all : all.filter((name) => name !== target.column.name);
  if (names.length === table.names.length) return Table.from(table, { names });
  throw new Error(
    `The file has no column names, and ${counted(table.names.length, "column")} where the training file has ${all.length}. Add a header line.`,
  );
}

function csvOf(columns: readonly OutputColumn[], rowCount: number): Blob {
  return new Blob([csvHeader(columns), ...rowChunks(columns, rowCount)], { type: "text/csv" });
}
