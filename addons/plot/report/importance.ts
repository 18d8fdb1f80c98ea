// Permutation importance on a sample of the rows, kept quick for a table of any width.

import { sum } from "../../../bindings/base/arrays.js";
import { Run } from "../../../bindings/base/progress.js";
import { Random } from "../../../bindings/base/random.js";
import { takeRows } from "../../../bindings/data/list.js";
import { columnsOf, type Table } from "../../../bindings/data/table.js";
import { withValues } from "../../../bindings/inspection/inputs.js";
import { columnsUsedBy, measurePermutations } from "../../../bindings/inspection/permutation.js";
import { type ScoringName, scoreModel } from "../../../bindings/metrics/scoring.js";
import { runHere } from "../../../bindings/runtime/inline-executor.js";
import { thinnedRows } from "../thinning.js";
import type { Subject } from "./findings.js";

/** The most columns that are shuffled one by one, and the count of blocks in which more are tried first. */
const MAX_COLUMNS = 40;
const REPEATS = 3;
const [LEAST_ROWS, MOST_ROWS] = [200, 4000];
/** Between those, the sample has about this many cells. */
const SAMPLE_CELLS = 250_000;

export interface Importance {
  readonly rowCount: number;
  /** How many columns were shuffled one by one, where only a shortlist was. */
  readonly shortlisted: number | null;
  /** The columns whose shuffling raises the error, the most first, each with its share of all such rises. */
  readonly ranked: readonly { readonly column: number; readonly share: number }[];
}

export function measureImportance({ model, X, y }: Subject): Importance {
  const wanted = Math.min(Math.max(Math.floor(SAMPLE_CELLS / X.names.length), LEAST_ROWS), MOST_ROWS);
  const rows = thinnedRows(X.rowCount, wanted);
  const [table, truth] = [X.take(rows), takeRows(y, rows)];
  const scoring: ScoringName = model.task === "regression" ? "neg_mean_squared_error" : "neg_brier_score";
  let columns = [...(columnsUsedBy(model) ?? X.names.keys())].sort((a, b) => a - b);
  const isWide = columns.length > MAX_COLUMNS;
  while (columns.length > MAX_COLUMNS)
    columns = betterHalf(columns, (block) => scoreModel(scoring, model, shuffled(table, block), truth));
  const input = { model, table, truth, weights: null, nRepeats: REPEATS, scoring, randomState: 0 };
  const rises = runHere(measurePermutations(input, new Run(true), columns)).importancesMean;
  const helpful = columns.filter((j) => rises[j] > 0).sort((a, b) => rises[b] - rises[a]);
  const total = sum(helpful.map((j) => rises[j]));
  return {
    rowCount: rows.length,
    shortlisted: isWide ? columns.length : null,
    ranked: helpful.map((column) => ({ column, share: rises[column] / total })),
  };
}

/** `table` with each of `columns` shuffled. */
export function shuffled(table: Table, columns: readonly number[]): Table {
  const all = columnsOf(table);
  const random = new Random(0, "report");
  return withValues(
    table,
    new Map(columns.map((j) => [j, { values: random.shuffle(all[j].values.slice()) }])),
  );
}

/** The columns of the blocks whose shuffling leaves the lowest scores. Neighbours, often alike, go to different blocks. */
function betterHalf(columns: readonly number[], scoreWithout: (block: number[]) => number): number[] {
  return Array.from({ length: MAX_COLUMNS }, (_, b) => columns.filter((_, i) => i % MAX_COLUMNS === b))
    .map((block) => ({ block, score: scoreWithout(block) }))
    .sort((a, b) => a.score - b.score)
    .slice(0, MAX_COLUMNS / 2)
    .flatMap(({ block }) => block);
}
