import { DecisionTreeClassifier, DecisionTreeRegressor } from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect";
import { bestSplit, growBestFirst, IMPURITY, lossOf, meanOf, rowsByNode, weightOf } from "../support/oracle";
import { asRows, seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

function expectOptimal(table, options) {
  const { criterion, minSamplesLeaf, minWeightFractionLeaf = 0, maxDepth } = options;
  const Tree = ["gini", "entropy"].includes(criterion) ? DecisionTreeClassifier : DecisionTreeRegressor;
  const model = new Tree(options).fit(table.X, table.y, { sampleWeight: table.w });
  const { tree } = model;
  const rows = table.rows.filter(({ w }) => w > 0);
  const limits = { criterion, minSamplesLeaf, minLeafWeight: minWeightFractionLeaf * weightOf(rows) };
  const reaching = rowsByNode(tree, rows);
  const leaves = model.apply(rows.map(({ x }) => x));
  const depths = [0];
  reaching.forEach((own, node) => {
    expect(tree.nNodeSamples[node]).toBe(own.length);
    expectClose(
      [tree.weightedNNodeSamples[node], tree.impurity[node]],
      [weightOf(own), IMPURITY[criterion](own)],
    );
    const isPure = own.every(({ y }) => y === own[0].y);
    const best = isPure || depths[node] === maxDepth ? undefined : bestSplit(own, limits);
    const [left, right] = [tree.childrenLeft[node], tree.childrenRight[node]];
    expect(left >= 0, `whether node ${node} is split`).toBe(best !== undefined);
    if (!best) {
      expect(rows.filter((_, i) => leaves[i] === node)).toEqual(own);
      return;
    }
    depths[left] = depths[right] = depths[node] + 1;
    const gain =
      lossOf(own, criterion) - lossOf(reaching[left], criterion) - lossOf(reaching[right], criterion);
    expect(Math.abs(gain - best.gain), `gain at node ${node}`).toBeLessThan(1e-9 * lossOf(own, criterion));
  });
}

const TASKS = [
  { criterion: "gini", classCount: 2 },
  { criterion: "entropy", classCount: 2 },
  { criterion: "gini", classCount: 5 },
  { criterion: "entropy", classCount: 5 },
  { criterion: "gini", classCount: 40 },
  { criterion: "squared_error", classCount: 0 },
  { criterion: "poisson", classCount: 0 },
  { criterion: "absolute_error", classCount: 0 },
];

const LAYOUTS = [
  ["binary", "few", "ties", "constant"],
  ["continuous", "clustered"],
  ["sparse", "sparse", "few"],
  ["gaps", "fewWithGaps"],
];

describe.each(TASKS)("$criterion with $classCount classes", ({ criterion, classCount }) => {
  test.each(["none", "counts", "spread"])("every node has the best gain, with %s weights", (weights) => {
    LAYOUTS.forEach((columns, seed) => {
      expectOptimal(randomTable(seed, { rowCount: 110, columns, classCount, weights }), { criterion });
    });
  });

  test("every node has the best gain that the leaf limits allow", () => {
    LAYOUTS.forEach((columns, seed) => {
      const table = randomTable(10 + seed, { rowCount: 130, columns, classCount, weights: "spread" });
      expectOptimal(table, { criterion, minSamplesLeaf: 7 });
      expectOptimal(table, { criterion, minWeightFractionLeaf: 0.04 });
    });
  });

  test("large nodes have the best gain, with a strong signal and with nearly none", () => {
    for (const noise of [0.2, 20]) {
      const table = randomTable(20, { rowCount: 450, columns: ["continuous", "sparse"], classCount, noise });
      expectOptimal(table, { criterion, maxDepth: 2 });
    }
  });
});

test.each([
  { criterion: "gini", classCount: 2 },
  { criterion: "entropy", classCount: 2 },
  { criterion: "squared_error", classCount: 0 },
])("a text column gets the best of all subsets under $criterion", ({ criterion, classCount }) => {
  for (const seed of [1, 2, 3]) {
    const table = randomTable(seed, {
      rowCount: 150,
      columns: ["text", "text", "few"],
      classCount,
      weights: "spread",
    });
    expectOptimal(table, { criterion });
  }
});

test("with many classes, a text split comes close to the best of all subsets", () => {
  const ratios = times(20, (seed) => {
    const { X, y, rows } = randomTable(seed, { rowCount: 300, columns: ["text"], classCount: 5, noise: 0.7 });
    const [all, left, right] = rowsByNode(new DecisionTreeClassifier({ maxDepth: 1 }).fit(X, y).tree, rows);
    const gain = lossOf(all, "gini") - lossOf(left, "gini") - lossOf(right, "gini");
    return gain / bestSplit(rows, { criterion: "gini" }).gain;
  });
  expect(Math.min(...ratios)).toBeGreaterThan(0.9);
});

test("best-first growth makes the leaves that a plain search makes", () => {
  const { X, y, w, rows } = randomTable(5, {
    rowCount: 120,
    columns: ["continuous", "gaps"],
    weights: "spread",
  });
  for (const maxLeafNodes of [2, 3, 9]) {
    const predicted = new DecisionTreeRegressor({ maxLeafNodes }).fit(X, y, { sampleWeight: w }).predict(X);
    const leaves = growBestFirst(rows, maxLeafNodes, { criterion: "squared_error" });
    expectClose(
      predicted,
      rows.map((row) => meanOf(leaves.find((leaf) => leaf.includes(row)))),
    );
  }
});

test.each([2, 4])("a column of 150,000 distinct values gets the best cut for %i classes", (classCount) => {
  const random = seeded(classCount);
  const points = times(150_000, () => {
    const x = random.normal();
    return { x, y: random.next() < 0.02 * Math.tanh(x) ? 0 : random.below(classCount) };
  });
  const model = new DecisionTreeClassifier({ maxDepth: 1 }).fit(
    asRows(points.map(({ x }) => x)),
    points.map(({ y }) => y),
  );
  points.sort((a, b) => a.x - b.x);
  const left = times(classCount, () => 0);
  const right = times(classCount, (k) => points.filter(({ y }) => y === k).length);
  const purity = (counts, size) => counts.reduce((sum, count) => sum + count ** 2, 0) / size;
  const scores = points.slice(0, -1).map(({ y }, i) => {
    left[y]++;
    right[y]--;
    return purity(left, i + 1) + purity(right, points.length - i - 1);
  });
  const best = scores.reduce((at, score, i) => (score > scores[at] ? i : at), 0);
  expect(model.tree.threshold[0]).toBe(points[best].x / 2 + points[best + 1].x / 2);
});

test("copying subtrees into cache-sized blocks changes no split", () => {
  // Best-first growth uses no blocks. With room for every leaf and no ties, it must reach the same tree.
  const random = seeded(9);
  const [rowCount, width] = [70_000, 100];
  const data = new Float64Array(rowCount * width).map((_, i) =>
    i % width < 3 ? random.below(200) : random.next(),
  );
  const y = times(
    rowCount,
    (row) => Math.sin(data[row * width] / 20) + data[row * width + 50] + random.next(),
  );
  const X = { data, shape: [rowCount, width] };
  const predicted = (options) =>
    new DecisionTreeRegressor({ minSamplesLeaf: 60, ...options }).fit(X, y).predict(X);
  expectClose(predicted({}), predicted({ maxLeafNodes: rowCount }), 0);
});
