import { CoppiceError } from "../base/errors.js";
import { counted, show } from "../base/text.js";
import { stridedColumn } from "./flat.js";
import { findClass, type Label } from "./labels.js";

const SHOWN_ROWS = 30;
const SCORED_CLASS = Symbol.for("coppice.scoredClass");

/** A grid of numbers, stored row after row. It is also a valid `X`. */
export class Matrix {
  readonly data: Float64Array;
  readonly shape: readonly [rows: number, columns: number];

  /** Wraps `data` without copying it. */
  constructor(data: Float64Array, shape: readonly [rows: number, columns: number]) {
    const fits = Array.isArray(shape) && shape.length === 2 && shape.every(isCount);
    if (!(data instanceof Float64Array) || !fits || data.length !== shape[0] * shape[1]) {
      throw new CoppiceError(
        "SHAPE_MISMATCH",
        `A Matrix takes a Float64Array and its [rows, columns], but got ${show(data)} and ${show(shape)} that disagree.`,
      );
    }
    this.data = data;
    this.shape = [shape[0], shape[1]];
  }

  /** A copy of row `i`. */
  row(i: number): Float64Array {
    const [rows, columns] = this.shape;
    checkIndex("row", i, rows);
    return this.data.slice(i * columns, (i + 1) * columns);
  }

  /** A copy of column `j`. */
  column(j: number): Float64Array {
    const [rows, columns] = this.shape;
    checkIndex("column", j, columns);
    return stridedColumn(this.data, j, columns, new Float64Array(rows));
  }

  toArray(): number[][] {
    return Array.from({ length: this.shape[0] }, (_, i) => Array.from(this.row(i)));
  }

  toJSON(): number[][] {
    return this.toArray();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    const { data: _, ...fields } = this;
    const firstRows = Array.from({ length: Math.min(this.shape[0], SHOWN_ROWS) }, (_, i) => [...this.row(i)]);
    return { ...fields, [this.shape[0] > SHOWN_ROWS ? "firstRows" : "rows"]: firstRows };
  }
}

/** What `predictProba` returns: a row per input row and a column per class. */
export class Probabilities<L extends Label = Label> extends Matrix {
  constructor(
    data: Float64Array,
    readonly classes: readonly L[],
  ) {
    super(data, [data.length / classes.length, classes.length]);
  }

  /**
   * Each row's probability of `label`. Metrics know which class this array is for, but not which class a copy is for.
   */
  forClass(label: L): Float64Array {
    return withScoredClass(this.column(findClass(this.classes, label)), { label, classes: this.classes });
  }
}

/** The class that some probabilities belong to, among their model's classes. */
export interface ScoredClass {
  readonly label: Label;
  readonly classes: readonly Label[];
}

export function withScoredClass<Scores extends object>(scores: Scores, scored: ScoredClass): Scores {
  return Object.defineProperty(scores, SCORED_CLASS, { value: scored });
}

/** `undefined` unless `scores` came from `forClass`. */
export function scoredClassOf(scores: unknown): ScoredClass | undefined {
  return (scores as { [SCORED_CLASS]?: ScoredClass } | null | undefined)?.[SCORED_CLASS];
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function checkIndex(what: string, index: number, count: number): void {
  if (isCount(index) && index < count) return;
  throw new CoppiceError(
    "INVALID_INPUT",
    `There is no ${what} ${show(index)}. The matrix has ${counted(count, what)}, counted from 0.`,
  );
}

/** Each row's likeliest class, written into `labels` from `firstRow` on. */
export function likeliest<L extends Label>(
  { data, shape: [rows, width], classes }: Probabilities<L>,
  labels = new Array<L>(rows),
  firstRow = 0,
): L[] {
  for (let row = 0, start = 0; row < rows; row++, start += width) {
    let best = 0;
    for (let k = 1; k < width; k++) if (data[start + k] > data[start + best]) best = k;
    labels[firstRow + row] = classes[best];
  }
  return labels;
}
