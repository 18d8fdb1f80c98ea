import { CoppiceError, inInput } from "../../base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import { Run } from "../../base/progress.js";
import {
  aFiniteNumber,
  arrayOf,
  aString,
  numberFrom,
  orNull,
  rule,
  shape,
  wholeNumber,
} from "../../base/rules.js";
import { conform } from "../../data/conform.js";
import { toSource } from "../../data/forms.js";
import type { Target } from "../../data/labels.js";
import type { ColumnKey } from "../../data/names.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { learnSchema, Schema } from "../../data/schema.js";
import { SOURCE } from "../../data/source.js";
import { copyOf, type Table, type TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import { readProblem } from "../../engine/problem.js";
import { checkSharedLabels } from "../../metrics/labels.js";
import type { Predictor, ScoringName } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { OWN_FIT_RULES } from "../../models/base/learner.js";
import type { Classifier } from "../../models/base/mixins.js";
import { fittedCopy } from "../../models/base/model.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import { foldsOf } from "../../models/folds/cv.js";
import type { LinearRegression } from "../../models/linear/linear-regression.js";
import type { LogisticRegression } from "../../models/linear/logistic-regression.js";
import type { Coefficient } from "../../models/linear/terms.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { runHere } from "../../runtime/inline-executor.js";
import type { Work } from "../../runtime/job.js";
import {
  type AnyEstimator,
  aFittedEstimator,
  checkAfterSampler,
  declaredTask,
  optionsOf,
} from "../validation/parts.js";
import { Workflow, type WorkflowState } from "../validation/workflow.js";
import type { CurvePoint } from "./curve.js";
import {
  type FeatureSelectorOptions,
  SELECTOR_FIT_RULES,
  type SelectorFitOptions,
  selectorRules,
} from "./options.js";
import { predictorOf } from "./prior.js";
import { orderOf } from "./ranking.js";
import { ColumnSearch, type Selection, scoringFor } from "./search.js";
import type { ChosenShare, FeatureStability } from "./stability.js";

export interface RankedFeature {
  readonly feature: string;
  readonly importance: number;
}

interface SelectorState<E extends AnyEstimator> extends Selection<E>, WorkflowState<E> {
  /** The selected columns alone, in order. */
  readonly kept: Schema;
}

const SAVED_FIELDS = [
  "importances",
  "order",
  "foldOrders",
  "curve",
  "baselineScore",
  "chanceScore",
  "stability",
  "estimator",
  "classFactors",
] as const;

const aCurvePoint = shape<CurvePoint>({
  nFeatures: wholeNumber(1),
  feature: aString,
  trainScore: aFiniteNumber,
  validationScore: aFiniteNumber,
  standardError: numberFrom(0),
});

const SHARE_RULES = { feature: aString, share: numberFrom(0, 1) };
const aStability = shape<FeatureStability>({
  ...SHARE_RULES,
  standIns: arrayOf(shape<ChosenShare>(SHARE_RULES)),
});

/**
 * Selects the few columns that a model needs. A forest shortlists the columns, and a simple model adds the most helpful
 * one at each step. The selector keeps the fewest columns whose score is close to the best. The search is repeated in
 * each fold, so the held-out rows never influence it.
 *
 * @example new FeatureSelector().fit(XTrain, yTrain).selected;
 */
export class FeatureSelector<E extends AnyEstimator = LogisticRegression | LinearRegression> extends Workflow<
  E,
  FeatureSelectorOptions<E>,
  SelectorState<E>,
  SelectorFitOptions
> {
  readonly #task: Task | null;

  /** @internal */
  static readonly kind = "FeatureSelector";

  constructor(options?: FeatureSelectorOptions<E>) {
    super(selectorRules<E>(), options);
    const { sampler, estimator } = this.options;
    this.#task = agreedTask(this.options);
    if (sampler && estimator) checkAfterSampler("FeatureSelector", sampler, estimator);
  }

  /** Every column, most important first, as ranked on all rows. */
  get ranking(): RankedFeature[] {
    const { schema, importances } = this.state;
    return orderOf(importances).map((j) => ({ feature: schema.names[j], importance: importances[j] }));
  }

  /** Every column, in the order in which the search adds it. `selected` is the first few. */
  get order(): string[] {
    const { schema, order } = this.state;
    return Array.from(order, (j) => schema.names[j]);
  }

  /** For each column in `order`, the share of folds that would have selected it. Empty without folds. */
  get stability(): FeatureStability[] {
    return structuredClone(this.state.stability) as FeatureStability[];
  }

  /** The estimator's scores as columns are added. */
  get curve(): CurvePoint[] {
    return this.state.curve.map((point) => ({ ...point }));
  }

  /** The ranker's own score on all columns, on the rows that gave the curve's `validationScore`. */
  get baselineScore(): number {
    return this.state.baselineScore;
  }

  /** What the scores measure: the name of a metric, or `"custom"` for a function. */
  get scoringName(): ScoringName | "custom" {
    const scoring = scoringFor(this.options.scoring, this.task);
    if (typeof scoring === "function") return "custom";
    return typeof scoring === "string" ? scoring : scoring.metric;
  }

  /** The columns kept, in the order in which they were added. */
  get selected(): readonly string[] {
    return this.state.kept.names;
  }

  /** The final model, fitted on all rows and the selected columns. Refitting it does not change the selector. */
  get estimator(): E {
    return fittedCopy(this.state.estimator);
  }

  /** A linear final model's coefficients and, for classes, odds ratios, per unit of the original columns. */
  get coefficients(): Coefficient[] {
    const { estimator } = this.state;
    if ("coefficients" in estimator) return estimator.coefficients as Coefficient[];
    throw new CoppiceError(
      "UNSUPPORTED",
      `This selector's estimator is a ${"kind" in estimator ? estimator.kind : "model of your own"}, which has no coefficients.`,
    );
  }

  /** The kept columns of `X`. Where columns have names, `X` needs no others. */
  transform(X: TableInput): Table {
    return copyOf(this.prepare(X));
  }

  /**
   * A copy that keeps another count of columns, with no new search. Its final model is fitted on `X` and `y`.
   *
   * @example selector.withCount(3, XTrain, yTrain).coefficients;
   */
  withCount(
    nFeatures: Required<FeatureSelectorOptions>["nFeatures"],
    X: TableInput,
    y: Target,
    options?: GroupedFitOptions,
  ): this {
    const { state, task } = this;
    const copy = this.clone({ nFeatures });
    const resolved = resolveOptions("FeatureSelector.withCount", GROUPED_FIT_RULES, options);
    return readProblem(X, y, resolved, (given) => {
      const rows = EncodedProblem.from(given, () => task);
      const problem = rows.withTable(conform(state.schema, rows.X));
      const search = new ColumnSearch(
        { options: copy.options, problem, validation: null, folds: [] },
        new Run(true),
      );
      const selection = runHere(search.choose(state)) as Selection<E>;
      return copy.adopt({
        ...selectorState(state.schema, selection),
        classes: state.classes && problem.target.classes,
      });
    });
  }

  protected declaredTask(): Task | null {
    return this.#task;
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<SelectorFitOptions> {
    return SELECTOR_FIT_RULES;
  }

  /** @internal */
  protected *fitParts(given: EncodedProblem, run: Run): Work<SelectorState<E>> {
    const { validation } = given;
    const { options } = this;
    if (validation && (given.groups || given.time)) {
      throw new CoppiceError(
        "INVALID_OPTION",
        "FeatureSelector: groups and time shape the folds, which validation replaces. Pass one.",
      );
    }
    // The estimator gets only some columns, so its option `categorical` is applied here, to all of them.
    const inner = (optionsOf(options.estimator ?? {}).categorical ?? []) as readonly ColumnKey[];
    const { schema } = learnSchema(given.source, [...options.categorical, ...inner]);
    const problem = given.withTable(conform(schema, given.X), { validation: null });
    const held = validation && readValidation(validation, schema, given);
    const folds = held ? [] : foldsOf(problem, options.cv, options.randomState);
    const search = new ColumnSearch({ options, problem, validation: held, folds }, run);
    return selectorState(schema, (yield* search.select()) as Selection<E>);
  }

  protected override predictor(): Predictor {
    return predictorOf(this.state);
  }

  protected override prepare(X: TableInput): Table {
    const { schema, kept } = this.state;
    // An iterator can be read only once.
    const input = { [SOURCE]: toSource(X) };
    return schema.hasNames && input[SOURCE].names
      ? conform(kept, input)
      : conform(schema, input).select(kept.names);
  }

  protected saveState(state: SelectorState<E>): object {
    return {
      schema: state.schema.save(),
      ...Object.fromEntries(SAVED_FIELDS.map((name) => [name, state[name]])),
    };
  }

  protected loadState(saved: SavedState): SelectorState<E> {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const estimator = saved.get("estimator", aFittedEstimator<E & Estimator>());
    const classCount =
      estimator.task === "classification" ? (estimator as unknown as Classifier).classes.length : 0;
    const importances = saved.get("importances", finiteNumbers(schema.names.length));
    const anOrder = rule<Int32Array>(
      "each column's position once",
      (value) =>
        value instanceof Int32Array &&
        value.length === importances.length &&
        value
          .slice()
          .sort()
          .every((j, at) => j === at),
    );
    const state = selectorState(schema, {
      estimator,
      selectedCount: estimator.featureNamesIn.length,
      importances,
      order: saved.get("order", orNull(anOrder)) ?? Int32Array.from(orderOf(importances)),
      foldOrders: saved.get("foldOrders", arrayOf(anOrder)),
      chanceScore: saved.get("chanceScore", orNull(aFiniteNumber)),
      stability: saved.get("stability", arrayOf(aStability)),
      curve: saved.get("curve", arrayOf(aCurvePoint)),
      baselineScore: saved.get("baselineScore", aFiniteNumber),
      classFactors: saved.get("classFactors", orNull(finiteNumbers(classCount))),
    });
    const { kept, curve, classFactors } = state;
    saved.require(
      estimator.featureNamesIn.every((name, j) => name === kept.names[j]) &&
        estimator.task === (this.#task ?? estimator.task),
      "its estimator does not match its order",
    );
    saved.require(
      curve.length > 0 &&
        curve.every(
          ({ nFeatures }, step) =>
            nFeatures <= schema.names.length && nFeatures > (curve[step - 1]?.nFeatures ?? 0),
        ),
      "its curve does not match its columns",
    );
    saved.require(
      classFactors === null ||
        (classCount > 0 && classFactors.every((factor) => factor > 1e-100 && factor < 1e100)),
      "its class factors are out of range",
    );
    return state;
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring {
    return { by: "the folds", remedy: "Give the sampler to the selector, as its option sampler." };
  }
}

function readValidation(
  { X, y }: { X: TableInput; y: Target },
  schema: Schema,
  training: EncodedProblem,
): EncodedProblem {
  return inInput("validation", () => {
    const held = readProblem(conform(schema, X), y, {}, (rows) =>
      EncodedProblem.from(rows, () => training.task),
    );
    if (held.task === "classification") checkSharedLabels(held.target.classes, training.target.classes);
    return held;
  });
}

function selectorState<E extends AnyEstimator>(schema: Schema, selection: Selection<E>): SelectorState<E> {
  const columns = Array.from(selection.order.subarray(0, selection.selectedCount));
  return {
    ...selection,
    schema,
    kept: new Schema({ hasNames: true, fields: columns.map((j) => schema.fields[j]) }, schema.names),
  };
}

function agreedTask({ task, estimator, ranker, sampler }: Resolved<FeatureSelectorOptions>): Task | null {
  const claims = Object.entries<Task | null>({
    task,
    estimator: estimator && declaredTask(estimator),
    ranker: ranker && declaredTask(ranker),
    sampler: sampler && "classification",
  }).filter(([, claim]) => claim !== null);
  const conflict = claims.find(([, claim]) => claim !== claims[0][1]);
  if (!conflict) return claims[0]?.[1] ?? null;
  throw new CoppiceError(
    "INVALID_OPTION",
    `FeatureSelector: its ${claims[0][0]} is for ${claims[0][1]}, but its ${conflict[0]} is for ${conflict[1]}. Make them agree.`,
  );
}
