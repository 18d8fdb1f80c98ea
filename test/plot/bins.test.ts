import { readFileSync } from "node:fs";
import { loadModel, TreeBinner } from "coppice";
import { readCsv } from "coppice/csv";
import { loadTitanic } from "coppice/datasets";
import { plotBins } from "coppice/plot";
import { expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { times } from "../support/random.js";
import { marksOf, readingBetween, textsOf } from "./support.js";

const { X, y } = loadTitanic();

test("puts the cuts where they are, and lists the bins with the one for missing values", () => {
  const x = { age: [0, 10, 20, 30, 40, 50, null] };
  const svg = plotBins(new TreeBinner({ nBins: 2 }).fit(x, [0, 0, 1, 1, 1, 0, 1]));
  const cuts = marksOf(svg, "line").filter((line) => line["stroke-dasharray"] && line.x1 === line.x2);
  expectClose(
    cuts.map(({ x1 }) => readingBetween(svg, "0", "50")(x1)),
    [15],
    1e-3,
  );
  expect(textsOf(svg).slice(-12)).toEqual([
    ...["≤ 15", "2", "0%", "0% to 65.8%"],
    ...["> 15", "4", "75%", "30.1% to 95.4%"],
    ...["(missing)", "1", "100%", "20.7% to 100%"],
  ]);
});

test("gives each group of categories a row", () => {
  const svg = plotBins(new TreeBinner({ nBins: 2 }).fit(["a", "b", "c", "c"], [1, 2, 8, 9]));
  expect(textsOf(svg).join("|")).toContain("a, b|1.50 (2 rows)|c|8.50 (2 rows)");
});

test("draws each bin's interval around its mean", () => {
  const binner = new TreeBinner().fit(X.select("Sex"), y);
  const svg = plotBins(binner);
  const percentAt = readingBetween(svg, "0%", "60%");
  const bands = marksOf(svg, "rect").filter(({ height }) => height === 18);
  expectClose(
    bands.flatMap(({ x, width }) => [percentAt(x), percentAt(x + width)]),
    binner.bins.flatMap(({ meanLower, meanUpper }) => [100 * meanLower, 100 * meanUpper]),
    1e-3,
  );
});

test.each([12, 40])("lists special and missing values after %i ranges", (nBins) => {
  const binner = new TreeBinner({ nBins, minBinShare: 0, monotonic: null, specialValues: [24] }).fit(
    X.select("Age"),
    y,
  );
  const texts = textsOf(plotBins(binner, { width: 300 }));
  const counts = ["= 24", "(missing)"].map((label) => texts[texts.indexOf(label) + 1]);
  expect(counts).toEqual(["30", "177"]);
  expect(texts.includes("The table lists the first 24 ranges.")).toBe(nBins > 24);
});

test("lists every category of a bin whole, the commonest first, however narrow it is", () => {
  const names = times(25, (i) => `Handlers-cleaners-${i}`);
  const full = new TreeBinner({ nBins: 1 }).fit(
    names.flatMap((name, i) => times(10 + i, () => name)),
    times(550),
  );
  expect(textsOf(plotBins(full, { width: 300 })).join(" ")).toContain(names.toReversed().join(", "));
});

test("wraps the label of a range of instants, and writes durations as they were read", () => {
  const when = times(3, (i) => new Date(Date.UTC(2024, 5, 20, 13, 2 * i, 7)));
  const narrow = plotBins(new TreeBinner().fit({ when }, [1.5, 2, 3]), { width: 300 });
  expect(textsOf(narrow).join(" ")).toContain("(2024-06-20 13:01:07, 2024-06-20 13:03:07]");
  const texts = textsOf(
    plotBins(new TreeBinner().fit(readCsv("time\n20:00\n22:28\n22:29\n30:00"), [0, 0, 1, 1])),
  );
  expect(texts).toEqual(expect.arrayContaining(["22:28", "≤ 22:28", "> 22:28", "25:00"]));
});

test("explains the pool of rare categories where there is one", () => {
  const explains = (name) =>
    plotBins(new TreeBinner().fit(X.select(name), y)).includes("pool of rare categories");
  expect(["Cabin", "Embarked"].map(explains)).toEqual([true, false]);
});

test("shows any class as a binner of that class shows it", () => {
  for (const [target, shown] of [
    [X.numbers("Pclass"), 1],
    [y, 0],
  ]) {
    const options = { task: "classification", cuts: [10, 30] };
    const [last, own] = [null, shown].map((posLabel) =>
      new TreeBinner({ ...options, posLabel }).fit(X.select("Fare"), target),
    );
    expect(plotBins(last, { class: shown })).toBe(plotBins(own));
    expect(plotBins(last)).not.toBe(plotBins(own));
    expectError(() => plotBins(last, { class: 7 }), "INVALID_TARGET", "no class 7");
  }
  expectError(
    () => plotBins(new TreeBinner().fit([1, 2, 3], [1.5, 2, 3]), { class: 1 }),
    "INVALID_OPTION",
    "numbers",
  );
});

test("a binner from format 1 has dots for its own class only, and no interval for amounts", () => {
  const open = (name) => loadModel(readFileSync(`test/fixtures/models/format-1/${name}.coppice`));
  const { size } = open("TreeDiscretizer").binners;
  const hasDots = (shown) => marksOf(plotBins(size, { class: shown }), "circle").length > 0;
  expect(size.classes.map(hasDots)).toEqual([false, false, true]);
  expect(plotBins(open("TreeBinner"))).not.toContain("95%");
});
