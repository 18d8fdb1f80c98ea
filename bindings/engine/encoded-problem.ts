import { allRows } from "../base/arrays.js";
import { inInput } from "../base/errors.js";
import type { Cell, Column } from "../data/column.js";
import { checkFinite } from "../data/features.js";
import { takeRows } from "../data/list.js";
import type { ColumnKey } from "../data/names.js";
import { type Relations, readRelations, takeRelations } from "../data/relations.js";
import { readTarget } from "../data/rows.js";
import { isResampled, SOURCE, type Source } from "../data/source.js";
import { columnsOf, hasNames, Table } from "../data/table.js";
import { cellsOfTarget, type TaggedTarget, takeTarget } from "../data/target.js";
import type { Task } from "../data/task.js";
import { readWeights } from "../data/weights.js";
import { EncodedTable } from "./encoded-table.js";
import { type EncodedColumns, type Problem, targetOf, type Validation } from "./problem.js";

export interface ProblemParts extends Relations {
  /** Positions in the table; `null` for all its rows. The other lists have an entry for each of these. */
  readonly rows: Int32Array | null;
  readonly target: TaggedTarget;
  readonly weights: Float64Array | null;
  readonly positions: Int32Array | null;
  readonly validation: (Validation & { readonly X: Table }) | null;
}

/** Some rows of an encoded table. A fold is one of these. It shares nothing that the caller could change. */
export class EncodedProblem implements Problem {
  #X: Table | undefined;
  /** Set where `X` can share the columns of another problem's. */
  #parent: (() => Table) | undefined;
  #y: ArrayLike<Cell> | undefined;
  /** By the `categorical` option, which candidates seldom vary. */
  readonly #encodings = new Map<string, EncodedColumns>();

  constructor(
    readonly table: EncodedTable,
    readonly parts: ProblemParts,
  ) {}

  /** Copies and checks `problem`, unless it is one of these already. */
  static from(problem: Problem, taskOf: (y: ArrayLike<Cell>) => Task): EncodedProblem {
    if (problem instanceof EncodedProblem && problem.task === taskOf(problem.y)) return problem;
    const { source, weights, validation } = problem;
    const y = readTarget(problem.y, source.rowCount);
    const task = taskOf(y);
    const table = Table.from({ [SOURCE]: source });
    for (const { name, values } of columnsOf(table)) checkFinite(name, values);
    return new EncodedProblem(new EncodedTable(table), {
      rows: null,
      target: targetOf({ source, y, weights, validation, task: problem.task }, task),
      weights,
      ...readRelations(problem, source.rowCount),
      positions: problem.positions ?? null,
      validation: validation && copyOf(validation),
    });
  }

  get task(): Task {
    return this.parts.target.kind === "regression" ? "regression" : "classification";
  }

  get target(): TaggedTarget {
    return this.parts.target;
  }

  get weights(): Float64Array | null {
    return this.parts.weights;
  }

  get groups(): Int32Array | null {
    return this.parts.groups;
  }

  get time(): Float64Array | null {
    return this.parts.time;
  }

  get positions(): Int32Array | null {
    return this.parts.positions;
  }

  get validation(): ProblemParts["validation"] {
    return this.parts.validation;
  }

  get rowCount(): number {
    return this.parts.rows?.length ?? this.table.table.rowCount;
  }

  /** These rows as a table of their own. Trees do not need one, so it is made on first use. */
  get X(): Table {
    const { rows } = this.parts;
    this.#X ??= this.#parent?.();
    this.#X ??= rows ? this.table.table.take(rows) : this.table.table;
    return this.#X;
  }

  get source(): Source {
    return this.X[SOURCE];
  }

  get y(): ArrayLike<Cell> {
    this.#y ??= cellsOfTarget(this.target);
    return this.#y;
  }

  encode(categorical: readonly ColumnKey[]): EncodedColumns {
    const key = JSON.stringify(categorical);
    const encoded =
      this.#encodings.get(key) ?? this.table.encode(this.parts.rows ?? allRows(this.rowCount), categorical);
    this.#encodings.set(key, encoded);
    return encoded;
  }

  /** The rows at these positions among its own. */
  take(positions: ArrayLike<number>): EncodedProblem {
    const { rows, target, weights } = this.parts;
    return new EncodedProblem(this.table, {
      rows: rows ? takeRows(rows, positions) : Int32Array.from(positions),
      target: takeTarget(target, positions),
      weights: weights && takeRows(weights, positions),
      ...takeRelations(this.parts, positions),
      positions: null,
      validation: null,
    });
  }

  select(columns: readonly ColumnKey[]): EncodedProblem {
    const { validation } = this;
    const parts = {
      ...this.parts,
      validation: validation && { ...validation, X: validation.X.select(columns) },
    };
    const problem = new EncodedProblem(this.table.select(columns), parts);
    problem.#parent = () => this.X.select(columns);
    problem.#y = this.y;
    return problem;
  }

  with(changes: Partial<ProblemParts>): EncodedProblem {
    return new EncodedProblem(this.table, { ...this.parts, ...changes });
  }

  /** The same problem on another table, which has a row for each of its own. */
  withTable(X: Table, changes: Partial<ProblemParts> = {}): EncodedProblem {
    const table = isResampled(this.table.table[SOURCE]) ? asResampled(X) : X;
    return new EncodedProblem(new EncodedTable(table), { ...this.parts, rows: null, ...changes });
  }
}

function asResampled(X: Table): Table {
  const columns = columnsOf(X).map((column): Column => ({ ...column, isResampled: true }));
  return new Table(columns, X.rowCount, hasNames(X));
}

function copyOf({ X, y, sampleWeight }: Validation): ProblemParts["validation"] {
  return inInput("validation", () => {
    const table = Table.from(X);
    return {
      X: table,
      y: takeRows(readTarget(y, table.rowCount), allRows(table.rowCount)),
      sampleWeight: readWeights(sampleWeight, table.rowCount),
    };
  });
}
