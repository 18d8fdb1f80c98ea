// All that the user has chosen. Nothing that a worker finds out is written here, so no answer can change a choice.

import type { Task } from "../bindings/index.js";
import type { ReadingOption } from "./shared/options.js";
import type { DataFile, Reading, ReadingOptions, ResultView, Settings } from "./shared/requests.js";

export type ViewName = "table" | ResultView;

/** A data set, with the choices that were made for it. `null` leaves a choice to the data. */
export interface Source {
  readonly name: string;
  readonly credit: string;
  readonly reading: Reading;
  readonly target: string | null;
  readonly task: Task | null;
  /** The columns that the user has ticked or unticked. */
  readonly ticks: ReadonlyMap<string, boolean>;
  /** The column that the Table view has open. */
  readonly openColumn: string | null;
  readonly settings: Settings;
  /** A second file, to predict. */
  readonly newRows: {
    readonly name: string;
    readonly file: DataFile;
    readonly options: ReadingOptions;
  } | null;
}

export interface State {
  readonly sources: readonly Source[];
  /** A position in `sources`. */
  readonly chosen: number;
  readonly view: ViewName;
}

const SETTINGS: Settings = {
  tree: { depth: 3, row: null, branch: [], only: null },
  forest: { trees: 100, leafRows: null },
  boost: {},
  reduce: { importance: "permutation", smote: false, count: null },
  segment: { column: null, label: null, bins: 4, leastPercent: 5 },
  benchmark: { isGenerated: true, trees: 20 },
};

let fileCount = 0;

export function dataFile(content: DataFile["content"]): DataFile {
  return { id: fileCount++, content };
}

export function newSource(
  name: string,
  file: DataFile,
  credit = "",
  unticked: readonly string[] = [],
): Source {
  return {
    name,
    credit,
    reading: { file, options: {}, byColumn: new Map() },
    target: null,
    task: null,
    ticks: new Map(unticked.map((column) => [column, false])),
    openColumn: null,
    settings: SETTINGS,
    newRows: null,
  };
}

export const FIRST_STATE: State = {
  sources: [
    newSource("Titanic", dataFile("titanic"), "Kaggle’s training table, from the R package titanic. CC0.", [
      "PassengerId",
      "Name",
      "Ticket",
      "Cabin",
    ]),
    newSource(
      "Breast cancer",
      dataFile("breastCancer"),
      "Wolberg, Mangasarian, Street and Street, UCI Machine Learning Repository. CC BY 4.0.",
    ),
  ],
  chosen: 0,
  view: "tree",
};

/** The options in one order and without the automatic ones, so that equal choices make equal requests. */
export function withOption(options: ReadingOptions, name: ReadingOption, value: unknown): ReadingOptions {
  const entries = Object.entries({ ...options, [name]: value }).filter(([, each]) => each !== undefined);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function withColumnOption(
  reading: Reading,
  columns: readonly string[],
  name: ReadingOption,
  value: unknown,
): Reading {
  const byColumn = new Map(reading.byColumn);
  for (const column of columns) {
    const options = withOption(byColumn.get(column) ?? {}, name, value);
    if (Object.keys(options).length > 0) byColumn.set(column, options);
    else byColumn.delete(column);
  }
  return { ...reading, byColumn };
}
