import { DecisionTreeClassifier, DecisionTreeRegressor, loadModel, saveModel, TreeBinner } from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { asRows, seeded, times } from "../support/random.js";
import { AS_A_TREE, cutsOf, field, learn, STEPS } from "./support.js";

describe.each(["greedy", "optimal"])("%s cuts", (method) => {
  test("the cuts that gain most come first, and none is made that gains nothing", () => {
    expect(cutsOf({ method, nBins: 1 }, ...STEPS)).toEqual([]);
    expect(cutsOf({ method, nBins: 3 }, ...STEPS)).toEqual([4.5, 6.5]);
    expect(cutsOf({ method, nBins: 6 }, ...STEPS)).toEqual([2.5, 4.5, 6.5]);
    expect(cutsOf({ method }, [1, 1, 2, 2, 3, 3], [0, 1, 0, 1, 0, 1])).toEqual([]);
    expect(cutsOf({ method }, [1, 2, 3], [0.1, 0.1, 0.1])).toEqual([]);
    expect(cutsOf({ method, task: "regression" }, [4, 4, 4], [1, 2, 3])).toEqual([]);
  });

  test("neither the size of x nor the offset or scale of y moves a cut", () => {
    const [x, y] = STEPS;
    for (const change of [(v) => v + 1e12, (v) => v * 1e-100, (v) => v * 1e-300, (v) => v * 1e98]) {
      expect(cutsOf({ method, nBins: 3 }, x, y.map(change))).toEqual([4.5, 6.5]);
    }
    for (const pair of [
      [1.0000000000000002, 1.0000000000000004],
      [1e308, 1.7e308],
      [-1.7e308, 1.7e308],
    ]) {
      const binner = loadModel(saveModel(learn({ method }, pair, [0, 1])), TreeBinner);
      expect(Array.from(binner.transform(pair))).toEqual([0, 1]);
    }
  });

  test("whole weights equal repeated rows, and a row of weight 0 is absent", () => {
    const random = seeded(1);
    const x = times(300, random.next);
    const y = x.map((value) => 4 * value + random.normal());
    const weights = x.map(() => random.below(4));
    const repeat = (values) => values.flatMap((value, row) => times(weights[row], () => value));
    const options = { method, minBinShare: 0.1, maxCandidates: 20 };
    const [weighted, repeated] = [learn(options, x, y, weights), learn(options, repeat(x), repeat(y))];
    expect(weighted.edges).toEqual(repeated.edges);
    expect(field(weighted, "weight")).toEqual(field(repeated, "count"));
    expectClose(field(weighted, "mean"), field(repeated, "mean"));
  });

  test("minBinShare counts the rows with missing values too, and allows a bin of exactly that share", () => {
    const x = times(30, (i) => (i < 20 ? i : null));
    const y = x.map((_, i) => Number(i === 0));
    expect(field(learn({ method, minBinShare: 0.1 }, x, y), "count")).toEqual([3, 17, 10]);
    expect(field(learn({ method, minBinShare: 0.4 }, x, y), "count")).toEqual([20, 10]);
  });

  test("a trend is kept when given and found when not", () => {
    const random = seeded(2);
    const x = times(500, random.next);
    const y = x.map((value) => Math.sin(15 * value) - 3 * value + random.normal());
    const isFalling = (binner) => field(binner, "mean").every((mean, i, all) => i === 0 || mean < all[i - 1]);
    const found = learn({ method, nBins: 8, monotonic: "auto" }, x, y);
    expect(isFalling(learn({ method, nBins: 8, monotonic: null }, x, y))).toBe(false);
    expect([found.trend, isFalling(found), found.cuts.length > 2]).toEqual(["decreasing", true, true]);
    expect(learn({ method, nBins: 8, monotonic: "decreasing" }, x, y).cuts).toEqual(found.cuts);
    expect(cutsOf({ method, monotonic: "decreasing" }, ...STEPS)).toEqual([]);
    expect(learn({ method, monotonic: "auto" }, ...STEPS).trend).toBe("increasing");
  });

  test('nBins: "auto" mostly finds the true count of steps, and one bin in noise', () => {
    const counts = times(12, (seed) => {
      const random = seeded(seed);
      const x = times(400, () => random.below(60));
      const noise = x.map(() => random.normal());
      const steps = x.map((value, row) => [0, 4, 2][Math.floor(value / 20)] + noise[row]);
      return [steps, noise].map((y) => learn({ method, nBins: "auto" }, x, y).bins.length);
    });
    expect(counts.filter(([steps]) => steps === 3).length).toBeGreaterThanOrEqual(9);
    expect(counts.filter(([, noise]) => noise === 1).length).toBeGreaterThanOrEqual(9);
    for (const size of [1, 2, 3])
      expect(learn({ method, nBins: "auto", task: "regression" }, times(size), times(size)).isFitted).toBe(
        true,
      );
  });

  test("categories are grouped by their means, whatever their names", () => {
    const x = [..."aabbccddee"];
    const binner = learn({ method, nBins: 3 }, x, [9, 9, 0, 0, 5, 5, 9.5, 9.5, 1, 1]);
    expect(field(binner, "categories")).toEqual([["b", "e"], ["c"], ["a", "d"]]);
    expect(field(binner, "label")).toEqual(["b, e", "c", "a, d"]);
    expect(field(binner, "mean")).toEqual([0.5, 5, 9.25]);
    expect(binner.cuts.length).toBe(0);
  });

  test("with many classes, categories that predict the same class share a bin", () => {
    const x = times(60, (row) => "abcdef"[row % 6]);
    const binner = learn(
      { method, nBins: 3 },
      x,
      times(60, (row) => "xyz"[row % 3]),
    );
    expect(field(binner, "label").sort()).toEqual(["a, d", "b, e", "c, f"]);
    expect(binner.bins.find(({ label }) => label === "b, e").shares).toEqual([0, 1, 0]);
  });
});

test("the greedy cuts are those of a decision tree with as many leaves", () => {
  const random = seeded(3);
  const x = times(300, random.normal);
  const y = x.map((value) => Math.sin(2 * value) + random.normal());
  const classes = y.map((value) => "abc"[Math.min(Math.floor(Math.abs(value)), 2)]);
  for (const [Tree, target] of [
    [DecisionTreeRegressor, y],
    [DecisionTreeClassifier, classes],
  ]) {
    const { threshold } = new Tree({ maxLeafNodes: 7 }).fit(asRows(x), target).tree;
    expect(learn({ nBins: 7, ...AS_A_TREE }, x, target).cuts).toEqual(
      threshold.filter(Number.isFinite).sort(),
    );
  }
});
