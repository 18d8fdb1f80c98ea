import { allRows } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { rule } from "../base/rules.js";
import type { Cell } from "../data/column.js";
import { checkFinite } from "../data/features.js";
import { encodeLabels, partsOfClasses, readClasses, type Target } from "../data/labels.js";
import { readNumbers } from "../data/numbers.js";
import { trainingSource } from "../data/schema.js";
import { columnsOf, Table, type TableInput } from "../data/table.js";
import { readWeights } from "../data/weights.js";
import { type Predictor, type Scoring, scoreModel } from "../metrics/scoring.js";
import { FIT_RULES, type FitOptions, type Task } from "../model/estimator.js";
import type { Sampler } from "../sampling/sampler.js";
import { type Fold, type Folds, foldsFor } from "./folds.js";
import { readTarget, takeRows } from "./rows.js";

export interface GroupedFitOptions extends FitOptions {
  /** One label per row, such as a patient's id. Rows with the same label are never on both sides of a fold. */
  groups?: Target | null;
}

export const GROUPED_FIT_RULES: OptionRules<GroupedFitOptions> = {
  ...FIT_RULES,
  groups: [
    rule<Target | null>("an array with one label per row", (value) => typeof value === "object"),
    null,
  ],
};

/** Rows with their targets, weights and groups. It shares nothing that the caller could change. */
export class Sample {
  private constructor(
    readonly task: Task,
    readonly X: Table,
    readonly y: ArrayLike<Cell>,
    readonly weights: Float64Array | null,
    readonly groups: Int32Array | null,
  ) {}

  /** Checks the cells and the target here, where an error can still name the caller's row. */
  static read(
    taskOf: (y: ArrayLike<Cell>) => Task,
    X: TableInput,
    y: Target,
    { sampleWeight, groups }: GroupedFitOptions = {},
  ): Sample {
    const table = Table.from(X);
    const { rowCount } = trainingSource(table);
    for (const { name, values } of columnsOf(table)) checkFinite(name, values);
    const targets = takeRows(readTarget(y, rowCount), allRows(rowCount));
    const task = taskOf(targets);
    (task === "classification" ? readClasses : readNumbers)(targets, rowCount);
    const groupIndices = groups
      ? encodeLabels(readTarget(groups, rowCount, "groups"), "groups").indices
      : null;
    return new Sample(task, table, targets, readWeights(sampleWeight, rowCount), groupIndices);
  }

  take(rows: Int32Array): Sample {
    const { task, X, y, weights, groups } = this;
    const targets = takeRows(y, rows);
    if (task === "classification") partsOfClasses.add(targets);
    return new Sample(
      task,
      X.take(rows),
      targets,
      weights && takeRows(weights, rows),
      groups && takeRows(groups, rows),
    );
  }

  /** The same rows with other columns. */
  withX(X: Table): Sample {
    return new Sample(this.task, X, this.y, this.weights, this.groups);
  }

  resample(sampler: Sampler): Sample {
    if (this.weights !== null) {
      throw new CoppiceError(
        "UNSUPPORTED",
        `sampleWeight cannot be used with ${sampler.kind}, whose new rows have no weight. ` +
          "Drop the sampler and set the model's classWeight.",
      );
    }
    const { X, y } = sampler.fitResample(this.X, this.y);
    return new Sample(this.task, X, y, null, null);
  }

  /** Rows of weight 0 are in no fold. */
  folds(cv: number | Folds, randomState = 0): Fold[] {
    const { task, X, y, weights, groups } = this;
    if (!weights?.includes(0)) return foldsFor(cv, task, randomState, groups !== null).split(X, y, groups);
    const rows = allRows(weights.length).filter((row) => weights[row] > 0);
    return this.take(rows)
      .folds(cv, randomState)
      .map(({ train, test }) => ({ train: takeRows(rows, train), test: takeRows(rows, test) }));
  }

  score<Model extends Predictor>(scoring: Scoring<Model> | null, model: Model): number {
    return scoreModel(scoring, model, this.X, this.y, this.weights);
  }
}
