import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, RANDOM_STATE } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { instanceOf, orNull, wholeNumber } from "../../base/rules.js";
import { rounded } from "../../base/text.js";
import type { Label } from "../../data/labels.js";
import { LIMITS } from "../../data/limits.js";
import type { ColumnKey } from "../../data/names.js";
import { CATEGORICAL } from "../../data/schema.js";
import { ADABOOST_JOB, type WeakLearner } from "../../engine/boost-jobs.js";
import type { TreeNodes } from "../../engine/nodes.js";
import { checkNodeCount, nodeCountOf, saveTrees } from "../../engine/saved.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import { type AdaBoostState, loadAdaBoost, withVotes } from "../../predictor/votes.js";
import { allKernels } from "../../runtime/extras.js";
import { runBatch, type Work } from "../../runtime/job.js";
import { ENSEMBLE_SIZE, type EnsembleSize } from "../base/ensemble-size.js";
import { classifierOf } from "../base/mixins.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import { DecisionTreeClassifier } from "../trees/decision-tree.js";
import { withDataset } from "../trees/grow.js";
import { toSettings } from "../trees/options.js";
import { enableScanning } from "../trees/scan.js";
import { type DataOptions, requireTwoClasses, type TrainingSet } from "../trees/training.js";
import { TreeModel } from "../trees/tree-model.js";
import { aLearningRate } from "./boosting-options.js";

enableScanning();

export interface AdaBoostOptions {
  /** The tree whose options each round uses. Default `null`: a tree of depth 1. */
  estimator?: DecisionTreeClassifier | null;
  /** The most trees. A perfect tree, or one no better than chance, ends the fit early. Default 50. */
  nEstimators?: number;
  /** Scales each tree's weight. Default 1. */
  learningRate?: number;
  /** Columns of numeric codes to treat as categories. Text columns always are. Default none. */
  categorical?: readonly ColumnKey[];
  /** The seed. Default 0. */
  randomState?: number;
}

const RULES: OptionRules<AdaBoostOptions> = {
  estimator: [orNull(instanceOf(DecisionTreeClassifier, "a DecisionTreeClassifier")), null],
  nEstimators: [wholeNumber(1, LIMITS.trees), 50],
  learningRate: [aLearningRate, 1],
  categorical: CATEGORICAL,
  randomState: RANDOM_STATE,
};

/**
 * AdaBoost (SAMME): small trees that vote on a class. Each tree gives more weight to the rows that earlier trees got
 * wrong. `L` is the type of the labels.
 */
export class AdaBoostClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  TreeModel<AdaBoostOptions, AdaBoostState>,
)<L> {
  /** @internal */
  static readonly kind = "AdaBoostClassifier";

  constructor(options?: AdaBoostOptions) {
    super(RULES, options);
  }

  /** The trees, each a fitted model of its own. */
  get estimators(): readonly DecisionTreeClassifier<L>[] {
    return this.treeEstimators(() => this.#template, this.state.trees);
  }

  /** Each tree's weight in the vote. */
  get estimatorWeights(): Float64Array {
    return this.state.weights.slice();
  }

  /** Each tree's error rate, under the row weights of its round. */
  get estimatorErrors(): Float64Array {
    return this.state.errors.slice();
  }

  protected override get dataOptions(): DataOptions {
    return this.#template.options;
  }

  /** @internal */
  get [ENSEMBLE_SIZE](): EnsembleSize<this> {
    const resized = (nEstimators: number): this => this.clone({ nEstimators });
    const prefix = (size: number): this => {
      const { trees, weights, errors } = this.state;
      return resized(size).adopt(
        withVotes({
          ...this.state,
          trees: trees.slice(0, size),
          weights: weights.slice(0, size),
          errors: errors.slice(0, size),
        }),
      );
    };
    return { size: this.options.nEstimators, isParallel: false, resized, prefix };
  }

  /** @internal */
  protected *grow(training: TrainingSet, run: Run): Work<AdaBoostState> {
    const { schema, classes } = training;
    const { nEstimators, learningRate } = this.options;

    requireTwoClasses(this.kind, classes);
    const settings = toSettings(this.#template.options, training);
    const trees: TreeNodes[] = [];
    const weights: number[] = [];
    const errors: number[] = [];
    let nodeCount = 0;
    function take(result: WeakLearner | null): boolean {
      run.advance();
      const { nodes, error } = result as WeakLearner;
      const weight = allKernels().estimatorWeight(error, classes.length, learningRate);
      if (weight === 0 && trees.length === 0) throw noBetterThanChance(error);
      if (weight === 0) return false;
      trees.push(nodes);
      weights.push(weight);
      errors.push(error);
      nodeCount += nodeCountOf(nodes);
      checkNodeCount(nodeCount);
      return error > 0;
    }
    run.expect(nEstimators);
    yield* withDataset(training, run, (dataset) =>
      runBatch({
        job: ADABOOST_JOB,
        input: { dataset, settings, learningRate },
        count: nEstimators,
        task: (round) => round,
        take,
      }),
    );
    return withVotes({
      schema,
      classes,
      trees,
      weights: Float64Array.from(weights),
      errors: Float64Array.from(errors),
    });
  }

  protected override saveState({ schema, classes, trees, weights, errors }: AdaBoostState): object {
    return { schema: schema.save(), classes, trees: saveTrees(trees), weights, errors };
  }

  protected loadState(saved: SavedModelState): AdaBoostState {
    return loadAdaBoost(saved);
  }

  get #template(): DecisionTreeClassifier<L> {
    const { estimator, categorical, randomState } = this.options;
    const own = estimator?.options ?? { maxDepth: 1, categorical: [] };
    return new DecisionTreeClassifier({
      ...own,
      categorical: [...categorical, ...own.categorical],
      randomState,
    });
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}

function noBetterThanChance(error: number): CoppiceError {
  return new CoppiceError(
    "NO_OPTIMUM",
    `AdaBoostClassifier: the first tree gets ${rounded(100 * error, 3)}% of the rows wrong, which is no better than ` +
      "chance. Give it a deeper estimator.",
  );
}
