import { loadModel, saveModel, TreeBinner } from "coppice";
import { plotBins } from "coppice/plot";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { learn } from "./support.js";

describe("profile", () => {
  const repeated = (counts) => Object.entries(counts).flatMap(([value, count]) => times(count, () => value));

  test("has a point for each value or category that has five rows", () => {
    const x = repeated({ 1: 5, 3: 6 });
    expect(
      learn(
        { task: "regression" },
        x,
        x.map((value) => 10.5 * value),
      ).profile,
    ).toEqual([
      { x: 1, category: null, bin: 0, count: 5, mean: 10.5 },
      { x: 3, category: null, bin: 1, count: 6, mean: 31.5 },
    ]);
    const texts = repeated({ a: 5, b: 6 });
    expect(
      learn(
        {},
        texts,
        texts.map((text) => Number(text === "a")),
      ).profile,
    ).toEqual([
      { x: 0, category: "b", bin: 0, count: 6, mean: 0 },
      { x: 1, category: "a", bin: 1, count: 5, mean: 1 },
    ]);
  });

  test("no slice, nor what its slices leave of a bin, has under five rows, also once saved and drawn", () => {
    let sliceCount = 0;
    for (const seed of times(60)) {
      const random = seeded(seed);
      const values = times(1 + random.below(400), () => Math.floor((3 + 4 * seed) * random.next() ** 3));
      const x = values.map((value) => (random.next() < 0.05 ? null : seed % 2 ? value : `c${value % 30}`));
      const y = values.map((value) => Math.sin(value) + random.normal());
      const weights = seed % 3 ? null : values.map(() => 100 * random.below(4) + 1);
      const { bins, profile } = loadModel(
        saveModel(learn({ nBins: 1 + (seed % 7) }, x, y, weights)),
        TreeBinner,
      );
      const left = bins.map(({ count, isMissing }) => (isMissing ? 0 : count));
      for (const { bin, count } of profile) left[bin] -= count;
      const hasSlices = (bin) => profile.some((point) => point.bin === bin);
      expect(profile.filter(({ count }) => count < 5)).toEqual([]);
      expect(left.filter((count, bin) => count !== 0 && count < 5 && hasSlices(bin))).toEqual([]);
      sliceCount += profile.length;
    }
    expect(sliceCount).toBeGreaterThan(600);
    const small = learn(
      { nBins: 1 },
      times(20),
      times(20, (row) => row / 3),
    );
    expect(plotBins(small).match(/in \d+ rows?</g)).toEqual(times(4, () => "in 5 rows<"));
  });

  test("stays small and even on a long variable, also where one value holds most rows", () => {
    const x = times(10_000, (row) => Math.min(row, 2000));
    const { profile } = learn(
      {},
      x,
      x.map((value) => 3 * value),
    );
    expect(profile.length).toBeGreaterThan(120);
    expect(profile.length).toBeLessThanOrEqual(128);
    // An even slice has up to 17 rows, and may take in up to 4 that a cut leaves over on either side.
    expect(profile.slice(0, -1).every(({ count }) => count <= 17 + 2 * 4)).toBe(true);
    expect(profile.reduce((sum, { count }) => sum + count, 0)).toBe(10_000);
    expectClose(
      profile.map(({ mean }) => mean),
      profile.map((point) => 3 * point.x),
    );
  });
});
