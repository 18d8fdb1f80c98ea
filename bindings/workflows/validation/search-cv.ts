import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { conform } from "../../data/conform.js";
import type { Target } from "../../data/labels.js";
import { withPresentRows } from "../../data/present.js";
import { readTarget } from "../../data/rows.js";
import { trainingSource } from "../../data/schema.js";
import type { TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { type Scoring, scoreModel, scoringOption } from "../../metrics/scoring.js";
import { checkKnownLabels, type Estimator } from "../../models/base/estimator.js";
import { FIT_RULES, type FitOptions } from "../../models/base/learner.js";
import { fittedCopy, stateOf } from "../../models/base/model.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import { CV, type Cv, foldCountOf, foldsOf } from "../../models/folds/cv.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import { scoreCandidates } from "./candidates.js";
import { meanAndVariance } from "./cross-validation.js";
import type { Params } from "./grid.js";
import {
  type AnyEstimator,
  aFittedEstimator,
  anEstimator,
  cloneWith,
  declaredTask,
  type OptionsOf,
} from "./parts.js";
import { fitOn } from "./steps.js";
import { schemaOf, Workflow, type WorkflowState } from "./workflow.js";

export interface SearchOptions<E extends AnyEstimator = Estimator> {
  estimator: E;
  /**
   * A number of folds, a splitter or a list of folds. A number respects `groups` and `time`, and stratifies classes.
   * Default 5.
   */
  cv?: Cv;
  /** By default accuracy for a classifier and R² for a regressor. */
  scoring?: Scoring<E> | null;
}

/** How one combination did on the folds. */
export interface CandidateResult<E extends AnyEstimator = Estimator> {
  params: Params<OptionsOf<E>>;
  meanTestScore: number;
  stdTestScore: number;
  /** 1 for the best. Equal scores share a rank. */
  rankTestScore: number;
  testScores: Float64Array;
}

interface SearchState<E extends AnyEstimator> extends WorkflowState<E> {
  /** [candidate][fold] */
  readonly scores: Float64Array;
}

export function searchRules<E extends AnyEstimator>(): OptionRules<SearchOptions<E>> {
  return { estimator: [anEstimator<E>(), undefined], cv: CV, scoring: scoringOption<E>() };
}

/** Cross-validates some choices of options, then fits the best on all rows and predicts with it. */
export abstract class SearchCV<E extends AnyEstimator, Options extends SearchOptions<E>> extends Workflow<
  E,
  Options,
  SearchState<E>
> {
  readonly #params: readonly object[];
  readonly #options: Resolved<SearchOptions<E>>;

  /** `paramsOf` lists the choices to try. */
  constructor(
    rules: OptionRules<Options>,
    options: Options,
    paramsOf: (options: Resolved<Options>) => object[],
  ) {
    super(rules, options);
    this.#params = paramsOf(this.options);
    this.#options = this.options as Resolved<SearchOptions<E>>;
  }

  /** Every combination with its scores, in the order in which they were listed or drawn. */
  get cvResults(): CandidateResult<E>[] {
    return this.#results(this.state.scores);
  }

  /** The position in `cvResults` of the best combination; on a tie, the first. */
  get bestIndex(): number {
    return this.#bestIndex(this.state.scores);
  }

  get bestParams(): Params<OptionsOf<E>> {
    return this.#params[this.bestIndex] as Params<OptionsOf<E>>;
  }

  /** The best mean score. It is the highest of many and so is optimistic: report a score on separate test rows. */
  get bestScore(): number {
    return this.cvResults[this.bestIndex].meanTestScore;
  }

  /** The best combination, fitted on all rows. It is a copy, so refitting it does not change the search. */
  get bestEstimator(): E {
    return fittedCopy(this.state.estimator);
  }

  /** The best estimator's score, by the search's own `scoring`. */
  override score(X: TableInput, y: Target, options?: FitOptions): number {
    const { schema, estimator } = this.state;
    const { sampleWeight } = resolveOptions(`${this.kind}.score`, FIT_RULES, options);
    return withPresentRows(X, sampleWeight, (rows, present) => {
      const table = conform(schema, rows);
      const truth = readTarget(present.ofList(y, "y"), trainingSource(table).rowCount);
      checkKnownLabels(this, truth);
      return scoreModel(this.#options.scoring, estimator, table, truth, present.weights);
    });
  }

  protected declaredTask(): Task | null {
    return declaredTask(this.#options.estimator);
  }

  /** @internal */
  protected *fitParts(problem: EncodedProblem, run: Run): Work<SearchState<E>> {
    const candidates = this.#params.map((params) => cloneWith(this.#options.estimator, params));
    if (candidates.some((candidate) => declaredTask(candidate) !== this.declaredTask())) {
      throw new CoppiceError(
        "INVALID_OPTION",
        `${this.kind}: the search mixes classifiers and regressors. Keep to one.`,
      );
    }
    const folds = foldsOf(problem, this.#options.cv);
    run.expect(candidates.length * folds.length + 1);
    const scores = yield* scoreCandidates(candidates, problem, folds, this.#options.scoring, run);
    const estimator = yield* fitOn(candidates[this.#bestIndex(scores)], problem, run);
    run.advance();
    return { schema: schemaOf(estimator, problem), estimator, scores };
  }

  protected saveState({ estimator, scores }: SearchState<E>): object {
    return { estimator, scores };
  }

  protected loadState(saved: SavedState): SearchState<E> {
    const foldCount = foldCountOf(this.#options.cv);
    const estimator = saved.get("estimator", aFittedEstimator<E & Estimator>());
    saved.require(
      estimator.kind === (this.#options.estimator as Estimator).kind,
      "its best estimator is of another kind",
    );
    const scores = saved.get("scores", finiteNumbers(this.#params.length * foldCount));
    return { schema: stateOf(estimator).schema, estimator, scores };
  }

  #bestIndex(scores: Float64Array): number {
    return this.#results(scores).findIndex(({ rankTestScore }) => rankTestScore === 1);
  }

  #results(scores: Float64Array): CandidateResult<E>[] {
    const foldCount = scores.length / this.#params.length;
    const results = this.#params.map((params, i) => {
      const testScores = scores.slice(i * foldCount, (i + 1) * foldCount);
      const { mean, variance } = meanAndVariance(testScores);
      return {
        params: params as Params<OptionsOf<E>>,
        meanTestScore: mean,
        stdTestScore: Math.sqrt(variance),
        rankTestScore: 0,
        testScores,
      };
    });
    const ranked = results.toSorted((a, b) => b.meanTestScore - a.meanTestScore);
    ranked.forEach((result, i) => {
      result.rankTestScore =
        result.meanTestScore === ranked[i - 1]?.meanTestScore ? ranked[i - 1].rankTestScore : i + 1;
    });
    return results;
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring {
    return { by: "the folds", remedy: "Search over a Pipeline that holds the sampler." };
  }
}
