import { LabelEncoder, type Table, type Task } from "../../../bindings/index.js";
import type { Study } from "../data/study.js";

/** Numbers with no missing values, row after row, as both forests take them. Classes are 0, 1, 2 and so on. */
interface Rows {
  readonly X: { readonly data: Float64Array; readonly shape: readonly [rows: number, columns: number] };
  readonly y: Float64Array;
}

export interface BenchmarkData {
  readonly task: Task;
  readonly train: Rows;
  readonly test: Rows;
}

const GENERATED_ROWS = 10_000;
const GENERATED_COLUMNS = 20;

/** Two classes that depend on four columns of twenty, with noise. */
export function generatedData(): BenchmarkData {
  function draw(): Rows {
    const data = Float64Array.from(
      { length: GENERATED_ROWS * GENERATED_COLUMNS },
      () => 2 * Math.random() - 1,
    );
    const y = Float64Array.from({ length: GENERATED_ROWS }, (_, row) => {
      const [a, b, c, d] = data.subarray(row * GENERATED_COLUMNS);
      return Number(a + 2 * b * c + Math.sin(4 * d) + Math.random() > 0.5);
    });
    return { X: { data, shape: [GENERATED_ROWS, GENERATED_COLUMNS] }, y };
  }
  return { task: "classification", train: draw(), test: draw() };
}

/** The chosen columns that the plain forest can take: those with no text and no missing values. */
export function chosenData({ table, target: { task }, train, test }: Study): BenchmarkData {
  const usable = table
    .select(train.X.names)
    .describe()
    .filter(({ type, missing }) => type !== "text" && missing === 0);
  if (usable.length === 0) {
    throw new Error(
      "The plain forest takes neither text nor missing values, and every chosen column has one or the other. Choose the generated rows.",
    );
  }
  function flatten(X: Table): Rows["X"] {
    const data = new Float64Array(X.rowCount * usable.length);
    usable.forEach(({ name }, j) => {
      X.numbers(name).forEach((value, row) => {
        data[row * usable.length + j] = value;
      });
    });
    return { data, shape: [X.rowCount, usable.length] };
  }
  const targets = [...train.y, ...test.y];
  const y = Float64Array.from(
    task === "classification" ? new LabelEncoder().fitTransform(targets) : targets.map(Number),
  );
  return {
    task,
    train: { X: flatten(train.X), y: y.slice(0, train.y.length) },
    test: { X: flatten(test.X), y: y.slice(train.y.length) },
  };
}
