import { sum } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { check, type OptionRules } from "../../base/options.js";
import { aBoolean, anyOf, aShare, oneOf, rule, wholeNumber } from "../../base/rules.js";
import { show } from "../../base/text.js";
import { classTotals, type EncodedLabels, type Label } from "../../data/labels.js";
import { isList } from "../../data/list.js";
import { Matrix } from "../../data/matrix.js";
import { aClassList } from "../../data/saved-rules.js";
import type { TableInput } from "../../data/table.js";
import { aClassWeight, applyClassWeights, type ClassWeight, classWeightsOf } from "../../data/weights.js";
import { type Problem, targetOf } from "../../engine/problem.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { allKernels, withExtras } from "../../runtime/extras.js";
import type { ClassifierState } from "../base/estimator.js";
import { classifierOf } from "../base/mixins.js";
import { Equation } from "./equation.js";
import { LinearModel, type LinearState } from "./linear-model.js";
import { solveLogistic } from "./newton.js";
import { Objective } from "./objective.js";
import { LINEAR_RULES, type LinearOptions } from "./options.js";
import { Scaling } from "./scaling.js";
import { deferErrors } from "./standard-errors.js";
import { Statistics } from "./statistics.js";
import type { Coefficient } from "./terms.js";
import { centerOutputs } from "./vectors.js";

export interface LogisticRegressionOptions extends LinearOptions {
  /**
   * The inverse of the penalty's strength: smaller values shrink the coefficients more, and `Infinity` not at all.
   * Default 1.
   */
  C?: number;
  /** `"l2"`, the default, penalises the squared coefficients, but never the intercept. */
  penalty?: "l2" | null;
  /**
   * Penalises each number's coefficient as if its column had been standardised, so that units do not matter.
   * `coef` is still per unit of the original column. Default `false`.
   */
  standardize?: boolean;
  /** `"balanced"`, or weights by label. Default `null`: every class has weight 1. */
  classWeight?: ClassWeight;
  /** The most Newton steps to take before giving up with an error. Default 100. */
  maxIter?: number;
  /** Starts each `fit` from the last one's coefficients, matched by name. The optimum is the same. Default `false`. */
  warmStart?: boolean;
}

interface LogisticState extends ClassifierState, LinearState {
  /** The class shares that the intercepts suit. */
  readonly prior: Float64Array;
  readonly iterations: number;
}

const RULES: OptionRules<LogisticRegressionOptions> = {
  C: [rule("a positive number", (value) => typeof value === "number" && value > 0), 1],
  penalty: [oneOf("l2", null), "l2"],
  standardize: [aBoolean, false],
  classWeight: [aClassWeight, null],
  maxIter: [wholeNumber(1), 100],
  warmStart: [aBoolean, false],
  ...LINEAR_RULES,
};

/**
 * A linear model of the log odds, for two classes or more. It reaches the optimum whatever the columns' units, and
 * throws `"NO_OPTIMUM"` where there is none. A text column gets a coefficient per category.
 *
 * @example new LogisticRegression().fit([[1], [2], [3], [4]], [0, 0, 1, 1]).coef.row(0); // Float64Array [0.958…]
 */
export class LogisticRegression<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  LinearModel<LogisticRegressionOptions, LogisticState>,
)<L> {
  /** @internal */
  static readonly kind = "LogisticRegression";

  constructor(options?: LogisticRegressionOptions) {
    super(RULES, options);
  }

  /** A row per class and a column for each of `coefNames`. Two classes have one row, for the second class. */
  get coef(): Matrix {
    const { equation } = this.state;
    return new Matrix(equation.coef(), [equation.outputCount, equation.terms.count]);
  }

  /**
   * Each coefficient with its name, standard error, 95% interval, p-value, class and odds ratio. `console.table` prints
   * it well.
   */
  get coefficients(): Required<Coefficient>[] {
    const { equation, classes } = this.state;
    const scored = classes.slice(-equation.outputCount);
    return equation.describe().map((entry, at) => ({
      ...entry,
      class: scored[Math.floor(at / equation.terms.count)],
      oddsRatio: Math.exp(entry.coef),
    }));
  }

  /** One for each row of `coef`. */
  get intercept(): Float64Array {
    const intercepts = this.state.equation.intercepts();
    return this.options.fitIntercept ? intercepts : intercepts.fill(0);
  }

  /** How many Newton steps the fit took. */
  get nIter(): number {
    return this.state.iterations;
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return this.state.equation.apply(X, this.options.missing, this.state.classes.length);
  }

  /** @internal */
  protected learn(problem: Problem): LogisticState {
    const { source, weights: sampleWeight } = problem;
    const labels = targetOf(problem, "classification") as EncodedLabels;
    const { C, penalty, standardize, classWeight, maxIter, fitIntercept } = this.options;
    const { classes, targets, weights, prior, isReweighted } = weighClasses(
      labels,
      sampleWeight,
      classWeight,
    );
    const scaling = new Scaling(source, weights, this.options, {
      strength: penalty ? 1 / C : 0,
      standardize,
    });
    return withExtras((space, kernels) => {
      const objective = new Objective(space, kernels, scaling, targets, classes.length);
      const cold = new Float64Array(objective.size);
      const scores = fitIntercept ? priorScores(prior) : [];
      for (let k = 0; k < scores.length; k++) cold[k * scaling.slotCount] = scores[k];
      const earlier = this.#warmEquation(classes);
      const optimum = solveLogistic(objective, cold, earlier && scaling.toParameters(earlier), maxIter);
      const errors =
        isReweighted || kernels.separatesSomeClass(objective.design)
          ? null
          : deferErrors(problem, {
              ...optimum,
              scaling,
              targets,
              classCount: classes.length,
              targetScale: 1,
            });
      const statistics = new Statistics(scaling.deviations, objective.termShares, errors);
      const equation = scaling.toEquation(optimum.parameters, statistics);
      return { schema: equation.schema, classes, equation, prior, iterations: optimum.iterations };
    });
  }

  /** Each row's raw score for each row of `coef`. With two classes, that is the log odds of the second class. */
  decisionFunction(X: TableInput): Matrix {
    const { equation } = this.state;
    const scores = equation.apply(X, this.options.missing);
    return new Matrix(scores, [scores.length / equation.outputCount, equation.outputCount]);
  }

  /**
   * A copy whose intercept suits other class shares than those it was fitted on, as is needed after oversampling or
   * class weights.
   *
   * @param share The true share of the later of two classes, or each class's share or count in the order of `classes`.
   * @example model.withPrior(212 / 569);
   */
  withPrior(share: number | ArrayLike<number>): this {
    const { classes, equation, prior } = this.state;
    const aShareList = rule<ArrayLike<number>>(
      `${classes.length} positive numbers, one per class`,
      (value) =>
        isList(value) &&
        value.length === classes.length &&
        Array.from(value).every((each) => typeof each === "number" && each > 0 && each <= 1e100),
    );
    check("withPrior", "share", classes.length === 2 ? anyOf(aShare, aShareList) : aShareList, share);
    const wanted = toShares(Float64Array.from(typeof share === "number" ? [1 - share, share] : share));
    const before = priorScores(prior);
    const shifts = priorScores(wanted).map((after, k) => after - before[k]);
    return this.clone({ fitIntercept: true }).adopt({
      ...this.state,
      equation: equation.shifted(shifts),
      prior: wanted,
    });
  }

  protected saveState({ classes, equation, prior, iterations }: LogisticState): object {
    return { ...equation.save(), classes, prior, iterations };
  }

  protected loadState(saved: SavedState): LogisticState {
    const classes = Object.freeze(saved.get("classes", aClassList));
    const prior = saved.get("prior", finiteNumbers(classes.length));
    saved.require(
      classes.length > 1 && prior.every((share) => share > 0),
      "it needs two classes with positive shares",
    );
    const equation = Equation.load(saved, classes.length === 2 ? 1 : classes.length);
    return {
      schema: equation.schema,
      classes,
      equation,
      prior,
      iterations: saved.get("iterations", wholeNumber(0)),
    };
  }

  #warmEquation(classes: readonly Label[]): Equation | null {
    const isUsable = this.options.warmStart && this.isFitted && this.classes.length === classes.length;
    return isUsable ? this.state.equation : null;
  }
}

interface WeightedClasses<L extends Label> {
  readonly classes: readonly L[];
  readonly targets: Float64Array;
  readonly weights: Float64Array | null;
  readonly prior: Float64Array;
  /** Whether class weights make some rows count for more or less than they are. */
  readonly isReweighted: boolean;
}

/** A class of weight 0 is absent: no finite intercept would give it probability 0. */
function weighClasses<L extends Label>(
  encoded: EncodedLabels<L>,
  sampleWeight: Float64Array | null,
  classWeight: ClassWeight,
): WeightedClasses<L> {
  const { classes: all, indices } = encoded;
  const classWeights = classWeightsOf(classWeight, encoded, sampleWeight);
  const weights = applyClassWeights(classWeights, indices, sampleWeight);
  const shares = classTotals(indices, all.length, weights);
  const classes = Object.freeze(all.filter((_, k) => shares[k] > 0));
  if (classes.length < 2) {
    throw new CoppiceError(
      "INVALID_TARGET",
      `LogisticRegression needs rows of at least two classes, but y has only ${show(classes[0])}.`,
    );
  }
  let next = 0;
  const positions = shares.map((share) => (share > 0 ? next++ : 0));
  const targets = new Float64Array(indices).map((index) => positions[index]);
  const isReweighted = shares.some((share, k) => share > 0 && (classWeights?.[k] ?? 1) !== 1);
  return { classes, targets, weights, prior: toShares(shares.filter((share) => share > 0)), isReweighted };
}

function toShares(totals: Float64Array): Float64Array {
  const total = sum(totals);
  return totals.map((each) => Math.max(each / total, Number.MIN_VALUE));
}

/** The scores, one per output, that give these class shares. */
function priorScores(prior: Float64Array): Float64Array {
  const logOdds = prior.map((share) => allKernels().logRatio(share, prior[0]));
  return prior.length === 2 ? logOdds.slice(1) : centerOutputs(logOdds, 1);
}
