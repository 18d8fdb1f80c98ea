// AutoBoost's fit: count each family's rounds on inner folds, weigh the families there, then fit the members on all rows.

import { allRows, concatenate, sum } from "../../base/arrays.js";
import type { Run } from "../../base/progress.js";
import { deriveSeed } from "../../base/random.js";
import { ColumnFeatures } from "../../data/features.js";
import { LIMITS } from "../../data/limits.js";
import { takeRows } from "../../data/list.js";
import { likeliest, Probabilities } from "../../data/matrix.js";
import { readRelations } from "../../data/relations.js";
import { outputCountOf } from "../../data/target.js";
import type { DatasetInput } from "../../engine/dataset.js";
import type { Ensemble } from "../../engine/ensemble.js";
import type { TreeNodes } from "../../engine/nodes.js";
import type { Problem } from "../../engine/problem.js";
import { checkTreeSizes } from "../../engine/saved.js";
import { accuracyScore } from "../../metrics/accuracy.js";
import { meanSquaredError, r2Score } from "../../metrics/regression.js";
import { boostedEnsemble } from "../../predictor/boosted.js";
import { predict } from "../../predictor/predict.js";
import type { Work } from "../../runtime/job.js";
import { fitJob, plainJob, runTask, runTasks } from "../base/fit-jobs.js";
import { withoutExtremes } from "../base/hold-out.js";
import type { FoldRows } from "../folds/cv.js";
import { withDataset } from "../trees/grow.js";
import type { TrainingSet } from "../trees/training.js";
import { innerFolds, validationFolds } from "./auto-folds.js";
import { type Recipe, recipeFor } from "./auto-recipe.js";
import {
  autoL2,
  type Boosted,
  bestOfFirst,
  boostInput,
  checkTargets,
  growRounds,
  type LossOptions,
} from "./boosting-plan.js";
import { withValidationRows } from "./validation-rows.js";

const MAX_FOLD_ROUNDS = 1_500;
const PATIENCE = 30;
/** On separable classes the loss falls for ever, so a fold also stops when it gains less than this share of one row's gain. */
const LEAST_ROW_GAIN = 0.1;
/** More rows bear a few more rounds. From 1.0 to 1.1 times the folds' count scored the same, and 1.3 worse. */
const REFIT_ROUNDS = 1.05;
/** Bagging and low rates do much of what L2 does in one model, so members have this share of its default. */
const L2_SHARE = 0.1;
/** With this many held-out rows, the families' weights lie halfway between equal ones and those that fit them best. */
const HALF_TRUST_ROWS = 400;

export interface AutoBoosted {
  readonly ensemble: Ensemble;
  readonly cvScore: number;
}

export interface MembersInput {
  readonly dataset: DatasetInput;
  /** A member with no test rows grows all its `maxIter` rounds. */
  readonly members: readonly (FoldRows & { readonly options: LossOptions })[];
}

export const MEMBER_JOB = /* @__PURE__ */ fitJob(
  "member",
  ({ dataset, members }: MembersInput, index, run) => {
    const { options, train, test } = members[index];
    const rows = concatenate([train, test]);
    return growRounds(
      boostInput(options, { dataset, sampleWeight: null }, { rows, trainCount: train.length }),
      options,
      run,
    );
  },
);

export const HELD_PREDICTION_JOB = /* @__PURE__ */ plainJob(
  "held prediction",
  ({ ensemble, columns }: { ensemble: Ensemble; columns: Float64Array[] }) =>
    predict(
      ensemble,
      new ColumnFeatures(
        columns.map(() => ""),
        columns[0].length,
        columns,
      ),
    ),
);

/** `shared` has the options that every member gets. Progress counts members. */
export function* autoBoost(
  shared: LossOptions,
  given: TrainingSet,
  problem: Problem,
  run: Run,
): Work<AutoBoosted> {
  const training = problem.validation ? withValidationRows(given, problem.validation) : given;
  const { dataset } = training;
  checkTargets(shared, dataset);
  const ownRowCount = given.dataset.targets.length;
  const usable = allRows(dataset.targets.length).filter((row) => dataset.weights[row] > 0);
  const train = usable.filter((row) => row < ownRowCount);
  const relations = readRelations(problem, ownRowCount);
  const recipe = recipeFor(
    train.length,
    dataset.categoryCounts.length,
    outputCountOf(dataset.classCount),
    quantileOf(shared),
  );
  const folds = problem.validation
    ? validationFolds(train, usable.subarray(train.length), recipe.foldCount)
    : innerFolds(dataset, relations, recipe.foldCount, shared.randomState);
  const features = training.features();
  const columns = features.names.map((_, j) => {
    const column = features.column(j);
    return folds.map(({ test }) => takeRows(column, test));
  });
  const options = { ...shared, l2Regularization: L2_SHARE * autoL2(given, shared.loss) };
  // The latest rows matter most, so they are never left out of the model.
  const refits = recipe.foldCount > 1 || (relations.time !== null && !problem.validation);
  const cells = folds.map((_, fold) => columns.map((column) => column[fold]));
  const plan = { recipe, refits, options, folds, train, cells };
  return yield* withDataset(training, run, (encoded) => fitMembers(encoded, plan, run), { isShared: true });
}

interface Plan {
  readonly recipe: Recipe;
  /** Whether the members are fitted again on all the rows. Otherwise those from the one fold are kept. */
  readonly refits: boolean;
  readonly options: LossOptions;
  readonly folds: readonly FoldRows[];
  readonly train: Int32Array;
  /** By fold, the columns of its test rows. */
  readonly cells: readonly Float64Array[][];
}

function* fitMembers(
  dataset: DatasetInput,
  { recipe: { families, foldSpeed }, refits, options, folds, train, cells }: Plan,
  run: Run,
): Work<AutoBoosted> {
  const seed = (index: number): number => deriveSeed(options.randomState, `member ${index}`);
  function* fitAll(members: MembersInput["members"]): Work<Boosted[]> {
    return yield* runTasks(MEMBER_JOB, { dataset, members }, members.length, { onDone: () => run.advance() });
  }
  // With hundreds of classes, the limit on a model's trees comes first.
  const treesPerRound = families.flat().length * outputCountOf(dataset.classCount);
  const maxIter = Math.min(
    MAX_FOLD_ROUNDS,
    Math.floor((LIMITS.trees / treesPerRound - 1) / (REFIT_ROUNDS * foldSpeed)),
  );
  run.expect(families.length * folds.length + (refits ? families.flat().length : 0));
  const onFolds = yield* fitAll(
    families.flatMap(([first]) =>
      folds.map(({ train, test }, fold) => ({
        train,
        test: withoutExtremes(test, dataset.targets, dataset.classCount),
        options: {
          ...options,
          ...first,
          learningRate: foldSpeed * first.learningRate,
          maxIter,
          nIterNoChange: PATIENCE,
          ...(dataset.classCount > 0 && { tol: LEAST_ROW_GAIN / train.length }),
          randomState: seed(-1 - fold),
        },
      })),
    ),
  );
  const byFamily = families.map((_, family) =>
    onFolds.slice(family * folds.length, (family + 1) * folds.length),
  );
  const rounds = byFamily.map(bestCommonRound);
  // A fold is scored at the round that the other folds choose, or its own luck would count twice.
  const kept = byFamily.map((members) =>
    members.map((member) => {
      const otherFolds = members.length > 1 ? members.filter((other) => other !== member) : members;
      return firstRounds(member.ensemble, bestCommonRound(otherFolds));
    }),
  );
  const predictions: Float64Array[] = [];
  for (const ensembles of kept) {
    const parts: Float64Array[] = [];
    for (const [fold, ensemble] of ensembles.entries())
      parts.push(yield* runTask(HELD_PREDICTION_JOB, { ensemble, columns: cells[fold] }));
    predictions.push(concatenate(parts));
  }
  const { weights, cvScore } = weighFamilies(
    predictions,
    concatenate(folds.map(({ test }) => test)),
    dataset,
    options,
  );
  if (!refits) return { cvScore, ensemble: weightedSum(kept.flat(), weights, options) };
  const members = families.flatMap((own, family) =>
    own.map((member) => ({
      ...options,
      ...member,
      maxIter: Math.ceil(REFIT_ROUNDS * foldSpeed * rounds[family]),
    })),
  );
  const refitted = yield* fitAll(
    members.map((member, i) => ({
      train,
      test: new Int32Array(),
      options: { ...member, randomState: seed(i) },
    })),
  );
  const shares = families.flatMap((own, family) => own.map(() => weights[family] / own.length));
  return {
    cvScore,
    ensemble: weightedSum(
      refitted.map(({ ensemble }) => ensemble),
      shares,
      options,
    ),
  };
}

/** The round with the best total score over the folds. A fold that stopped sooner keeps its last score. */
function bestCommonRound(members: readonly Boosted[]): number {
  const length = Math.max(...members.map(({ validationScore }) => validationScore.length));
  const totals = Array.from({ length }, (_, round) =>
    sum(members.map(({ validationScore: scores }) => scores[Math.min(round, scores.length - 1)])),
  );
  return totals.indexOf(Math.max(...totals.slice(1)), 1);
}

function quantileOf({ loss, quantile = null }: LossOptions): number | null {
  return loss === "absolute_error" ? 0.5 : quantile;
}

function firstRounds(ensemble: Ensemble, roundCount: number): Ensemble {
  return bestOfFirst({ ensemble, validationScore: new Float64Array() }, roundCount).ensemble;
}

/**
 * The two families' weights, and the score of their mix on the held-out `rows`. The weights are those of least
 * squared error, drawn towards equal ones where the rows are few.
 */
function weighFamilies(
  [first, second]: readonly Float64Array[],
  rows: Int32Array,
  { targets, weights, classCount }: DatasetInput,
  options: LossOptions,
): { weights: number[]; cvScore: number } {
  const [truth, sampleWeight] = [takeRows(targets, rows), takeRows(weights, rows)];
  const width = Math.max(classCount, 1);
  const wanted =
    classCount === 0 ? truth : first.map((_, at) => Number(truth[Math.floor(at / width)] === at % width));
  const byCell = { sampleWeight: first.map((_, at) => sampleWeight[Math.floor(at / width)]) };
  // The first family's weight of least squared error is one half plus `shift`.
  const errorDrop = meanSquaredError(wanted, second, byCell) - meanSquaredError(wanted, first, byCell);
  const shift = errorDrop / (2 * meanSquaredError(first, second, byCell)) || 0;
  // Squared error says nothing of which family finds a quantile better.
  const trust = quantileOf(options) === null ? rows.length / (rows.length + HALF_TRUST_ROWS) : 0;
  const weight = Math.min(Math.max(0.5 + trust * Math.min(Math.max(shift, -1), 1), 0), 1);
  const mixed = first.map((value, at) => weight * value + (1 - weight) * second[at]);
  return { weights: [weight, 1 - weight], cvScore: scoreOf(truth, mixed, sampleWeight, classCount) };
}

/** Accuracy, or R², which one row does not define. */
function scoreOf(
  truth: Float64Array,
  outputs: Float64Array,
  sampleWeight: Float64Array,
  classCount: number,
): number {
  if (classCount === 0) return truth.length > 1 ? r2Score(truth, outputs, { sampleWeight }) : 0;
  const labels = likeliest(new Probabilities(outputs, Array.from(allRows(classCount))));
  return accuracyScore(truth, labels, { sampleWeight });
}

/** One ensemble whose raw score is the weighted sum of theirs. A tree's gain is scaled as its values are. */
function weightedSum(
  ensembles: readonly Ensemble[],
  weights: readonly number[],
  { loss }: LossOptions,
): Ensemble {
  const trees = ensembles.flatMap(({ members }, i) =>
    members.map(({ nodes }) => scaledTree(nodes, weights[i])),
  );
  checkTreeSizes(trees);
  const baseline = ensembles[0].baseline.map((_, output) =>
    sum(ensembles.map(({ baseline }, i) => weights[i] * baseline[output])),
  );
  return boostedEnsemble(trees, baseline, ensembles[0].featureCount, loss);
}

/** It changes `nodes`, which no other model holds. */
function scaledTree(nodes: TreeNodes, factor: number): TreeNodes {
  for (const values of [nodes.value, nodes.impurity])
    for (let node = 0; node < values.length; node++) values[node] *= factor;
  return nodes;
}
