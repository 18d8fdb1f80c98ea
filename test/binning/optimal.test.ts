import { TreeBinner } from "coppice";
import { expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const sum = (values) => values.reduce((total, value) => total + value, 0);

const ALLOWED_STEPS = { increasing: /^\+*$/, decreasing: /^-*$/, peak: /^\+*-*$/, valley: /^-*\+*$/ };

/** The squared error of rows put in `bins`, with classes as one-hot vectors, or Infinity if a rule is broken. */
function errorOf(bins, { y, weights }, { minBinShare = 0, monotonic = null }) {
  const targets = y.map((value) =>
    typeof value === "string" ? [..."abc"].map((k) => Number(k === value)) : [value],
  );
  let error = 0;
  const levels = [];
  for (const bin of [...new Set(bins)].sort((a, b) => a - b)) {
    const rows = times(y.length).filter((row) => bins[row] === bin);
    const total = (term) => sum(rows.map((row) => weights[row] * term(targets[row])));
    const means = targets[0].map((_, k) => total((target) => target[k]) / total(() => 1));
    if (total(() => 1) < minBinShare * sum(weights)) return Number.POSITIVE_INFINITY;
    error += total((target) => sum(target.map((value, k) => (value - means[k]) ** 2)));
    levels.push(means[0]);
  }
  const steps = levels.slice(1).map((level, i) => (level > levels[i] ? "+" : level < levels[i] ? "-" : ""));
  return monotonic === null || ALLOWED_STEPS[monotonic].test(steps.join(""))
    ? error
    : Number.POSITIVE_INFINITY;
}

function fittedError(method, data, options) {
  const binner = new TreeBinner({ ...options, method }).fit(data.x, data.y, { sampleWeight: data.weights });
  expect(binner.bins.length).toBeLessThanOrEqual(options.nBins);
  return errorOf(Array.from(binner.transform(data.x)), data, options);
}

function randomCase(random, rowCount, drawX) {
  const kind = random.below(3);
  const drawY = [random.normal, () => random.below(2), () => random.pick("abc")][kind];
  return {
    data: {
      x: times(rowCount, drawX),
      y: times(rowCount, drawY),
      weights: times(rowCount, () => 0.1 + random.next()),
    },
    options: {
      nBins: 2 + random.below(4),
      minBinShare: random.pick([0, 0, 0.1, 0.22]),
      monotonic: kind === 2 ? null : random.pick([null, ...Object.keys(ALLOWED_STEPS)]),
    },
  };
}

test("optimal bins equal an exhaustive search, with weights, classes, least shares and trends", () => {
  const random = seeded(1);
  let greedyLosses = 0;
  for (let round = 0; round < 200; round++) {
    const { data, options } = randomCase(random, 20, () => random.below(8));
    const choices = times(128, (mask) => times(7).filter((cut) => (mask >> cut) & 1));
    const errors = choices
      .filter((cuts) => cuts.length < options.nBins)
      .map((cuts) =>
        errorOf(
          data.x.map((value) => cuts.filter((cut) => cut < value).length),
          data,
          options,
        ),
      );
    expectClose(fittedError("optimal", data, options), Math.min(...errors));
    greedyLosses += Number(fittedError("greedy", data, options) > Math.min(...errors) + 1e-9);
  }
  expect(greedyLosses).toBeGreaterThan(5);
});

test("optimal groups of categories equal a search over every grouping", () => {
  const random = seeded(2);
  for (let round = 0; round < 8; round++) {
    const codes = times(20, () => random.below(5));
    const data = {
      x: codes.map((code) => "vwxyz"[code]),
      y: codes.map(random.normal),
      weights: codes.map(() => 1),
    };
    const groupings = times(3 ** 5, (digits) => codes.map((code) => Math.floor(digits / 3 ** code) % 3));
    const least = Math.min(...groupings.map((bins) => errorOf(bins, data, {})));
    expectClose(fittedError("optimal", data, { nBins: 3 }), least);
  }
});

test("optimal bins never lose to the greedy ones, however few the candidates", () => {
  const random = seeded(3);
  for (let round = 0; round < 60; round++) {
    const drawX = round % 3 === 0 ? () => random.pick("stuvwxyz") : random.normal;
    const { data, options } = randomCase(random, 150, drawX);
    Object.assign(
      options,
      { maxCandidates: random.pick([1, 5, 40]) },
      round % 3 === 0 && { monotonic: null },
    );
    const greedy = fittedError("greedy", data, options);
    expect(greedy).toBeLessThan(Number.POSITIVE_INFINITY);
    expect(fittedError("optimal", data, options)).toBeLessThanOrEqual(greedy + 1e-9);
  }
});
