import { type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { oneOf } from "../../base/rules.js";
import type { Label, Target } from "../../data/labels.js";
import type { TableInput } from "../../data/table.js";
import { aClassWeight, type ClassWeight } from "../../data/weights.js";
import { requireFull } from "../../engine/ensemble.js";
import { depthsOf, type TreeNodes, treeLoader } from "../../engine/nodes.js";
import { loadTree } from "../../predictor/forests.js";
import { findLeaves } from "../../predictor/predict.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import type { TreeModelState } from "../../predictor/trees.js";
import { growthKernels } from "../../runtime/growth.js";
import type { Work } from "../../runtime/job.js";
import { copyOut } from "../../runtime/memory.js";
import { withWorkspace } from "../../runtime/workspace.js";
import { FIT_RULES, type FitOptions } from "../base/learner.js";
import { classifierOf, regressorOf } from "../base/mixins.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import { growTrees, withDataset } from "./grow.js";
import {
  CLASS_CRITERION,
  type ClassCriterion,
  type GrowthOptions,
  growthRules,
  REGRESSION_CRITERION,
  type RegressionCriterion,
  toSettings,
} from "./options.js";
import { type DecisionPath, decisionPaths } from "./paths.js";
import { TreeStructure } from "./structure.js";
import type { TrainingSet } from "./training.js";
import { TreeModel } from "./tree-model.js";

export interface DecisionTreeOptions extends GrowthOptions {
  criterion?: ClassCriterion | RegressionCriterion;
  /** `"random"` tries one random threshold per column instead of them all. Default `"best"`. */
  splitter?: "best" | "random";
}

export interface DecisionTreeClassifierOptions extends DecisionTreeOptions {
  /** The impurity that splits lower. Default `"gini"`. */
  criterion?: ClassCriterion;
  /** Default `null`: every class weighs 1. */
  classWeight?: ClassWeight;
}

export interface DecisionTreeRegressorOptions extends DecisionTreeOptions {
  /** The error that splits minimise. Default `"squared_error"`. */
  criterion?: RegressionCriterion;
}

/** The trees that pruning passes through, from the whole tree to its root alone. */
export interface PruningPath {
  /** The least `ccpAlpha` that gives each tree. */
  ccpAlphas: Float64Array;
  /** Each tree's total impurity over its leaves. */
  impurities: Float64Array;
}

const TREE_RULES = { ...growthRules("all", 32), splitter: [oneOf("best", "random"), "best"] } as const;

const structures = new WeakMap<TreeNodes, TreeStructure>();

/** What the classifier and the regressor share. */
export abstract class DecisionTree<
  Options extends DecisionTreeOptions = DecisionTreeOptions,
> extends TreeModel<Options> {
  /** The nodes, as arrays. */
  get tree(): TreeStructure {
    const [{ nodes }] = requireFull(this.state.ensemble, "tree").members;
    const structure =
      structures.get(nodes) ?? new TreeStructure(nodes, this.state.schema.fields, this.state.classes.length);
    structures.set(nodes, structure);
    return structure;
  }

  /** The most splits from the root to a leaf. */
  getDepth(): number {
    return depthsOf(this.#nodes).reduce((deepest, depth) => Math.max(deepest, depth));
  }

  getNLeaves(): number {
    return (this.#nodes.left.length + 1) / 2;
  }

  /** The node of `tree` at which each row ends. */
  apply(X: TableInput): Int32Array {
    return new Int32Array(findLeaves(requireFull(this.state.ensemble, "apply"), this.state.schema.read(X)));
  }

  /** The nodes that each row passes, and why. */
  decisionPath(X: TableInput): DecisionPath[] {
    return decisionPaths(this.state, X);
  }

  /** Grows an unpruned tree with this model's options, and lists the values of `ccpAlpha` that would prune it. */
  costComplexityPruningPath(X: TableInput, y: Target, options?: FitOptions): PruningPath {
    const weights = resolveOptions(`${this.kind}.costComplexityPruningPath`, FIT_RULES, options);
    const nodes = this.clone({ ccpAlpha: 0 } as Partial<Options>).fit(X, y, weights).#nodes;
    return withWorkspace((space) => {
      const [alphas, impurities] = [0, 1].map(() => space.reserve(8 * nodes.left.length));
      const steps = growthKernels().pruningPath(treeLoader(space, [nodes])(nodes), alphas, impurities);
      return {
        ccpAlphas: copyOut(Float64Array, alphas, steps),
        impurities: copyOut(Float64Array, impurities, steps),
      };
    });
  }

  /** @internal */
  protected *grow(training: TrainingSet, run: Run): Work<TreeModelState> {
    const settings = toSettings(this.options as Resolved<DecisionTreeOptions>, training);
    const { schema, classes } = training;
    const { ensemble } = yield* withDataset(training, run, (dataset) => growTrees(dataset, settings, run));
    return { schema, classes, ensemble };
  }

  protected loadState(saved: SavedModelState): TreeModelState {
    return loadTree(saved, this.task);
  }

  get #nodes(): TreeNodes {
    return this.state.ensemble.members[0].nodes;
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}

const CLASSIFIER_RULES: OptionRules<DecisionTreeClassifierOptions> = {
  criterion: CLASS_CRITERION,
  ...TREE_RULES,
  classWeight: [aClassWeight, null],
};

/**
 * A CART tree that predicts a class. `L` is the type of the labels.
 *
 * @example new DecisionTreeClassifier({ maxDepth: 3 }).fit([[1], [2], [8]], ["a", "a", "b"]).predict([[7]]); // ["b"]
 */
export class DecisionTreeClassifier<L extends Label = Label> extends /* @__PURE__ */ classifierOf(
  DecisionTree<DecisionTreeClassifierOptions>,
)<L> {
  /** @internal */
  static readonly kind = "DecisionTreeClassifier";

  constructor(options?: DecisionTreeClassifierOptions) {
    super(CLASSIFIER_RULES, options);
  }
}

/**
 * A CART tree that predicts a number.
 *
 * @example new DecisionTreeRegressor({ maxDepth: 1 }).fit([[1], [2], [8]], [10, 12, 30]).predict([[0]]); // [11]
 */
export class DecisionTreeRegressor extends /* @__PURE__ */ regressorOf(
  DecisionTree<DecisionTreeRegressorOptions>,
) {
  /** @internal */
  static readonly kind = "DecisionTreeRegressor";

  constructor(options?: DecisionTreeRegressorOptions) {
    super({ criterion: REGRESSION_CRITERION, ...TREE_RULES }, options);
  }
}
