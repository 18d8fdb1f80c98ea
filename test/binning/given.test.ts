import { loadModel, SegmentedRegressor, saveModel, TreeBinner } from "coppice";
import { readCsv } from "coppice/csv";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { times } from "../support/random.js";
import { field, learn, STEPS } from "./support.js";

const reopened = (model) => loadModel(saveModel(model), model.constructor);

describe("special values", () => {
  const x = [-9, -9, -8, 1, 2, 8, 9, null];
  const y = [50, 60, 70, 0, 0, 3, 3, 7];

  test("each gets a bin beyond nBins, and plays no part in the cuts, the range or the profile", () => {
    const binner = reopened(learn({ nBins: 2, specialValues: [-9, -8] }, x, y));
    expect(binner.bins).toMatchObject([
      { label: "<= 5", lower: 1, count: 2, specialValues: [] },
      { label: "> 5", upper: 9, count: 2 },
      {
        label: "= -9",
        lower: Number.NaN,
        upper: Number.NaN,
        count: 2,
        mean: 55,
        specialValues: [-9],
        isMissing: false,
      },
      { label: "= -8", count: 1, mean: 70 },
      { label: "(missing)", count: 1, isMissing: true },
    ]);
    expect(Array.from(binner.transform([-10, -9, -8.5, -8, null]))).toEqual([0, 2, 0, 3, 4]);
    expect(
      learn(
        { specialValues: [0] },
        times(20, (row) => row % 2),
        times(20, (row) => row / 3),
      ).profile,
    ).toMatchObject([{ x: 1 }]);
  });

  test("a named group shares a bin, whose label is never another's", () => {
    const binner = learn({ nBins: 2, specialValues: { refused: [-9, -8], "(missing)": [9] } }, x, y);
    expect(binner.bins.slice(2)).toMatchObject([
      { label: "refused", count: 3, mean: 60, specialValues: [-9, -8] },
      { label: "(missing) (special)", count: 1 },
      { label: "(missing)" },
    ]);
  });

  test("one that fit never saw is no evidence, and does not fall into the lowest range", () => {
    const binner = reopened(learn({ specialValues: [-999] }, [1, 2, 8, 9], [0, 0, 0, 1]));
    expect(binner.bins.at(-1)).toMatchObject({ count: 0, mean: 0.25, meanLower: null, woe: 0 });
    expect(Array.from(binner.transform([-999], { output: "woe" }))).toEqual([0]);
  });

  test("a column of nothing else leaves its ordinary bin empty", () => {
    for (const value of [-1, "none"])
      expect(field(reopened(learn({ specialValues: [value] }, [value, value], [0, 1])), "count")).toEqual([
        0, 2,
      ]);
  });

  test("a category has its bin even if it is rare enough to be pooled, or absent", () => {
    const names = times(100, (row) => (row < 60 ? "common" : `name ${row}`));
    const binner = reopened(learn({ specialValues: ["name 70", "never"] }, names, times(100)));
    expect(field(binner, "categories")).toEqual([["common"], ["(other)"], ["name 70"], ["never"]]);
    expect(field(binner, "count")).toEqual([60, 39, 1, 0]);
    expect(Array.from(binner.transform(["name 70", "never", "name 71"]))).toEqual([2, 3, 1]);
  });

  test("a code, a date and a duration are read as their columns read them", () => {
    const last = (options, cells) => learn(options, cells, [1.5, 2, 3]).bins.at(-1);
    expect(last({ categorical: true, specialValues: [99] }, [1, 2, 99])).toMatchObject({
      label: "= 99",
      mean: 3,
    });
    const dates = ["2020-01-01", "2020-02-01", "1900-01-01"].map((day) => new Date(day));
    expect(last({ specialValues: ["1900-01-01"] }, dates)).toMatchObject({ label: "= 1900-01-01", mean: 3 });
    const durations = readCsv("time\n22:28\n25:10\n99:59\n");
    expect(last({ specialValues: ["99:59"] }, durations)).toMatchObject({ label: "= 1:39:59", mean: 3 });
  });

  test("those that the column cannot hold, or that are listed twice, are refused", () => {
    const refuses = (specialValues, cells, ...words) =>
      expectError(() => learn({ specialValues }, cells, [0, 1]), "INVALID_OPTION", ...words);
    refuses(["refused"], [1, 2], "holds numbers", '"refused"');
    refuses(["NA"], [1, 2], "missing value");
    refuses([""], ["a", "b"], "missing value");
    refuses([-9], [new Date(0), new Date(1e9)], "holds dates");
    refuses({ a: [1], b: ["1"] }, [1, 2], "twice");
    for (const bad of [[Number.NaN], [null], { a: [] }, -9, times(101)])
      refuses(bad, [1, 2], "specialValues must be");
  });
});

describe("given cuts", () => {
  test("are used as they are, even where a bin is empty, small or against the trend", () => {
    const options = { cuts: [0, 1, 6, 6.5], nBins: 2, minBinShare: 0.3, monotonic: "decreasing" };
    const binner = reopened(learn(options, ...STEPS));
    expect(field(binner, "label")).toEqual(["<= 0", "(0, 1]", "(1, 6]", "(6, 6.5]", "> 6.5"]);
    expect(field(binner, "count")).toEqual([0, 1, 5, 0, 2]);
    expectClose(field(binner, "mean"), [102 / 8, 0, 42 / 5, 102 / 8, 30]);
    expect([Array.from(binner.edges), binner.trend]).toEqual([[0, 0, 1, 6, 6.5, 8], null]);
    expect(field(reopened(learn({ cuts: [3] }, [null, null], [0, 1])), "count")).toEqual([0, 0, 2]);
  });

  test("may be another binner's, or dates as text", () => {
    const days = times(8, (day) => new Date(Date.UTC(2024, 0, 1 + day)));
    const first = learn({ nBins: 3 }, days, STEPS[1]);
    const { cuts } = first;
    const second = new TreeBinner({ cuts });
    cuts.fill(0);
    expect(reopened(second).fit(days, STEPS[1]).bins).toEqual(first.bins);
    expect(field(learn({ cuts: ["2024-01-03"] }, days, STEPS[1]), "count")).toEqual([3, 5]);
  });

  test("group categories, and those that are not listed share one more bin", () => {
    const [x, y] = [[..."abbccd"], [1, 2, 3, 4, 5, 6.5]];
    const some = reopened(learn({ cuts: [["d", "new"], ["a"]] }, x, y));
    expect(field(some, "categories")).toEqual([["d", "new"], ["a"], ["b", "c"]]);
    const all = reopened(learn({ cuts: [["a"], ["b", "c", "d"]] }, x, y));
    expect(all.transform(["a", "unseen"], { output: "label" })).toEqual(["a", "b, c, d"]);
  });

  test("that do not suit the column are refused", () => {
    const refuses = (cuts, cells, ...words) =>
      expectError(() => learn({ cuts }, cells, [0, 1]), "INVALID_OPTION", ...words);
    refuses([3, 2], [1, 2], "do not ascend");
    refuses([2, 2], [1, 2], "twice");
    refuses([1], ["a", "b"], "holds text");
    refuses([[1], [2]], [1, 2], "categorical");
    refuses([["a"], ["a"]], ["a", "b"], "twice");
    for (const bad of [[1, [2]], [[]], [1 / 0], 5]) refuses(bad, [1, 2], "cuts must be");
  });

  test("make the segments of a segmented model, where an empty one uses the pooled model", () => {
    const X = { age: times(40), size: times(40, (row) => (row * 7) % 11) };
    const y = X.size.map((size, row) => (row < 20 ? size : -size) + 0.5);
    const model = reopened(
      new SegmentedRegressor({ by: "age", cuts: [19, 90], specialValues: [-1], cv: 2 }).fit(X, y),
    );
    expect(model.segments.map(({ count }) => count)).toEqual([20, 20, 0, 0]);
    expectClose(model.predict(X), y, 1e-6);
    const odd = { age: [99, -1], size: [3, 3] };
    expect(model.predict(odd)).toEqual(model.pooledEstimator.predict(odd));
  });
});
