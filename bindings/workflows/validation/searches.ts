import { RANDOM_STATE } from "../../base/options.js";
import { wholeNumber } from "../../base/rules.js";
import type { Estimator } from "../../models/base/estimator.js";
import { aDistributions, drawParams, type ParamDistributions } from "./distributions.js";
import { aGrid, expandGrids, MAX_CANDIDATES, type ParamGrid } from "./grid.js";
import type { AnyEstimator, OptionsOf } from "./parts.js";
import { SearchCV, type SearchOptions, searchRules } from "./search-cv.js";

export interface GridSearchOptions<E extends AnyEstimator = Estimator> extends SearchOptions<E> {
  /** The values to try for each option, in every combination. An array of grids tries each of them. */
  paramGrid: NoInfer<ParamGrid<OptionsOf<E>> | readonly ParamGrid<OptionsOf<E>>[]>;
}

export interface RandomizedSearchOptions<E extends AnyEstimator = Estimator> extends SearchOptions<E> {
  /** For each option, a list of values or a range to draw from. Given an array of such objects, each draw picks one. */
  paramDistributions: NoInfer<ParamDistributions<OptionsOf<E>> | readonly ParamDistributions<OptionsOf<E>>[]>;
  /** How many different combinations to draw, if there are that many. Default 10. */
  nIter?: number;
  /** The seed of the draws. Default 0. */
  randomState?: number;
}

/**
 * Cross-validates every combination of some options, then fits the best on all rows and predicts with it.
 *
 * @example new GridSearchCV({ estimator: new DecisionTreeClassifier(), paramGrid: { maxDepth: [2, 4, 8] } }).fit(X, y);
 */
export class GridSearchCV<E extends AnyEstimator = Estimator> extends SearchCV<E, GridSearchOptions<E>> {
  /** @internal */
  static readonly kind = "GridSearchCV";

  constructor(options: GridSearchOptions<E>) {
    const { estimator, ...rest } = searchRules<E>();
    super({ estimator, paramGrid: [aGrid(), undefined], ...rest }, options, ({ paramGrid }) =>
      expandGrids(paramGrid),
    );
  }
}

/**
 * Cross-validates combinations of options that are drawn at random, then fits the best on all rows and predicts with it.
 *
 * @example new RandomizedSearchCV({ estimator: boosting, paramDistributions: { learningRate: { logUniform: [0.01, 0.3] } } });
 */
export class RandomizedSearchCV<E extends AnyEstimator = Estimator> extends SearchCV<
  E,
  RandomizedSearchOptions<E>
> {
  /** @internal */
  static readonly kind = "RandomizedSearchCV";

  constructor(options: RandomizedSearchOptions<E>) {
    super(
      {
        ...searchRules<E>(),
        paramDistributions: [aDistributions(), undefined],
        nIter: [wholeNumber(1, MAX_CANDIDATES), 10],
        randomState: RANDOM_STATE,
      },
      options,
      ({ paramDistributions, nIter, randomState }) => drawParams(paramDistributions, nIter, randomState),
    );
  }
}
