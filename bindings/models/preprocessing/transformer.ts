import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { show } from "../../base/text.js";
import type { Column } from "../../data/column.js";
import { conform } from "../../data/conform.js";
import { ColumnFeatures, type Features, findInfinite } from "../../data/features.js";
import type { Target } from "../../data/labels.js";
import { learnSchema, type Schema } from "../../data/schema.js";
import { SOURCE } from "../../data/source.js";
import { columnsOf, Table, type TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import type { Work } from "../../runtime/job.js";
import { TableModel, type TableState } from "../base/estimator.js";
import { asOneTask } from "../base/fit-jobs.js";
import type { Fitted } from "../base/label-types.js";
import type { FitAsyncOptions, FitOptions } from "../base/learner.js";
import { SELF_SCORING } from "../base/self-scoring.js";

/** Learns something of each column, without a target, and rewrites the column by it. */
export abstract class ColumnTransformer<Options extends object, State extends TableState> extends TableModel<
  Options,
  State
> {
  protected abstract learn(schema: Schema, columns: readonly Column[], weights: Float64Array | null): State;

  /** The fitted columns of `X`, rewritten. */
  abstract transform(X: TableInput): Table;

  /** Learns from `X`. `y` is ignored, and accepted so that a `Pipeline` can treat all its steps alike. */
  override fit<Y extends Target>(X: TableInput, _y?: Y | null, options?: FitOptions): Fitted<this, Y> {
    return super.fit(X, [] as Target, options) as Fitted<this, Y>;
  }

  /** `fit` on a worker. It copies `X` before it returns. */
  override fitAsync<Y extends Target>(
    X: TableInput,
    _y?: Y | null,
    options?: FitAsyncOptions,
  ): Promise<Fitted<this, Y>> {
    return super.fitAsync(X, [] as Target, options) as Promise<Fitted<this, Y>>;
  }

  /** @internal */
  protected train(problem: Problem, run: Run): Work<State> {
    return asOneTask(this, problem, run, {
      learn: () => this.#learn(problem),
      load: (saved) => this.loadState(saved),
      readsTarget: false,
    });
  }

  #learn({ source, weights }: Problem): State {
    const table = Table.from({ [SOURCE]: source });
    const { schema } = learnSchema(table[SOURCE], [], weights);
    return this.learn(schema, columnsOf(conform(schema, table)), weights);
  }

  fitTransform(X: TableInput, y?: Target | null, options?: FitOptions): Table {
    const table = Table.from(X);
    return this.fit(table, y, options).transform(table);
  }

  /** A table of what `rewrite` makes of each fitted column of `X`. It gets a copy, whose values it may change. */
  protected mapColumns(
    X: TableInput,
    rewrite: (column: Column, j: number) => Column | Column[],
    schema = this.state.schema,
  ): Table {
    const table = conform(schema, X);
    const features = featuresOf(columnsOf(table));
    const columns = columnsOf(table).flatMap((column, j) =>
      rewrite({ ...column, values: features.column(j) }, j),
    );
    for (const { name, values } of columns) {
      const row = findInfinite(values);
      if (row < 0) continue;
      throw new CoppiceError(
        "INVALID_CELL",
        `Column ${show(name)} is so large at row ${row} that ${this.kind} overflows. Check that cell.`,
      );
    }
    return new Table(columns, table.rowCount, schema.hasNames);
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}

/** Columns as they are, with all their own categories. */
export function featuresOf(columns: readonly Column[]): Features {
  return new ColumnFeatures(
    columns.map(({ name }) => name),
    columns[0].values.length,
    columns.map(({ values }) => values),
  );
}
