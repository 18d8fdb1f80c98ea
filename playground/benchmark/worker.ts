// Times the two forests. They take turns, so that a busy moment does not fall on just one of them.

import { accuracyScore, RandomForestClassifier, RandomForestRegressor, r2Score } from "coppice";
import { fitPlainForest } from "../../bench/plain-forest.js";
import { messageOf } from "../ui/dom.js";
import type { Race, Report, Standings } from "./race.js";

/** The median of three rounds leaves out a first one that is slowed by compiling. */
const ROUNDS = 3;
/** A quicker step is repeated for this long, since a browser's clock is coarse. */
const LEAST_MILLISECONDS = 100;

addEventListener("message", async ({ data }: MessageEvent<Race>) => {
  try {
    report({ standings: await run(data) });
  } catch (error) {
    report({ error: messageOf(error) });
  }
});

function report(message: Report): void {
  postMessage(message);
}

async function run({ task, nEstimators, train, test }: Race): Promise<Standings> {
  const Forest = task === "classification" ? RandomForestClassifier : RandomForestRegressor;
  const forest = new Forest({ nEstimators });
  let plain = fitPlainForest(train.X, train.y, { task, nEstimators: 1 });
  const [plainFit, plainPredict, fit, predict, fitOnAllCores] = await medianTimes([
    () => {
      plain = fitPlainForest(train.X, train.y, { task, nEstimators });
    },
    () => plain.predict(test.X),
    () => forest.fit(train.X, train.y),
    () => forest.predict(test.X),
    () => forest.clone().fitAsync(train.X, train.y),
  ]);
  const metric = task === "classification" ? accuracyScore : r2Score;
  return {
    plain: { fit: plainFit, predict: plainPredict, score: metric(test.y, plain.predict(test.X)) },
    coppice: { fit, predict, score: metric(test.y, forest.predict(test.X)) },
    fitOnAllCores,
  };
}

async function medianTimes(steps: readonly (() => unknown)[]): Promise<number[]> {
  const times = steps.map((): number[] => []);
  const total = ROUNDS * steps.length;
  for (let done = 0; done < total; done++) {
    report({ progress: { done, total } });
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
