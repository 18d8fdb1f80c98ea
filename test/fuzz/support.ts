// COPPICE_FUZZ multiplies the number of runs, and COPPICE_SEED gives other inputs.

import { CoppiceError } from "coppice";
import fc from "fast-check";
import { expect, test } from "vitest";
import { numbersIn } from "../contract/observe";

const SCALE = Number(process.env.COPPICE_FUZZ ?? 1);
const SEED = Number(process.env.COPPICE_SEED ?? 7);

export const REFUSED = Symbol("refused");

export const index = fc.noBias(fc.nat());

export const pick = (items, at) => items[at % items.length];

export const NUMBERS = [
  ...[0, -0, 1, 2, 3, 5, 40, 255, 256, -1, -2, 0.5, 0.01, 0.99, 1.5, 1e-9, 1e-300, 5e-324],
  ...[2 ** 31 - 1, 2 ** 31, 2 ** 53, 1e50, 1e100, 1e308, -1e308, Infinity, -Infinity, Number.NaN],
];

/** Small input never excuses running out of memory, and a worker that fails has met a fault. */
function refusal(error) {
  if (error instanceof CoppiceError && !["OUT_OF_MEMORY", "WORKER_FAILED"].includes(error.code))
    return REFUSED;
  throw error;
}

/** What `action` returns, or `REFUSED` for a CoppiceError. */
export function attempt(action) {
  try {
    return action();
  } catch (error) {
    return refusal(error);
  }
}

export async function attemptAsync(action) {
  try {
    return await action();
  } catch (error) {
    return refusal(error);
  }
}

/** Unless the model refuses `X`, it must give finite numbers, or probabilities and its own labels. */
export function checkPredictions(model, X) {
  const predicted = attempt(() => model.predict(X));
  if (predicted === REFUSED) return;
  if (model.task === "regression") return checkFinite(predicted, "predict");
  const isLawful = (shares) =>
    shares.every((share) => Math.abs(share - 0.5) < 0.501) &&
    Math.abs(shares.reduce((a, b) => a + b) - 1) < 1e-3;
  expect(
    model
      .predictProba(X)
      .toArray()
      .find((shares) => !isLawful(shares)),
  ).toBeUndefined();
  expect(predicted.find((label) => !model.classes.includes(label))).toBeUndefined();
}

export function checkFinite(result, what) {
  expect(
    numbersIn(result).find((number) => !Number.isFinite(number)),
    what,
  ).toBeUndefined();
}

/** A seeded test of `isAccepted`, which checks one input and says whether it gave a result. */
export function fuzz(title, runs, arbitrary, isAccepted, { isOftenRefused = false } = {}) {
  test(title, { timeout: 60_000 * SCALE }, async ({ annotate }) => {
    const numRuns = runs * SCALE;
    let accepted = 0;
    const property = fc.asyncProperty(arbitrary, async (input) => {
      if (await isAccepted(input)) accepted++;
    });
    await fc.assert(property, { seed: SEED, numRuns });
    await annotate(`${numRuns} runs: ${accepted} results and ${numRuns - accepted} refusals`);
    // Input that is always refused would test the checks and nothing behind them.
    expect(accepted / numRuns).toBeGreaterThan(0.05);
    // Damage that never stopped a file would test no check.
    if (isOftenRefused) expect(accepted / numRuns).toBeLessThan(0.9);
  });
}
