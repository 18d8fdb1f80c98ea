// What the page asks of its workers. A request names all that its answer depends on, so any worker can answer it.

import type { Label, Task } from "../../bindings/index.js";
import type { ReadingOption } from "./options.js";

export type BundledName = "titanic" | "breastCancer";

export interface DataFile {
  /** Stands for the content in a key. */
  readonly id: number;
  readonly content: Blob | BundledName;
}

/** Options of `readCsv`. One that is absent is left to the file. */
export type ReadingOptions = { readonly [Name in ReadingOption]?: unknown };

export interface Reading {
  readonly file: DataFile;
  readonly options: ReadingOptions;
  readonly byColumn: ReadonlyMap<string, ReadingOptions>;
}

export interface Problem {
  readonly reading: Reading;
  readonly target: string;
  readonly task: Task;
  readonly columns: readonly string[];
}

/** Each view's own settings. A number is `NaN` while its field is invalid, and `null` stands for the automatic choice. */
export interface Settings {
  readonly tree: {
    readonly depth: number;
    /** A row of the file, counted from 1. */
    readonly row: number | null;
    /** The answers that lead to the branch on show. Unlike a node's number, they hold at any depth. */
    readonly branch: readonly boolean[];
    /** The columns that Reduce handed over. */
    readonly only: readonly string[] | null;
  };
  readonly forest: { readonly trees: number; readonly leafRows: number | null };
  readonly boost: object;
  readonly reduce: {
    readonly importance: "permutation" | "impurity";
    readonly smote: boolean;
    readonly count: number | null;
  };
  readonly segment: {
    readonly column: string | null;
    readonly label: Label | null;
    readonly bins: number;
    readonly leastPercent: number;
  };
  readonly benchmark: { readonly isGenerated: boolean; readonly trees: number };
}

export type ResultView = keyof Settings;
export type ModelView = Exclude<ResultView, "benchmark">;

export interface FitRequest<View extends ResultView = ModelView> {
  readonly view: View;
  readonly problem: Problem;
  readonly settings: Settings[View];
}

/** The room for plots. The themes are fixed ones, as the page's policy forbids inline styles. */
export interface Frame {
  readonly width: number;
  readonly theme: "light" | "dark";
}

export interface ShowRequest<View extends ResultView> extends FitRequest<View> {
  readonly frame: Frame;
}

/** A text that is the same for equal requests. */
export function keyOf(request: unknown): string {
  return JSON.stringify(request, (_, value) => {
    if (value instanceof Map) return [...value].sort(([a], [b]) => (a < b ? -1 : 1));
    return Number.isNaN(value) || typeof value === "bigint" ? String(value) : value;
  });
}
