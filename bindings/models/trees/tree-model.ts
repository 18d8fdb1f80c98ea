// What every tree model shares: reading its training set, one inference engine, importances and saving.

import type { Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import type { TableInput } from "../../data/table.js";
import { averageOf, type Ensemble, requireFull } from "../../engine/ensemble.js";
import { impurityImportances } from "../../engine/importances.js";
import type { TreeNodes } from "../../engine/nodes.js";
import type { Problem } from "../../engine/problem.js";
import { saveTrees } from "../../engine/saved.js";
import { releaseModels } from "../../predictor/packed-cache.js";
import { predictLabels, predictValues, type TreeModelState } from "../../predictor/trees.js";
import type { Work } from "../../runtime/job.js";
import { BaseEstimator, isEstimator } from "../base/estimator.js";
import type { FitOptions } from "../base/learner.js";
import { stateOf, withState } from "../base/model.js";
import { predictInBlocks } from "./predict-job.js";
import { type DataOptions, readTrainingSet, type TrainingSet } from "./training.js";

/** A model made of trees that it grows itself. */
export abstract class TreeModel<
  Options extends object = object,
  State extends TreeModelState = TreeModelState,
  Fit extends FitOptions = FitOptions,
> extends BaseEstimator<Options, State, Fit> {
  #estimators: WeakMap<State, readonly TreeModel[]> | undefined;

  /** @internal */
  protected abstract grow(training: TrainingSet, run: Run, problem: Problem): Work<State>;

  /** @internal */
  protected train(problem: Problem, run: Run): Work<State> {
    const training = readTrainingSet(this.task, this.dataOptions, problem, run);
    releaseModels();
    return this.grow(training, run, problem);
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return predictValues(this.state, X);
  }

  /** @internal */
  protected outputWork(X: TableInput, run: Run): Work<Float64Array> {
    return predictInBlocks(this.state, X, run);
  }

  /** @internal */
  protected override labels(X: TableInput): Label[] {
    return predictLabels(this.state, X);
  }

  /**
   * Each column's share of the impurity that the splits remove, in the order of `featureNamesIn`. It is measured
   * on the training rows and favours columns with many values; `permutationImportance` does not.
   */
  get featureImportances(): Float64Array {
    const ensemble = requireFull(this.state.ensemble, "featureImportances");
    const known = importances.get(ensemble) ?? impurityImportances(ensemble, this.weighsTreesEqually);
    importances.set(ensemble, known);
    return known.slice();
  }

  /** Whether a tree's weight in the importances is independent of how much it gained. */
  protected readonly weighsTreesEqually: boolean = true;

  /** @internal Each of an ensemble's `trees` as a fitted model of its own. They are made once for a fit. */
  protected treeEstimators<Tree extends TreeModel>(
    create: () => Tree,
    trees?: readonly TreeNodes[],
  ): readonly Tree[] {
    const { state } = this;
    this.#estimators ??= new WeakMap();
    const made =
      this.#estimators.get(state) ??
      (trees ?? state.ensemble.members.map(({ nodes }) => nodes)).map((nodes) => {
        const tree = create();
        const { schema } = state;
        const classes = tree.task === "regression" ? [] : state.classes;
        return withState(tree, {
          schema,
          classes,
          ensemble: averageOf([nodes], schema.fields.length, classes.length),
        });
      });
    this.#estimators.set(state, Object.freeze(made));
    return made as readonly Tree[];
  }

  protected get dataOptions(): DataOptions {
    return this.options as unknown as DataOptions;
  }

  protected saveState({ schema, classes, ensemble }: State): object {
    return { schema: schema.save(), classes, trees: saveTrees(ensemble.members.map(({ nodes }) => nodes)) };
  }
}

const importances = new WeakMap<Ensemble, Float64Array>();

/** The trees of a fitted model, grown or imported; `undefined` for anything else. */
export function treeStateOf(model: unknown): TreeModelState | undefined {
  const state = isEstimator(model) ? stateOf(model) : undefined;
  return state && "ensemble" in state ? (state as TreeModelState) : undefined;
}
