// Times the two forests. They take turns, so that a busy moment does not fall on just one of them.

import { fitPlainForest } from "../../../bench/plain-forest.js";
import {
  accuracyScore,
  RandomForestClassifier,
  RandomForestRegressor,
  r2Score,
} from "../../../bindings/index.js";
import type { FitRequest } from "../../shared/requests.js";
import { prepare } from "../data/study.js";
import { formatScore } from "../models/outcome.js";
import type { Run } from "../run.js";
import { type BenchmarkData, chosenData, generatedData } from "./rows.js";

/** Times are in milliseconds. */
interface Timing {
  readonly fit: number;
  readonly predict: number;
  readonly score: string;
}

export interface Timings {
  readonly plain: Timing;
  readonly coppice: Timing;
  readonly fitOnAllCores: number;
  readonly scoreName: string;
  readonly trainShape: readonly [rows: number, columns: number];
  readonly testCount: number;
}

/** The median of three rounds leaves out a first one that is slowed by compiling. */
const ROUNDS = 3;
/** A quicker step is repeated for this long, since a browser's clock is coarse. */
const LEAST_MILLISECONDS = 100;

export async function runBenchmark(
  { problem, settings }: FitRequest<"benchmark">,
  run: Run,
): Promise<Timings> {
  const data = settings.isGenerated ? generatedData() : chosenData(await prepare(problem, run));
  return timeBoth(data, settings.trees, run);
}

async function timeBoth(
  { task, train, test }: BenchmarkData,
  nEstimators: number,
  run: Run,
): Promise<Timings> {
  const Forest = task === "classification" ? RandomForestClassifier : RandomForestRegressor;
  const forest = new Forest({ nEstimators });
  let plain = fitPlainForest(train.X, train.y, { task, nEstimators: 1 });
  const [plainFit, plainPredict, fit, predict, fitOnAllCores] = await medianTimes(run, [
    () => {
      plain = fitPlainForest(train.X, train.y, { task, nEstimators });
    },
    () => plain.predict(test.X),
    () => forest.fit(train.X, train.y),
    () => forest.predict(test.X),
    () => forest.clone().fitAsync(train.X, train.y),
  ]);
  const score = (predicted: Float64Array): string =>
    task === "classification"
      ? formatScore("accuracy", accuracyScore(test.y, predicted))
      : formatScore("r2", r2Score(test.y, predicted));
  return {
    plain: { fit: plainFit, predict: plainPredict, score: score(plain.predict(test.X)) },
    coppice: { fit, predict, score: score(forest.predict(test.X) as Float64Array) },
    fitOnAllCores,
    scoreName: task === "classification" ? "accuracy" : "R²",
    trainShape: train.X.shape,
    testCount: test.y.length,
  };
}

async function medianTimes(run: Run, steps: readonly (() => unknown)[]): Promise<number[]> {
  const { onProgress } = run.step("Timing");
  const times = steps.map((): number[] => []);
  const total = ROUNDS * steps.length;
  for (let done = 0; done < total; done++) {
    onProgress({ done, total });
    times[done % steps.length].push(await meanTime(steps[done % steps.length]));
  }
  return times.map((own) => own.sort((a, b) => a - b)[ROUNDS >> 1]);
}

async function meanTime(step: () => unknown): Promise<number> {
  const started = performance.now();
  for (let calls = 1; ; calls++) {
    await step();
    const elapsed = performance.now() - started;
    if (elapsed >= LEAST_MILLISECONDS) return elapsed / calls;
  }
}
