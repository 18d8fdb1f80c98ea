// Whatever a queue's worker lets through must be safe for the kernels. Under test:checked, any stray access traps.

import {
  AutoBoostClassifier,
  AutoBoostRegressor,
  crossValPredictAsync,
  crossValScoreAsync,
  DecisionTreeRegressor,
  FeatureSelector,
  LogisticRegression,
  permutationImportanceAsync,
  RandomForestClassifier,
  RandomForestRegressor,
  shapValuesAsync,
} from "coppice";
import fc from "fast-check";
import { expect, test } from "vitest";
import { REMOTE_JOBS } from "../../addons/queue/checks/jobs";
import { fromPieces, toPieces } from "../../addons/queue/pieces.js";
import { COMPLETE } from "../../bindings/base/progress";
import { CLASSES } from "../../bindings/load-model";
import { pack, unpack } from "../../bindings/models/base/codec";
import { InlineExecutor } from "../../bindings/runtime/inline-executor";
import { randomTable } from "../support/tables";
import { attempt, fuzz, index, NUMBERS, pick, REFUSED } from "./support";

/** The job and input of the first batch that `call` would send to a queue. */
async function firstSent(call) {
  const complete = async (steps) => {
    for (const batch of steps) {
      if (REMOTE_JOBS.has(batch.job.name))
        return { name: batch.job.name, pieces: toPieces(pack(batch.input)) };
      new InlineExecutor().run(batch);
    }
  };
  let sent: unknown;
  class Recorder {
    async [COMPLETE](steps) {
      sent = await complete(steps);
      throw REFUSED;
    }
  }
  await expect(call({ executor: new Recorder() })).rejects.toBe(REFUSED);
  return sent;
}

const table = (classCount) =>
  randomTable(5, { rowCount: 30, columns: ["withMissing", "text", "few"], classCount, weights: "spread" });
const [numbers, two, three] = [0, 2, 3].map(table);
const fitting =
  (model, { X, y, w }) =>
  (options) =>
    model.fitAsync(X, y, { ...options, sampleWeight: w });
const forest = new RandomForestClassifier({ nEstimators: 2 });
const fitted = forest.clone().fit(two.X, two.y);
const SENT = await Promise.all(
  [
    fitting(forest.clone({ classWeight: { 0: 9 } }), three),
    fitting(forest.clone({ classWeight: "balanced_subsample", monotonicCst: [1, 0, 0] }), two),
    fitting(new RandomForestRegressor({ criterion: "absolute_error" }), numbers),
    fitting(new RandomForestRegressor({ criterion: "poisson", maxLeafNodes: 5 }), numbers),
    fitting(new AutoBoostClassifier(), three),
    fitting(new AutoBoostRegressor({ loss: "quantile", quantile: 0.7 }), numbers),
    fitting(new FeatureSelector({ ranker: forest, cv: 2 }), two),
    (options) => crossValScoreAsync(new DecisionTreeRegressor(), numbers.X, numbers.y, { ...options, cv: 2 }),
    (options) =>
      crossValPredictAsync(new LogisticRegression({ missing: "impute" }), two.X, two.y, {
        ...options,
        cv: 2,
      }),
    (options) => permutationImportanceAsync(fitted, two.X, two.y, { ...options, nRepeats: 1 }),
    (options) => shapValuesAsync(fitted, two.X, options),
  ].map(firstSent),
);

/** Every number, flag and typed array as `[holder, key]`. Of a long list only the first items count. */
function placesIn(holder) {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (Array.isArray(holder) && Number(key) > 2) return [];
    if (["number", "boolean"].includes(typeof value) || ArrayBuffer.isView(value)) return [[holder, key]];
    return typeof value === "object" && value !== null && key !== "model" ? placesIn(value) : [];
  });
}

function change(message, [action, at, item, choice]) {
  const [holder, key] = pick(placesIn(message), at);
  const value = holder[key];
  const changed = (number) =>
    pick(action === "nudge" ? [number + 1, number - 1, -number, 2 * number] : NUMBERS, choice);
  // A larger count of these is only more work.
  if (["maxIter", "nIterNoChange", "nRepeats"].includes(key)) return;
  if (typeof value === "boolean") holder[key] = !value;
  else if (typeof value === "number") holder[key] = changed(value);
  else if (action === "cut") holder[key] = value.slice(0, item % (value.length + 1));
  else value[item % value.length] = changed(value[item % value.length]);
}

function isDone({ name, pieces }, edits) {
  const message = fromPieces(pieces);
  for (const edit of edits) change(message, edit);
  const { job, check } = REMOTE_JOBS.get(name);
  const result = attempt(() => {
    const input = unpack(message, CLASSES);
    check(input);
    new InlineExecutor().run({ job, input, count: 1, task: () => 1, take() {} });
  });
  return result !== REFUSED;
}

test("a worker accepts what each job that it serves really sends", () => {
  expect(new Set(SENT.map(({ name }) => name))).toEqual(new Set(REMOTE_JOBS.keys()));
  expect(SENT.filter((sent) => !isDone(sent, []))).toEqual([]);
});

const edit = fc.tuple(fc.constantFrom("nudge", "replace", "cut"), index, index, index);

fuzz(
  "a damaged task is refused or done, and never traps",
  400,
  fc.tuple(index, fc.array(edit, { minLength: 1, maxLength: 2 })),
  ([at, edits]) => isDone(pick(SENT, at), edits),
  { isOftenRefused: true },
);
