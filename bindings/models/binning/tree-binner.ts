import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { aBoolean, oneOf } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { isArrowTable } from "../../data/arrow.js";
import type { Cell, ColumnType } from "../../data/column.js";
import type { Label } from "../../data/labels.js";
import { type List, toList } from "../../data/list.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { learnSchema, Schema } from "../../data/schema.js";
import { SOURCE, type Source } from "../../data/source.js";
import type { TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import type { Problem } from "../../engine/problem.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import { asOneTask } from "../base/fit-jobs.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../base/fit-options.js";
import { Learner, OWN_FIT_RULES } from "../base/learner.js";
import { withState } from "../base/model.js";
import { type Binning, binsOf, learnBinning } from "./binning.js";
import { withCategoriesOf } from "./columns.js";
import { informationValue } from "./evidence.js";
import { MISSING_LABEL } from "./labels.js";
import { BINNING_RULES, type BinningOptions, plainOptions, type Trend } from "./options.js";
import { readOutcome } from "./outcome.js";
import { type Bin, describeBins, describeProfile, edgesOf, type ProfilePoint, toEvidence } from "./report.js";
import { loadBinning, saveBinning } from "./saved.js";

export interface TreeBinnerOptions extends BinningOptions {
  /** Reads numbers as codes, to be grouped like text. Default `false`. */
  categorical?: boolean;
}

/** One variable: a list of its values, or a table of one column, which also gives its name. */
export type VariableInput = List<Cell> | TableInput;

/** What stands for a bin: its position, its label or its weight of evidence. */
export type BinOutput = "index" | "label" | "woe";

export const OUTPUT = [oneOf("index", "label", "woe"), "index"] as const;

export interface BinnerState {
  readonly schema: Schema;
  readonly binning: Binning;
}

const RULES: OptionRules<TreeBinnerOptions> = { ...BINNING_RULES, categorical: [aBoolean, false] };

/**
 * Cuts one variable into the ranges, or groups of categories, that best tell the target apart. Missing and
 * special values get bins of their own.
 *
 * @example new TreeBinner({ nBins: 2 }).fit([1, 2, 8, 9], [0, 0, 1, 1]).cuts; // Float64Array [5]
 */
export class TreeBinner extends Learner<TreeBinnerOptions, BinnerState, GroupedFitOptions, VariableInput> {
  /** @internal */
  static readonly kind = "TreeBinner";

  constructor(options?: TreeBinnerOptions) {
    super(RULES, plainOptions(TreeBinner.kind, options));
  }

  /** @internal */
  protected override tableOf(x: VariableInput): unknown {
    return asTable(x);
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<GroupedFitOptions> {
    return GROUPED_FIT_RULES;
  }

  /** @internal */
  protected train(problem: Problem, run: Run): Work<BinnerState> {
    return asOneTask(this, problem, run, {
      learn: () => this.#learn(problem),
      load: (saved) => this.loadState(saved),
    });
  }

  #learn(problem: Problem): BinnerState {
    const { source } = problem;
    const outcome = readOutcome(problem, this.options);
    if (source.columnCount > 1) {
      throw new CoppiceError(
        "SHAPE_MISMATCH",
        `TreeBinner bins one variable, but x has ${counted(source.columnCount, "column")}. Select one, or use TreeDiscretizer.`,
      );
    }
    const learned = learnSchema(source, this.options.categorical ? [0] : [], outcome.weights);
    const { schema, features } = withCategoriesOf([this.options], learned, source);
    return {
      schema,
      binning: learnBinning(schema.fields[0], { ...outcome, x: features.column(0) }, this.options),
    };
  }

  /**
   * Each value's position in `bins`, or with `output` its bin's label or weight of evidence. Values outside
   * the fitted range go to the first or last bin. If `fit` saw no missing value, one gives -1, `"(missing)"` or 0.
   */
  transform(x: VariableInput, options?: { output?: "index" }): Int32Array;
  transform(x: VariableInput, options: { output: "label" }): string[];
  transform(x: VariableInput, options: { output: "woe" }): Float64Array;
  transform(x: VariableInput, options?: { output?: BinOutput }): Int32Array | string[] | Float64Array;
  transform(x: VariableInput, options?: { output?: BinOutput }): Int32Array | string[] | Float64Array {
    const { output } = resolveOptions<{ output?: BinOutput }>(
      "TreeBinner.transform",
      { output: OUTPUT },
      options,
    );
    const { schema, binning } = this.state;
    const bins = binsOf(binning, schema.read(asTable(x)).column(0));
    if (output === "index") return bins;
    if (output === "woe") return toEvidence(binning, bins);
    return Array.from(bins, (bin) => binning.labels[bin] ?? MISSING_LABEL);
  }

  /** The cut points, ascending. A value equal to a cut belongs to the bin below it. Empty for text. */
  get cuts(): Float64Array {
    return this.state.binning.cuts.slice();
  }

  /** The least value, the cuts and the greatest value. Empty for text. */
  get edges(): Float64Array {
    return edgesOf(this.state.binning);
  }

  /** The bins in order, then those of special values, and last the one for missing values if `fit` saw any. */
  get bins(): Bin[] {
    return describeBins(this.state.binning);
  }

  /** The target over thin slices of the bins, each of at least five rows, for drawing beside the cuts. */
  get profile(): ProfilePoint[] {
    return describeProfile(this.state.binning);
  }

  /** How well the bins separate two classes. `null` for any other target. */
  get informationValue(): number | null {
    const { binning } = this.state;
    return binning.classes.length === 2 ? informationValue(binning, binning.woes) : null;
  }

  /** The trend that `monotonic` imposed or found. `null` where the means follow none, and for text. */
  get trend(): Trend | null {
    return this.state.binning.trend;
  }

  /** The variable's name, or `null` if it came without one. */
  get featureName(): string | null {
    const { hasNames, names } = this.state.schema;
    return hasNames ? names[0] : null;
  }

  /** What the variable holds. The cuts of a date are milliseconds since 1970. */
  get featureType(): ColumnType {
    return this.state.binning.field.type;
  }

  /** How `y` was read. */
  get task(): Task {
    return this.classes.length > 0 ? "classification" : "regression";
  }

  /** The labels seen in `fit`, sorted. Empty for regression. */
  get classes(): readonly Label[] {
    return this.state.binning.classes;
  }

  /** The class whose share is each bin's `mean`. `null` for regression. */
  get posLabel(): Label | null {
    return this.classes[this.state.binning.positive] ?? null;
  }

  protected saveState({ schema, binning }: BinnerState): object {
    return { schema: schema.save(), binning: saveBinning(binning) };
  }

  protected loadState(saved: SavedState): BinnerState {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    saved.require(schema.fields.length === 1, "a binner has several columns");
    return { schema, binning: loadBinning(saved.part("binning"), schema.fields[0]) };
  }
}

/** A fitted binner of its own for what another model has learned of one of its columns. */
export function binnerOf(
  binning: Binning,
  { hasNames }: Schema,
  options: Resolved<BinningOptions>,
): TreeBinner {
  const binner = new TreeBinner({ ...options, categorical: binning.field.type === "text" });
  return withState(binner, { schema: new Schema({ hasNames, fields: [binning.field] }), binning });
}

/** A list of cells as a table of one unnamed column. Any other form of table passes through. */
function asTable(x: unknown): unknown {
  const isTable =
    typeof x === "object" &&
    x !== null &&
    (SOURCE in x || x instanceof Map || isArrowTable(x) || !(Symbol.iterator in x));
  if (isTable) return x;
  const cells = toList(x, "x", "INVALID_INPUT");
  if (typeof cells[0] === "object" && cells[0] !== null && !(cells[0] instanceof Date)) return cells;
  const source: Source = { names: null, rowCount: cells.length, columnCount: 1, cells: () => cells };
  return { [SOURCE]: source };
}
