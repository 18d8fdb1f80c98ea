import { sum } from "../base/arrays.js";
import { type OptionRules, RANDOM_STATE, type Resolved, resolveOptions } from "../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../base/progress.js";
import { Random } from "../base/random.js";
import { wholeNumber } from "../base/rules.js";
import type { Cell } from "../data/column.js";
import type { Target } from "../data/labels.js";
import { toList } from "../data/list.js";
import { Matrix } from "../data/matrix.js";
import { withPresentRows } from "../data/present.js";
import { columnsOf, copyOf, type Table, type TableInput } from "../data/table.js";
import { SAMPLE_WEIGHT, type Weights } from "../data/weights.js";
import { LEAF } from "../engine/nodes.js";
import { type Predictor, type Scoring, scoreModel, scoringOption } from "../metrics/scoring.js";
import { isBuiltIn } from "../models/base/component.js";
import { checkKnownLabels, type Estimator } from "../models/base/estimator.js";
import { plainJob, runTasks } from "../models/base/fit-jobs.js";
import { fittedCopy } from "../models/base/model.js";
import { treeStateOf } from "../models/trees/tree-model.js";
import { allocateResults } from "../predictor/predict.js";
import { runHere } from "../runtime/inline-executor.js";
import type { Work } from "../runtime/job.js";
import { runAsync } from "../runtime/pool-executor.js";
import { fittedColumns, withValues } from "./inputs.js";

export interface PermutationOptions {
  /** How often each column is shuffled. Default 5. */
  nRepeats?: number;
  /** Default `null`: accuracy or R². */
  scoring?: Scoring | null;
  sampleWeight?: Weights | null;
  /** The seed. Default 0. */
  randomState?: number;
}

export interface PermutationImportances {
  features: readonly string[];
  /** By feature, how far the score falls on average when it is shuffled. */
  importancesMean: Float64Array;
  importancesStd: Float64Array;
  /** A row per feature and a column per repeat. */
  importances: Matrix;
}

const RULES: OptionRules<PermutationOptions> = {
  nRepeats: [wholeNumber(1, 10_000), 5],
  scoring: scoringOption(),
  sampleWeight: SAMPLE_WEIGHT,
  randomState: RANDOM_STATE,
};

/**
 * How far a fitted model's score falls when each column in turn is shuffled. Pass rows that it was not fitted on.
 *
 * @example permutationImportance(forest, XTest, yTest, { scoring: "roc_auc" }).importancesMean;
 */
export function permutationImportance(
  model: Estimator,
  X: TableInput,
  y: Target,
  options?: PermutationOptions,
): PermutationImportances {
  const owner = "permutationImportance";
  const resolved = resolveOptions(owner, RULES, options);
  return withInput(owner, model, X, y, resolved, (input) =>
    runHere(measurePermutations(input, new Run(true))),
  );
}

/**
 * `permutationImportance` on workers, with the same result. It copies its inputs before it returns. Progress counts
 * columns.
 */
export async function permutationImportanceAsync(
  model: Estimator,
  X: TableInput,
  y: Target,
  options?: PermutationOptions & AsyncOptions,
): Promise<PermutationImportances> {
  const owner = "permutationImportanceAsync";
  const resolved = resolveOptions<PermutationOptions & AsyncOptions>(
    owner,
    { ...RULES, ...ASYNC_RULES },
    options,
  );
  return withInput(owner, model, X, y, resolved, (input) => {
    const copy = {
      ...input,
      model: fittedCopy(model),
      table: copyOf(input.table),
      truth: Array.from(input.truth),
    };
    return runAsync(measurePermutations(copy, new Run(false, resolved.onProgress)), resolved);
  });
}

export interface PermutationInput extends Omit<Resolved<PermutationOptions>, "sampleWeight"> {
  readonly model: Predictor;
  readonly table: Table;
  readonly truth: ArrayLike<Cell>;
  readonly weights: Float64Array | null;
}

function withInput<Result>(
  owner: string,
  model: Estimator,
  X: TableInput,
  y: Target,
  { sampleWeight, nRepeats, scoring, randomState }: Resolved<PermutationOptions>,
  use: (input: PermutationInput) => Result,
): Result {
  return withPresentRows(X, sampleWeight, (rows, present) => {
    const table = fittedColumns(owner, model, rows);
    const truth = toList(present.ofList(y, "y"), "y", "INVALID_TARGET") as ArrayLike<Cell>;
    checkKnownLabels(model, truth);
    return use({ model, table, truth, weights: present.weights, nRepeats, scoring, randomState });
  });
}

/** Task 0 scores the intact rows, and each later one those with one of `columns` shuffled, once per repeat. */
export const PERMUTATION_JOB = /* @__PURE__ */ plainJob(
  "permutation",
  (input: PermutationInput & { columns: number[] }, index) => {
    const { model, table, truth, weights, nRepeats, scoring, randomState, columns } = input;
    if (index === 0) return [scoreModel(scoring, model, table, truth, weights)];
    const j = columns[index - 1];
    const { values } = columnsOf(table)[j];
    const random = new Random(randomState, `permutation of ${j}`);
    return Array.from({ length: nRepeats }, () => {
      const shuffled = withValues(table, new Map([[j, { values: random.shuffle(values.slice()) }]]));
      return scoreModel(scoring, model, shuffled, truth, weights);
    });
  },
);

/** Columns that are not among `chosen` get 0. */
export function* measurePermutations(
  input: PermutationInput,
  run: Run,
  chosen?: readonly number[],
): Work<PermutationImportances> {
  const { model, table, nRepeats } = input;
  const features = table.names;
  const importances = new Matrix(allocateResults(features.length, nRepeats), [features.length, nRepeats]);
  const columns = [...(chosen ?? columnsUsedBy(model) ?? features.keys())];
  run.expect(columns.length);
  const onDone = (index: number): void => run.advance(Number(index > 0));
  const [[intact], ...shuffled] = yield* runTasks(
    PERMUTATION_JOB,
    { ...input, columns },
    columns.length + 1,
    { onDone },
  );
  shuffled.forEach((scores, i) => {
    importances.data.set(
      scores.map((score) => intact - score),
      columns[i] * nRepeats,
    );
  });
  const mean = (values: Float64Array): number => sum(values) / nRepeats;
  const importancesMean = Float64Array.from(features, (_, j) => mean(importances.row(j)));
  const importancesStd = importancesMean.map((centre, j) =>
    Math.sqrt(mean(importances.row(j).map((value) => (value - centre) ** 2))),
  );
  return { features, importancesMean, importancesStd, importances };
}

/** Shuffling a column that no tree tests changes nothing, and in a wide table that is most of them. */
export function columnsUsedBy(model: object): Set<number> | undefined {
  // A user's subclass may read columns that its trees do not.
  const members = isBuiltIn(model) && treeStateOf(model)?.ensemble.members;
  if (!members) return undefined;
  const used = new Set<number>();
  for (const { nodes } of members)
    for (let node = 0; node < nodes.left.length; node++)
      if (nodes.left[node] !== LEAF) used.add(nodes.feature[node]);
  return used;
}
