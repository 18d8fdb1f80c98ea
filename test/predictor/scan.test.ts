import { HistGradientBoostingClassifier } from "coppice";
import { expect, test } from "vitest";
import { DenseFeatures } from "../../bindings/data/features";
import { EVERY_CLASS } from "../../bindings/engine/ensemble";
import { allocateNodes, LEAF } from "../../bindings/engine/nodes";
import { enableScanning } from "../../bindings/models/trees/scan";
import { plugins, predict } from "../../bindings/predictor/predict";
import { withWorkspace } from "../../bindings/runtime/workspace";
import { seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

enableScanning();

/** A column has thresholds to draw from, or a number of categories, of which one more stands for the unseen. */
const FEW = { thresholds: [-1, -0, 0, 0.5, 2] };
const MANY = { thresholds: times(900, (i) => 1 + i * Number.EPSILON) };
const ONE_STRIP = { thresholds: times(254) };
const EXTREME = { thresholds: [-1e308, -5e-324, 5e-324, 1e308, Number.POSITIVE_INFINITY] };
/** Cells are bytes but for a rare one, so that some strips of rows hold only bytes. */
const BYTES = {
  thresholds: [-1, 0, 0.5, 1, 7.5, 128, 254.5, 255, 256],
  others: [-1, -0, 0.5, 1e-20, 256, 2 ** 32],
};
const text = (categories) => ({ categories });

/** Splits a random leaf at a time, or for a chain always the newest. */
function randomTree(random, { columns, leaves, isChain, classCount }) {
  const root = {};
  const [nodes, open] = [[root], [root]];
  for (let count = random.pick(leaves); count > 1; count--) {
    const [node] = open.splice(
      isChain ? Math.max(open.length - 1 - random.below(2), 0) : random.below(open.length),
      1,
    );
    const feature = random.below(columns.length);
    const { thresholds, categories } = columns[feature];
    Object.assign(node, { feature, left: nodes.length, missingGoesLeft: random.next() < 0.5 });
    if (thresholds) node.threshold = random.pick(thresholds);
    else node.set = times((categories >> 3) + 1, () => random.below(256));
    nodes.push({}, {});
    open.push(...nodes.slice(-2));
  }
  for (const leaf of open) {
    leaf.value = random.normal();
    if (classCount)
      leaf.shares = random.pick([[1], [0.25, 0.75]]).map((share, k) => [2 * random.below(2) + k, share]);
  }
  return nodes;
}

function asArrays(tree) {
  const [sets, shares] = ["set", "shares"].map((key) => tree.flatMap((node) => node[key] ?? []));
  const nodes = allocateNodes([tree.length, sets.length, shares.length]);
  nodes.sets.set(sets);
  nodes.leafClasses.set(shares.map(([k]) => k));
  nodes.leafWeights.set(shares.map(([, share]) => share));
  nodes.weight.fill(1);
  tree.forEach((node, id) => {
    nodes.left[id] = node.left ?? LEAF;
    nodes.span[id] = (node.set ?? node.shares ?? []).length;
    nodes.missing[id] = Number(node.missingGoesLeft ?? 0);
    for (const key of ["feature", "threshold", "value"]) nodes[key][id] = node[key] ?? 0;
  });
  return nodes;
}

function plainWalk(tree, row) {
  let node = tree[0];
  while (node.left) {
    const cell = row[node.feature];
    const passes = node.set ? !((node.set[cell >> 3] >> (cell & 7)) & 1) : cell <= node.threshold;
    node = tree[node.left + Number(!(Number.isNaN(cell) ? node.missingGoesLeft : passes))];
  }
  return node;
}

function randomCell(random, { thresholds, categories, others }) {
  if (others) return random.pick(random.next() < 0.005 ? others : [0, 1, 7, 8, 128, 129, 254, 255]);
  if (categories) return random.below(categories + 1);
  const cell = random.pick(thresholds) + random.pick([0, 0, 0, Number.EPSILON, -0.5, 0.5]);
  return Number.isFinite(cell) ? cell : Number.MAX_VALUE;
}

const SHAPES = {
  "small trees": { columns: [FEW, EXTREME, FEW], leaves: [1, 2, 7, 31] },
  "columns of bytes": { columns: times(12, () => BYTES), leaves: [31] },
  "thousands of stumps": { columns: [FEW, MANY], leaves: [2], treeCount: 2000 },
  "a column with a full strip of thresholds": { columns: [ONE_STRIP], leaves: [60], treeCount: 100 },
  "columns with hundreds of thresholds": { columns: [MANY, MANY], leaves: [50], treeCount: 100 },
  "categories, few and many": { columns: [text(3), text(127), text(128), text(1024), FEW], leaves: [20] },
  "a tree per class": { columns: [FEW, MANY, text(9)], leaves: [12], outputCount: 5 },
  "leaves that hold classes": { columns: [FEW, MANY], leaves: [9, 300], classCount: 4, outputCount: 4 },
  "large trees among small ones": { columns: [FEW, MANY, text(40)], leaves: [3, 256, 257, 1500] },
  chains: { columns: [MANY, FEW], leaves: [8, 8, 8, 256, 700], isChain: true },
};

test.each(Object.entries(SHAPES))("scanning gives the bits of a plain walk for %s", (_, shape) => {
  const { columns, treeCount = 40, outputCount = 1, classCount } = shape;
  const random = seeded(treeCount + columns.length);
  const trees = times(treeCount, () => randomTree(random, shape));
  const members = trees.map((tree, i) => ({
    nodes: asArrays(tree),
    output: classCount ? EVERY_CLASS : i % outputCount,
    scale: random.next(),
  }));
  const baseline = Float64Array.from(times(outputCount, random.normal));
  const ensemble = { featureCount: columns.length, members, baseline, divisor: 3, link: "Identity" };
  for (const [rowCount, missing] of [
    [1153, 0.1],
    [512, 0],
    [127, 0.3],
  ]) {
    const rows = times(rowCount, () =>
      columns.map((column) => (random.next() < missing ? Number.NaN : randomCell(random, column))),
    );
    const expected = rows.flatMap((row) => {
      const sums = times(outputCount, () => 0);
      members.forEach(({ output, scale }, i) => {
        const { value, shares = [[output, value]] } = plainWalk(trees[i], row);
        for (const [k, share] of shares) sums[k] += scale * share;
      });
      return sums.map((sum, k) => baseline[k] + sum / 3);
    });
    const features = new DenseFeatures(columns.map(String), rowCount, Float64Array.from(rows.flat()));
    expect([...predict(ensemble, features)]).toEqual(expected);
    expect(withWorkspace((space) => plugins.fastPath.prepare(ensemble, rowCount, space))).toBeDefined();
  }
});

test("a boosted model predicts the same bits for a batch, on workers, and a row at a time", async () => {
  const { X, y } = randomTable(3, {
    rowCount: 900,
    columns: ["withMissing", "text", "continuous"],
    classCount: 3,
  });
  const model = new HistGradientBoostingClassifier({ maxIter: 20 }).fit(X, y);
  X[5][1] = "unseen";
  const expected = X.map((row) => [...model.predictProba([row]).data]);
  expect(model.predictProba(X).toArray()).toEqual(expected);
  expect((await model.predictProbaAsync(X, { threads: 2 })).toArray()).toEqual(expected);
});
