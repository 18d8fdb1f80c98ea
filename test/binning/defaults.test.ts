import { readCsv } from "coppice/csv";
import { describe, expect, test } from "vitest";
import { dataBytes, dataTest } from "../support/data.js";
import { seeded, times } from "../support/random.js";
import { AS_A_TREE, cutsOf, field, learn, turnsOf } from "./support.js";

let cached: unknown;
const adult = () => (cached ??= readCsv(dataBytes("adult.csv.gz")));
const ofAdult = (name, options = {}) => learn(options, adult().select(name), adult().column("income"));

describe("on Adult", () => {
  dataTest("capital gains get bins of about a thousand rows or more, whose evidence only rises", () => {
    const tree = ofAdult("capital_gain", AS_A_TREE);
    expect([Math.min(...field(tree, "count")) < 150, turnsOf(field(tree, "woe"))]).toEqual([true, 2]);
    const binner = ofAdult("capital_gain");
    expect(Math.min(...field(binner, "count"))).toBeGreaterThanOrEqual(0.02 * 48_842);
    expect([binner.bins.length, binner.trend, turnsOf(field(binner, "woe"))]).toEqual([4, "increasing", 0]);
  });

  dataTest("capital losses, which under 5% have, are cut from the zeros under a least share of 5%", () => {
    const losses = adult()
      .numbers("capital_loss")
      .filter((loss) => loss > 0).length;
    for (const method of ["greedy", "optimal"]) {
      const binner = ofAdult("capital_loss", { minBinShare: 0.05, method });
      expect(field(binner, "count")).toEqual([48_842 - losses, losses]);
    }
  });

  dataTest("age keeps its peak, and the bin of most countries is named for the United States", () => {
    expect(ofAdult("age").trend).toBe("peak");
    const { label, categories } = ofAdult("native_country").bins.find(({ count }) => count > 40_000);
    expect([label.split(",")[0], categories[0]]).toEqual(["United-States", "United-States"]);
  });
});

test.each([
  [200, 10],
  [1000, 30],
  [5000, 100],
])("of %i rows, a bin has at least %i, though a tree would set the outlier apart", (rowCount, least) => {
  const [x, y] = [times(rowCount), times(rowCount, (row) => (row === 0 ? 1000 : row % 3))];
  expect(learn(AS_A_TREE, x, y).bins[0].count).toBe(1);
  expect(Math.min(...field(learn({}, x, y), "count"))).toBe(least);
});

describe.each(["greedy", "optimal"])("%s bins", (method) => {
  const options = { method, minBinShare: 0.05 };
  const repeated = (...runs) => runs.flatMap(([value, count]) => times(count, () => value));

  test("a dominant value is cut from the others wherever it lies, and they are cut no further", () => {
    const counts = (x) =>
      field(
        learn(
          options,
          x,
          x.map((value) => 1.5 * value),
        ),
        "count",
      );
    expect(counts(repeated([0, 1920], [3, 40], [9, 40]))).toEqual([1920, 80]);
    expect(counts(repeated([1, 40], [3, 40], [9, 1920]))).toEqual([80, 1920]);
    expect(counts(repeated([-4, 30], [-2, 30], [0, 1900], [5, 40]))).toEqual([60, 1900, 40]);
    expect(counts(repeated([-4, 29], [0, 1931], [5, 40]))).toEqual([1960, 40]);
    expect(counts(repeated([0, 1971], [5, 29]))).toEqual([2000]);
  });

  test("so is a dominant category, or flag, also in a table of counts and beside missing values", () => {
    const texts = learn(options, [..."abcd", null], [1.5, 5, 9, 10, 3], [40, 1900, 30, 30, 500]);
    expect(field(texts, "label")).toEqual(["a", "b", "c, d", "(missing)"]);
    expect(field(learn(options, [false, true], [1.5, 9], [1950, 50]), "label")).toEqual(["false", "true"]);
  });

  test("the least share holds where it allows a cut, and where no value is dominant", () => {
    expect(cutsOf(options, [0, 1, 2], [0.5, 1, 90], [1880, 80, 40])).toEqual([0.5]);
    expect(cutsOf({ method, minBinShare: 0.4 }, [0, 1], [0.5, 9], [700, 300])).toEqual([]);
  });

  /** For each of some samples, how often the bins' means turn where the true risk follows `shape`. */
  const turnsUnder = (shape, more = {}) =>
    times(20, (seed) => {
      const random = seeded(seed);
      const x = times(1500, random.next);
      const y = x.map((value) => random.next() < shape(value));
      return turnsOf(field(learn({ method, nBins: 8, maxCandidates: 40, ...more }, x, y), "mean"));
    });
  const howMany = (turns, wanted) => turns.filter(wanted).length;

  test("means that zigzag by chance are straightened", () => {
    for (const shape of [() => 0.3, (x) => 0.2 + 0.2 * x]) {
      expect(howMany(turnsUnder(shape, { monotonic: null }), (turns) => turns > 1)).toBeGreaterThan(16);
      expect(howMany(turnsUnder(shape), (turns) => turns === 0)).toBeGreaterThan(17);
    }
  });

  test("a true valley keeps its one turn, and a true wave its several", () => {
    const valley = turnsUnder((x) => 0.15 + 0.8 * Math.abs(x - 0.5));
    expect(howMany(valley, (turns) => turns === 1)).toBeGreaterThan(17);
    const wave = turnsUnder((x) => 0.5 + 0.3 * Math.sin(4 * Math.PI * x));
    expect(howMany(wave, (turns) => turns >= 3)).toBeGreaterThan(17);
  });
});

test("the default bins predict new rows better than a plain tree's", () => {
  const errors = [{}, AS_A_TREE].map((options) => {
    let error = 0;
    for (const seed of times(20)) {
      const random = seeded(seed);
      const x = times(400, random.normal);
      const binner = learn(
        options,
        x,
        x.map((value) => 0.3 * value + random.normal()),
      );
      const [means, fresh] = [field(binner, "mean"), times(400, random.normal)];
      binner.transform(fresh).forEach((bin, row) => {
        error += (means[bin] - 0.3 * fresh[row]) ** 2;
      });
    }
    return error;
  });
  expect(errors[0]).toBeLessThan(0.8 * errors[1]);
});

test("the trend that is found is named, and many classes have none", () => {
  const trend = (y) => learn({}, times(y.length), y).trend;
  const shapes = [[1.5, 2, 3], [3, 2, 1.5], [1.5, 3, 2], [3, 1.5, 2], [1.5, 3, 2, 4], [..."abc"]];
  expect(shapes.map(trend)).toEqual(["increasing", "decreasing", "peak", "valley", null, null]);
});
