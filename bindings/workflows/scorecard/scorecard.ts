import { check, type OptionRules, resolveOptions } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { aBoolean, arrayOf, numberFrom, orNull, rule, wholeNumber } from "../../base/rules.js";
import { numberColumn, takeValues } from "../../data/column.js";
import { conform } from "../../data/conform.js";
import type { Label } from "../../data/labels.js";
import type { ColumnKey } from "../../data/names.js";
import { aClassList, aSavedSchema } from "../../data/saved-rules.js";
import { CATEGORICAL, Schema } from "../../data/schema.js";
import { copyOf, Table, type TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import { BaseEstimator } from "../../models/base/estimator.js";
import { asOneTask, callOnWorker } from "../../models/base/fit-jobs.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { OWN_FIT_RULES } from "../../models/base/learner.js";
import { classifierOf } from "../../models/base/mixins.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import { type Binning, binsOf, missingBin, NO_BIN } from "../../models/binning/binning.js";
import type { TableBinning } from "../../models/binning/columns.js";
import {
  BINNING_RULES,
  BY_COLUMN,
  type ByColumn,
  CUT_RULES,
  type CutOptions,
  plainOptions,
} from "../../models/binning/options.js";
import { loadBinnings, saveBinning } from "../../models/binning/saved.js";
import type { TreeBinner } from "../../models/binning/tree-binner.js";
import { binnersOf } from "../../models/binning/tree-discretizer.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import { type Card, scaleOf, scoreRows, toPoints, toProbabilities, toWholePoints } from "./card.js";
import { learnEvidenceModel } from "./learn.js";
import {
  describeFeatures,
  describePoints,
  findReasons,
  type Reason,
  type ReasonOptions,
  type ScorecardBin,
  type ScorecardFeature,
} from "./report.js";

export interface ScorecardOptions extends CutOptions {
  /** The most bins per column, not counting those of special and missing values. Or `"auto"`. Default 8. */
  nBins?: number | "auto";
  /** The class that a high score stands for. Default `null`, the second of `classes`. */
  posLabel?: Label | null;
  /** The score of a row whose odds are `baseOdds`. Default 600. */
  baseScore?: number;
  /** The odds of `posLabel` against the other class at `baseScore`. Default 50, for 50 to 1. */
  baseOdds?: number;
  /** The points that double the odds. Default 20. */
  pointsToDouble?: number;
  /** Rounds the points of each bin. The probabilities then follow from the rounded points. Default `false`. */
  wholePoints?: boolean;
  /** The inverse of the strength of the logistic model's penalty. Default 1. */
  C?: number;
  /** Drops a column with a negative coefficient, whose points would contradict its bins' risk. Default `true`. */
  positive?: boolean;
  /**
   * The number of folds. The logistic regression is fitted on out-of-fold weights of evidence, so that bins that fit
   * noise earn no points. `null` uses the final bins instead. Default 5.
   */
  cv?: number | null;
  /** Columns of numeric codes, to be grouped like text. Default none. */
  categorical?: readonly ColumnKey[];
  /** Binning options for single columns, by name, as in `{ age: { cuts: [25, 40] } }`. Default none. */
  byColumn?: ByColumn;
}

/** No sum of points within this overflows. */
const MAX_POINTS = 1e100;

const RULES: OptionRules<ScorecardOptions> = {
  ...CUT_RULES,
  nBins: [CUT_RULES.nBins[0], 8],
  baseScore: [numberFrom(-1e6, 1e6), 600],
  baseOdds: [numberFrom(1e-9, 1e9), 50],
  pointsToDouble: [numberFrom(1e-3, 1e6), 20],
  wholePoints: [aBoolean, false],
  C: [rule("a positive number", (value) => typeof value === "number" && value > 0), 1],
  positive: [aBoolean, true],
  cv: [orNull(BINNING_RULES.cv[0]), BINNING_RULES.cv[1]],
  categorical: CATEGORICAL,
  byColumn: BY_COLUMN,
};

/**
 * A model of two classes that can be worked out on paper. Each column is cut into bins, each bin is worth some points,
 * and a row's score is their sum. The points come from a logistic model on the bins' weights of evidence.
 *
 * @example new Scorecard({ baseScore: 600, baseOdds: 50, pointsToDouble: 20 }).fit(X, y).points;
 */
export class Scorecard<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  BaseEstimator<ScorecardOptions, Card, GroupedFitOptions>,
)<L> {
  /** @internal */
  static readonly kind = "Scorecard";

  constructor(options?: ScorecardOptions) {
    super(RULES, plainOptions(Scorecard.kind, options));
  }

  /** The table: every bin of every column, with its points. */
  get points(): ScorecardBin[] {
    return describePoints(this.state);
  }

  /** Each column's information value, coefficient and range of points. */
  get features(): ScorecardFeature[] {
    return describeFeatures(this.state);
  }

  /** A binner for each column, by name. They are copies, so refitting one does not change this model. */
  get binners(): Record<string, TreeBinner> {
    return binnersOf(this.state, this.#binning);
  }

  /** The class that a high score stands for. */
  get posLabel(): L {
    return this.classes[this.#positive];
  }

  /** The score at even odds. A score is `offset` plus `factor` times the log odds of `posLabel`. */
  get offset(): number {
    return scaleOf(this.options).offset;
  }

  /** The points for one unit of log odds. */
  get factor(): number {
    return scaleOf(this.options).factor;
  }

  /** Each row's score: the sum of its bins' points. */
  predictPoints(X: TableInput): Float64Array {
    return scoreRows(this.state, this.state.schema.read(X));
  }

  /** The fitted columns under their own names, with each value replaced by its bin's points. */
  pointsByColumn(X: TableInput): Table {
    const { schema, binnings, points } = this.state;
    const features = schema.read(X);
    const columns = binnings.map((binning, j) =>
      numberColumn(schema.names[j], takeValues(points[j], binsOf(binning, features.column(j)))),
    );
    return new Table(columns, features.rowCount, schema.hasNames);
  }

  /** For each row, the columns in which it lost the most points compared with the best bin, largest loss first. */
  reasons(X: TableInput, options?: ReasonOptions): Reason[][] {
    const { top } = resolveOptions<ReasonOptions>("Scorecard.reasons", { top: [wholeNumber(1), 4] }, options);
    return findReasons(this.state, this.state.schema.read(X), top);
  }

  /** The probability of `posLabel` at a score. */
  probabilityAt(score: number): number {
    const scores = Float64Array.of(
      check("Scorecard.probabilityAt", "score", numberFrom(-MAX_POINTS, MAX_POINTS), score),
    );
    return toProbabilities(scores, scaleOf(this.options), this.#positive)[this.#positive];
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<GroupedFitOptions> {
    return GROUPED_FIT_RULES;
  }

  /** @internal */
  protected train(problem: Problem, run: Run): Work<Card> {
    return asOneTask(this, problem, run, {
      learn: () => this.#learn(problem),
      load: (saved) => this.loadState(saved),
    });
  }

  #learn(problem: Problem): Card {
    const model = learnEvidenceModel(problem, this.#binning, this.options);
    const { schema, binnings, coefs } = model;
    const exact = toPoints(model, scaleOf(this.options));
    const points = this.options.wholePoints ? toWholePoints(binnings, exact) : exact;
    return { schema, classes: binnings[0].classes, binnings, coefs, points };
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return toProbabilities(this.predictPoints(X), scaleOf(this.options), this.#positive);
  }

  /** @internal */
  protected outputWork(X: TableInput): Work<Float64Array> {
    return callOnWorker(this, "outputs", copyOf(conform(this.state.schema, X)));
  }

  protected saveState({ schema, classes, binnings, coefs, points }: Card): object {
    return { schema: schema.save(), classes, binnings: binnings.map(saveBinning), coefs, points };
  }

  protected loadState(saved: SavedState): Card {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const classes = Object.freeze(saved.get("classes", aClassList));
    const binnings = loadBinnings(saved, schema.fields) as Binning[];
    const suits = (binning: Binning | null): boolean =>
      binning?.classes.length === 2 &&
      binning.classes.every((label, k) => label === classes[k]) &&
      binning.positive === binnings[0].positive &&
      missingBin(binning) !== NO_BIN;
    saved.require(classes.length === 2 && binnings.every(suits), "its bins are not those of a scorecard");
    const points = saved.get("points", arrayOf(finiteNumbers()));
    saved.require(
      points.length === binnings.length &&
        points.every(
          (own, j) =>
            own.length === binnings[j].counts.length && own.every((each) => Math.abs(each) < MAX_POINTS),
        ),
      "its points do not match its bins",
    );
    return { schema, classes, binnings, coefs: saved.get("coefs", finiteNumbers(binnings.length)), points };
  }

  get #positive(): number {
    return this.state.binnings[0].positive;
  }

  get #binning(): TableBinning {
    return { ...this.options, task: "classification", cv: this.options.cv ?? (RULES.cv[1] as number) };
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring | null {
    return this.options.cv === null
      ? null
      : { by: "the folds", remedy: "Drop the sampler, or set cv: null." };
  }
}
