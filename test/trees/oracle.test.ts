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
  ["withMissing", "fewWithMissing"],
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
    columns: ["continuous", "withMissing"],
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

test.each([0, 2, 4])("mostly empty columns get the best cut, with %i classes", (classCount) => {
  const random = seeded(classCount);
  const rare = (share, other) => (random.next() < share ? other() : 0);
  const rows = times(600, () => {
    const x = [
      rare(0.03, () => 1),
      rare(0.08, () => 1 + random.below(40)),
      rare(0.08, () => (random.next() < 0.3 ? null : random.next())),
      rare(0.3, () => random.next()),
    ];
    const signal = 2 * x[0] + x[1] / 20 + (x[2] ?? 2) + x[3] + 1.5 * random.next();
    return { x, y: classCount ? Math.floor(signal) % classCount : signal, w: 1 + random.below(3) };
  });
  const table = { rows, X: rows.map(({ x }) => x), y: rows.map(({ y }) => y), w: rows.map(({ w }) => w) };
  const criterion = classCount ? "gini" : "squared_error";
  expectOptimal(table, { criterion, maxDepth: 8 });
  expectOptimal(table, { criterion, maxDepth: 4, minSamplesLeaf: 5 });
});

test.each([0, 2])(
  "small nodes get the best of more columns than one batch has, with %i classes",
  (classCount) => {
    const kinds = ["few", "continuous", "text", "ties", "constant", "fewWithMissing", "binary"];
    const columns = times(40, (j) => kinds[j % kinds.length]);
    for (const seed of [1, 2, 3]) {
      const table = randomTable(seed, { rowCount: 16, columns, classCount, weights: "spread", noise: 3 });
      expectOptimal(table, { criterion: classCount ? "gini" : "squared_error" });
    }
  },
);

test("random thresholds on a wide table are those of a search that skips no column", () => {
  // A limit on a leaf's weight that every row meets rules out no split, but it turns off the screening of columns.
  const { X, y } = randomTable(3, {
    rowCount: 60,
    columns: times(90, (j) => (j % 9 ? "continuous" : "withMissing")),
  });
  const thresholds = (options) =>
    new DecisionTreeRegressor({ splitter: "random", ...options }).fit(X, y).tree.threshold;
  expect(thresholds({})).toEqual(thresholds({ minWeightFractionLeaf: 1e-6 }));
});

test("reading a large table by row changes no split", () => {
  // Trees as shallow as the second get no such copy. Its splits are the first levels of the deeper one.
  const random = seeded(9);
  const [rowCount, width] = [20_000, 60];
  const levels = [200, 5_000, 2];
  const data = new Float64Array(rowCount * width).map((_, i) => random.below(levels[i % levels.length]));
  const y = times(
    rowCount,
    (row) =>
      data[row * width + 1] / 5_000 +
      data[row * width + 57] / 200 +
      data[row * width + 59] / 2 +
      random.next(),
  );
  const X = { data, shape: [rowCount, width] };
  const splits = (tree, node, depth) =>
    depth === 0
      ? []
      : [
          tree.feature[node],
          tree.threshold[node],
          splits(tree, tree.childrenLeft[node], depth - 1),
          splits(tree, tree.childrenRight[node], depth - 1),
        ];
  const [deep, shallow] = [12, 4].map((maxDepth) => new DecisionTreeRegressor({ maxDepth }).fit(X, y).tree);
  expect(splits(deep, 0, 4)).toEqual(splits(shallow, 0, 4));
});
