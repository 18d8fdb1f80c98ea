// What random forests and extra trees share.

import { CoppiceError } from "../../base/errors.js";
import type { OptionRules, Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { aBoolean, anyOf, oneOf, wholeNumber } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import type { Features } from "../../data/features.js";
import type { Label } from "../../data/labels.js";
import { LIMITS } from "../../data/limits.js";
import { Matrix } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";
import { aClassWeight, type ClassWeight } from "../../data/weights.js";
import type { DatasetInput } from "../../engine/dataset.js";
import { requireFull } from "../../engine/ensemble.js";
import { type ForestState, loadForest } from "../../predictor/forests.js";
import { findLeaves } from "../../predictor/predict.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import type { Work } from "../../runtime/job.js";
import { ENSEMBLE_SIZE, type EnsembleSize } from "../base/ensemble-size.js";
import { classifierOf, regressorOf } from "../base/mixins.js";
import { SELF_SCORING, type SelfScoring } from "../base/self-scoring.js";
import { type DecisionTree, DecisionTreeClassifier, DecisionTreeRegressor } from "../trees/decision-tree.js";
import { growTrees, withDataset } from "../trees/grow.js";
import {
  type Amount,
  anAmount,
  CLASS_CRITERION,
  type ClassCriterion,
  countOf,
  type GrowthOptions,
  growthRules,
  growthSeed,
  REGRESSION_CRITERION,
  type RegressionCriterion,
  type Splitter,
  toSettings,
} from "../trees/options.js";
import type { TrainingSet } from "../trees/training.js";
import { TreeModel } from "../trees/tree-model.js";
import { outOfBagScore } from "./out-of-bag.js";
import type { Bagging } from "./out-of-bag-job.js";

export interface ForestOptions extends GrowthOptions {
  criterion?: ClassCriterion | RegressionCriterion;
  /** The number of trees. Default 100. */
  nEstimators?: number;
  /** Whether each tree gets rows drawn with replacement. Default `true`, and `false` for extra trees. */
  bootstrap?: boolean;
  /** How many rows each tree draws. Default `"all"`: as many as there are. */
  maxSamples?: Amount;
  /** Whether to score the forest on the rows that each tree left out. Default `false`. */
  oobScore?: boolean;
  /** The number of the first tree, for a forest that is fitted in parts; see `mergeForests`. Default 0. */
  firstTree?: number;
}

export interface ForestClassifierOptions extends ForestOptions {
  /** The impurity that splits lower. Default `"gini"`. */
  criterion?: ClassCriterion;
  /** `"balanced_subsample"` balances each tree's own sample. Default `null`: every class weighs 1. */
  classWeight?: ClassWeight | "balanced_subsample";
  /**
   * Whether each tree skips some rows of the classes with lower weight, so that weights take effect. Default `true`.
   */
  undersample?: boolean;
}

export interface ForestRegressorOptions extends ForestOptions {
  /** The error that splits minimise. Default `"squared_error"`. */
  criterion?: RegressionCriterion;
}

function forestRules(
  maxFeatures: "sqrt" | "all",
  splitter: Splitter,
): OptionRules<Omit<ForestOptions, "criterion">> {
  return {
    nEstimators: [wholeNumber(1, LIMITS.trees), 100],
    ...growthRules(maxFeatures, 8),
    bootstrap: [aBoolean, splitter === "best"],
    maxSamples: [anAmount, "all"],
    oobScore: [aBoolean, false],
    firstTree: [wholeNumber(0, 2 ** 30), 0],
  };
}

export abstract class Forest<
  Options extends ForestOptions = ForestOptions,
  Tree extends DecisionTree = DecisionTree,
> extends TreeModel<Options, ForestState> {
  readonly #splitter: Splitter;

  constructor(splitter: Splitter, rules: OptionRules<Options>, options: Options | undefined) {
    super(rules, options);
    this.#splitter = splitter;
    const { bootstrap, oobScore, maxSamples } = this.options;
    const dependent = oobScore ? "oobScore" : maxSamples !== "all" && maxSamples !== null && "maxSamples";
    if (dependent && !bootstrap)
      throw new CoppiceError("INVALID_OPTION", `${this.kind}: ${dependent} needs bootstrap: true.`);
  }

  protected abstract createTree(options: object): Tree;

  /** The trees, each a fitted model of its own. */
  get estimators(): readonly Tree[] {
    const { nEstimators, bootstrap, maxSamples, oobScore, firstTree, ...shared } = this.options;
    return this.treeEstimators(() => this.createTree({ ...shared, splitter: this.#splitter }));
  }

  /** Accuracy or R² over the training rows, each predicted by only the trees that left it out. */
  get oobScore(): number {
    const { oobScore } = this.state;
    if (oobScore !== null) return oobScore;
    throw new CoppiceError(
      "NOT_FITTED",
      `This ${this.kind} has no oobScore. Fit it with the option oobScore: true.`,
    );
  }

  /** The node at which each row ends in each tree: a row per input row and a column per tree. */
  apply(X: TableInput): Matrix {
    const { ensemble, schema } = this.state;
    const features = schema.read(X);
    return new Matrix(findLeaves(requireFull(ensemble, "apply"), features), [
      features.rowCount,
      ensemble.members.length,
    ]);
  }

  /** @internal */
  protected grow(training: TrainingSet, run: Run): Work<ForestState> {
    const options = this.options as Resolved<ForestOptions> & Pick<ForestClassifierOptions, "classWeight">;
    const { schema, classes } = training;
    const bagging = baggingOf(options, training);
    const balancesClasses = options.bootstrap && options.classWeight === "balanced_subsample";
    const settings = toSettings(
      { ...options, splitter: this.#splitter },
      training,
      bagging.draws,
      balancesClasses,
    );
    function* use(dataset: DatasetInput, cells?: Features): Work<ForestState> {
      const { ensemble, fingerprint } = yield* growTrees(
        dataset,
        settings,
        run,
        options.nEstimators,
        options.firstTree,
      );
      const oobScore = options.oobScore
        ? yield* outOfBagScore(ensemble, training, cells ?? training.features(), bagging)
        : null;
      return { schema, classes, ensemble, fingerprint, oobScore };
    }
    return withDataset(training, run, use, { keepsCells: options.oobScore });
  }

  /** @internal A prefix would not have its own out-of-bag score. */
  get [ENSEMBLE_SIZE](): EnsembleSize<this> | undefined {
    const resized = (nEstimators: number): this => this.clone({ nEstimators } as Partial<Options>);
    const prefix = (size: number): this => {
      const { ensemble } = this.state;
      return resized(size).adopt({
        ...this.state,
        ensemble: { ...ensemble, members: ensemble.members.slice(0, size), divisor: size },
      });
    };
    const { oobScore, nEstimators } = this.options as Resolved<ForestOptions>;
    return oobScore ? undefined : { size: nEstimators, isParallel: true, resized, prefix };
  }

  protected override saveState(state: ForestState): object {
    return { ...super.saveState(state), fingerprint: state.fingerprint, oobScore: state.oobScore };
  }

  protected loadState(saved: SavedModelState): ForestState {
    return loadForest(saved, this.task, this.options.nEstimators as number);
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring | null {
    return this.options.oobScore ? { by: "the oobScore", remedy: "Use crossValScore instead." } : null;
  }
}

/** How a forest with these options draws its samples from `training`. */
export function baggingOf(
  options: Resolved<ForestOptions>,
  { usableRowCount, dataset }: TrainingSet,
): Bagging {
  const draws = options.bootstrap ? countOf(options.maxSamples, usableRowCount, Math.round) : 0;
  if (draws > dataset.targets.length) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `maxSamples is ${draws}, but X has ${counted(dataset.targets.length, "row")}. Use at most that, or "all".`,
    );
  }
  return { seed: growthSeed(options.randomState), draws, firstTree: options.firstTree };
}

export abstract class ForestClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  Forest<ForestClassifierOptions, DecisionTreeClassifier>,
)<L> {
  constructor(splitter: Splitter, options: ForestClassifierOptions | undefined) {
    const classWeight = [anyOf(oneOf("balanced_subsample"), aClassWeight), null] as const;
    super(
      splitter,
      {
        criterion: CLASS_CRITERION,
        ...forestRules("sqrt", splitter),
        classWeight,
        undersample: [aBoolean, true],
      },
      options,
    );
  }

  /** The trees, each a fitted model of its own. */
  override get estimators(): readonly DecisionTreeClassifier<L>[] {
    return super.estimators as readonly DecisionTreeClassifier<L>[];
  }

  protected createTree({
    classWeight,
    undersample,
    ...options
  }: ForestClassifierOptions): DecisionTreeClassifier {
    return new DecisionTreeClassifier({
      ...options,
      classWeight: classWeight === "balanced_subsample" ? "balanced" : classWeight,
    });
  }
}

export abstract class ForestRegressor extends /* @__PURE__ */ regressorOf(
  Forest<ForestRegressorOptions, DecisionTreeRegressor>,
) {
  constructor(splitter: Splitter, options: ForestRegressorOptions | undefined) {
    super(splitter, { criterion: REGRESSION_CRITERION, ...forestRules("all", splitter) }, options);
  }

  protected createTree(options: object): DecisionTreeRegressor {
    return new DecisionTreeRegressor(options);
  }
}
