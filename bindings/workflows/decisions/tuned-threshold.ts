import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { numberWhere, orNull, shape } from "../../base/rules.js";
import { counted, show } from "../../base/text.js";
import { findClass, type Label } from "../../data/labels.js";
import { Probabilities } from "../../data/matrix.js";
import type { Table } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { positiveClass } from "../../metrics/labels.js";
import { POS_LABEL } from "../../metrics/options.js";
import { type ClassScoring, type Predictor, type Scoring, scoringOption } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import type { Classifier } from "../../models/base/mixins.js";
import { CV, foldsOf } from "../../models/folds/cv.js";
import type { SavedState } from "../../persistence/snapshot.js";
import { labelsAt, loadThreshold, type TunedThreshold } from "../../predictor/decisions/threshold.js";
import type { Work } from "../../runtime/job.js";
import { predictOutOfFold } from "../validation/out-of-fold.js";
import type { AnyEstimator } from "../validation/parts.js";
import type { PredictedLabel, WorkflowState } from "../validation/workflow.js";
import { type Costs, chooseThreshold } from "./threshold-search.js";
import { anEstimatorFor, testedClasses, Wrapper, type WrapperOptions } from "./wrapper.js";

export interface TunedThresholdOptions<E extends AnyEstimator = Estimator> extends WrapperOptions<E> {
  /** The metric to maximise, which must compare labels. By default balanced accuracy, unless there are `costs`. */
  scoring?: Scoring | null;
  /** The cost of each kind of error, to minimise the mean cost. Pass either this or `scoring`. */
  costs?: Costs | null;
  /** The positive class. By default `1` or `true`, or the second class if the metric treats both alike. */
  posLabel?: Label | null;
}

interface TunedThresholdState<E extends AnyEstimator> extends WorkflowState<E>, TunedThreshold {}

const LABEL_METRICS = /^(accuracy|balanced_accuracy|precision|recall|f1)(_|$)/;
const ONE_CLASS_METRICS: readonly unknown[] = ["precision", "recall", "f1"];

/**
 * Chooses the probability threshold of a two-class model, to maximise a metric or to minimise the cost of errors. It
 * changes `predict`, and not `predictProba`.
 *
 * @example new TunedThresholdClassifierCV({ estimator, costs: { falsePositive: 1, falseNegative: 10 } }).fit(X, y);
 */
export class TunedThresholdClassifierCV<E extends AnyEstimator = Estimator> extends Wrapper<
  E,
  TunedThresholdOptions<E>,
  TunedThresholdState<E>
> {
  /** @internal */
  static readonly kind = "TunedThresholdClassifierCV";

  constructor(options: TunedThresholdOptions<E>) {
    const aCost = numberWhere("a positive number", (value) => value > 0 && value <= 1e100);
    super(
      {
        estimator: [anEstimatorFor<E>("classification"), undefined],
        scoring: scoringOption(),
        costs: [orNull(shape<Costs>({ falsePositive: aCost, falseNegative: aCost })), null],
        posLabel: POS_LABEL,
        cv: CV,
      },
      options,
    );
    const fault = faultIn(this.options);
    if (fault) throw new CoppiceError("INVALID_OPTION", `${this.kind}: ${fault}`);
  }

  /** `predict` gives `posLabel` to the rows whose probability of it is at least this. */
  get bestThreshold(): number {
    return this.state.threshold;
  }

  /** The class whose probability is compared with `bestThreshold`. */
  get posLabel(): PredictedLabel<E> {
    return this.classes[this.state.positive];
  }

  /**
   * The mean score of the folds, each at the threshold that the other folds chose, so the tuning does not inflate it.
   * With `costs`, it is the negative mean cost per row.
   */
  get bestScore(): number {
    if (this.state.score !== null) return this.state.score;
    throw new CoppiceError(
      "UNSUPPORTED",
      "The threshold was chosen on the only fold, so no rows are left to score it on. Use more folds, or new rows.",
    );
  }

  protected declaredTask(): "classification" {
    return "classification";
  }

  protected override predictor(): Predictor {
    const { classes } = this;
    const { threshold, positive } = this.state;
    const predictProba = (X: Table): Probabilities => this.estimatorProbabilities(X);
    return {
      task: "classification",
      predict: (X) => labelsAt(threshold, predictProba(X).column(positive), classes, positive),
      predictProba,
    };
  }

  /** @internal */
  protected *fitParts(problem: EncodedProblem, run: Run): Work<TunedThresholdState<E>> {
    const { estimator: model, cv, costs, scoring } = this.options;
    const { classes } = problem.target;
    if (classes.length !== 2) {
      throw new CoppiceError(
        "INVALID_TARGET",
        `${this.kind} needs two classes, but y has ${counted(classes.length, "class", "classes")}.`,
      );
    }
    const positive = this.#positiveAmong(classes);
    const folds = foldsOf(problem, cv);
    run.expect(folds.length + 1);
    const { rows, values, starts } = yield* predictOutOfFold(
      { model, problem, folds, method: "predict_proba" },
      run,
    );
    const choice = yield* chooseThreshold({
      ...testedClasses(this.kind, problem, rows),
      scores: new Probabilities(values, classes).column(positive),
      positive,
      starts,
      costs,
      scoring: ONE_CLASS_METRICS.includes(scoring)
        ? ({ metric: scoring, posLabel: classes[positive] } as ClassScoring)
        : (scoring ?? "balanced_accuracy"),
      problem: typeof scoring === "function" ? problem.take(rows) : null,
    });
    return { ...(yield* this.fitEstimator(problem, run)), ...choice, positive };
  }

  protected saveState({ estimator, threshold, score, positive }: TunedThresholdState<E>): object {
    return { estimator, threshold, score, positive };
  }

  protected loadState(saved: SavedState): TunedThresholdState<E> {
    const fitted = this.loadEstimator(saved);
    return { ...fitted, ...loadThreshold(saved, (fitted.estimator as Classifier).classes.length) };
  }

  #positiveAmong(classes: readonly Label[]): number {
    const { scoring, costs, posLabel } = this.options;
    const named = posLabel ?? classScoringOf(scoring)?.posLabel;
    if (named !== undefined) return findClass(classes, named);
    return costs || ONE_CLASS_METRICS.includes(scoring) ? positiveClass(this.kind, classes, null) : 1;
  }
}

function classScoringOf(scoring: Scoring | null): ClassScoring | null {
  return typeof scoring === "object" && scoring !== null && "posLabel" in scoring ? scoring : null;
}

function faultIn({ scoring, costs, posLabel }: Required<TunedThresholdOptions<AnyEstimator>>): string | null {
  if (scoring !== null && costs !== null)
    return "scoring and costs each choose the threshold. Pass only one.";
  const ofClass = classScoringOf(scoring);
  if (ofClass && posLabel !== null && ofClass.posLabel !== posLabel)
    return `posLabel is ${show(posLabel)}, but that of scoring is ${show(ofClass.posLabel)}. Pass only one.`;
  const metric = typeof scoring === "object" ? scoring?.metric : scoring;
  return typeof metric === "string" && !LABEL_METRICS.test(metric)
    ? `scoring must compare labels, as "f1" and "balanced_accuracy" do, but no threshold changes ${show(metric)}.`
    : null;
}
