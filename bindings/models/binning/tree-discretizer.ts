import type { OptionRules } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { arrayOf, orNull } from "../../base/rules.js";
import { type Column, numberColumn } from "../../data/column.js";
import { conform } from "../../data/conform.js";
import { textColumn } from "../../data/convert.js";
import { aColumnKey, type ColumnKey } from "../../data/names.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { CATEGORICAL, Schema } from "../../data/schema.js";
import { columnsOf, Table, type TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import { TableModel, type TableState } from "../base/estimator.js";
import { asOneTask } from "../base/fit-jobs.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../base/fit-options.js";
import { OWN_FIT_RULES } from "../base/learner.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import { type Binning, binsOf, learnBinning, NO_BIN } from "./binning.js";
import { columnSettings, learnColumns, type TableBinning } from "./columns.js";
import { MISSING_LABEL } from "./labels.js";
import { BINNING_RULES, type BinningOptions, BY_COLUMN, type ByColumn, plainOptions } from "./options.js";
import { readOutcome } from "./outcome.js";
import { requireTwoClasses, toEvidence } from "./report.js";
import { loadBinnings, saveBinning } from "./saved.js";
import { type BinOutput, binnerOf, OUTPUT, type TreeBinner } from "./tree-binner.js";

export interface TreeDiscretizerOptions extends BinningOptions {
  /** What replaces a value: its bin's position, label or weight of evidence. Default `"index"`. */
  output?: BinOutput;
  /** The columns to bin; the others pass through. Default `null`, every column. */
  columns?: readonly ColumnKey[] | null;
  /** Columns of numeric codes, to be grouped like text. Default none. */
  categorical?: readonly ColumnKey[];
  /** Options for single columns, by name, as in `{ age: { cuts: [25, 40] } }`. Default none. */
  byColumn?: ByColumn;
}

interface DiscretizerState extends TableState {
  /** By column; `null` for one that passes through. */
  readonly binnings: readonly (Binning | null)[];
}

const RULES: OptionRules<TreeDiscretizerOptions> = {
  ...BINNING_RULES,
  output: OUTPUT,
  columns: [orNull(arrayOf(aColumnKey)), null],
  categorical: CATEGORICAL,
  byColumn: BY_COLUMN,
};

/**
 * Bins many columns, each by itself, as `TreeBinner` does. The bins are learned from `y`, so to score a
 * model on them, put both in a `Pipeline`.
 *
 * @example new TreeDiscretizer({ output: "woe" }).fit(XTrain, yTrain).transform(XTest);
 */
export class TreeDiscretizer extends TableModel<TreeDiscretizerOptions, DiscretizerState, GroupedFitOptions> {
  /** @internal */
  static readonly kind = "TreeDiscretizer";

  constructor(options?: TreeDiscretizerOptions) {
    super(RULES, plainOptions(TreeDiscretizer.kind, options));
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<GroupedFitOptions> {
    return GROUPED_FIT_RULES;
  }

  /** @internal */
  protected train(problem: Problem, run: Run): Work<DiscretizerState> {
    return asOneTask(this, problem, run, {
      learn: () => this.#learn(problem),
      load: (saved) => this.loadState(saved),
    });
  }

  #learn(problem: Problem): DiscretizerState {
    const outcome = readOutcome(problem, this.options);
    if (this.options.output === "woe") requireTwoClasses(outcome);
    const { schema, features, settings } = learnColumns(problem.source, outcome.weights, this.options);
    const binnings = settings.map(
      (own, j) => own && learnBinning(schema.fields[j], { ...outcome, x: features.column(j) }, own),
    );
    return { schema, binnings };
  }

  /**
   * The fitted columns under their own names, with each value replaced as `output` says. A missing value in a column
   * that had none in `fit` stays missing, or becomes `"(missing)"` or a weight of evidence of 0.
   */
  transform(X: TableInput): Table {
    const { schema, binnings } = this.state;
    const table = conform(schema, X);
    const features = schema.read(table);
    const columns = columnsOf(table).map((column, j) => {
      const binning = binnings[j];
      if (!binning) return { ...column, values: column.values.slice() };
      return binnedColumn(binning, binsOf(binning, features.column(j)), this.options.output);
    });
    return new Table(columns, table.rowCount, schema.hasNames);
  }

  /** A binner for each binned column, by name. They are copies, so refitting one does not change this model. */
  get binners(): Record<string, TreeBinner> {
    return binnersOf(this.state, this.options);
  }

  protected saveState({ schema, binnings }: DiscretizerState): object {
    return { schema: schema.save(), binnings: binnings.map((binning) => binning && saveBinning(binning)) };
  }

  protected loadState(saved: SavedState): DiscretizerState {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const binnings = loadBinnings(saved, schema.fields);
    saved.require(
      this.options.output !== "woe" || binnings.every((binning) => !binning || binning.classes.length === 2),
      "it gives weights of evidence without two classes",
    );
    return { schema, binnings };
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}

/** A fitted binner for each binned column, by name. */
export function binnersOf(
  { schema, binnings }: DiscretizerState,
  options: TableBinning,
): Record<string, TreeBinner> {
  return Object.fromEntries(
    binnings
      .filter((binning) => binning !== null)
      .map((binning) => [
        binning.field.name,
        binnerOf(binning, schema, columnSettings(binning.field, options)),
      ]),
  );
}

function binnedColumn(binning: Binning, bins: Int32Array, output: BinOutput): Column {
  const { name } = binning.field;
  if (output === "woe") return numberColumn(name, toEvidence(binning, bins));
  const indices = new Float64Array(bins);
  if (output === "index")
    return numberColumn(
      name,
      indices.map((bin) => (bin === NO_BIN ? Number.NaN : bin)),
    );
  const labels = [...new Set([...binning.labels, MISSING_LABEL])];
  return textColumn(
    name,
    indices.map((bin) => (bin === NO_BIN ? labels.length - 1 : bin)),
    labels,
  );
}
