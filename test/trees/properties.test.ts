import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  ExtraTreesClassifier,
  ExtraTreesRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
} from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { rowsByNode } from "../support/oracle";
import { seeded, times } from "../support/random";
import { randomTable } from "../support/tables";

const columns = ["continuous", "withMissing", "few", "sparse", "text"];
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const leavesOf = (tree) => times(tree.nodeCount).filter((node) => tree.childrenLeft[node] < 0);
const lossAt = (tree, node) =>
  (tree.weightedNNodeSamples[node] * tree.impurity[node]) / tree.weightedNNodeSamples[0];

describe.each([
  { Tree: DecisionTreeClassifier, classCount: 2, criterion: "gini" },
  { Tree: DecisionTreeClassifier, classCount: 6, criterion: "log_loss" },
  { Tree: DecisionTreeRegressor, classCount: 0, criterion: "squared_error" },
  { Tree: DecisionTreeRegressor, classCount: 0, criterion: "absolute_error" },
])("$criterion with $classCount classes", ({ Tree, classCount, criterion }) => {
  const tables = times(4, (seed) =>
    randomTable(seed, { rowCount: 250, columns, classCount, weights: "counts" }),
  );
  const train = ({ X, y, w }, options) => new Tree({ criterion, ...options }).fit(X, y, { sampleWeight: w });
  const outputs = (model, X) => (classCount ? model.predictProba(X).data : model.predict(X));

  test.each(["best", "random"])(
    "an unrestricted tree fits its rows exactly, with the %s splitter",
    (splitter) => {
      for (const { X, y } of tables) expect([...train({ X, y }, { splitter }).predict(X)]).toEqual(y);
    },
  );

  test.each(["best", "random"])(
    "limits on depth, leaves, rows and weight hold, with the %s splitter",
    (splitter) => {
      for (const table of tables) {
        const grow = (options) => train(table, { splitter, ...options });
        const least = ({ tree }, sizes, nodes = leavesOf(tree)) =>
          Math.min(...nodes.map((node) => tree[sizes][node]));
        const usable = table.w.filter((weight) => weight > 0).length;
        expect(grow({ maxDepth: 4 }).getDepth()).toBe(4);
        expect(grow({ maxLeafNodes: 13 }).getNLeaves()).toBe(13);
        expect(least(grow({ minSamplesLeaf: 9 }), "nNodeSamples")).toBeGreaterThanOrEqual(9);
        expect(least(grow({ minSamplesLeaf: 0.1 }), "nNodeSamples")).toBeGreaterThanOrEqual(0.1 * usable);
        expect(least(grow({ minWeightFractionLeaf: 0.1 }), "weightedNNodeSamples")).toBeGreaterThanOrEqual(
          0.1 * total(table.w),
        );
        const model = grow({ minSamplesSplit: 30 });
        const splits = times(model.tree.nodeCount).filter((node) => model.tree.childrenLeft[node] >= 0);
        expect(least(model, "nNodeSamples", splits)).toBeGreaterThanOrEqual(30);
      }
    },
  );

  test("every split achieves the minimum gain, and no leaf could", () => {
    for (const table of tables) {
      const { tree } = train(table, { minImpurityDecrease: 0.01 });
      const reaching = rowsByNode(tree, table.rows);
      const gainAt = (own, node) =>
        lossAt(own, node) - lossAt(own, own.childrenLeft[node]) - lossAt(own, own.childrenRight[node]);
      expect(tree.nodeCount).toBeGreaterThan(1);
      reaching.forEach((rows, node) => {
        if (tree.childrenLeft[node] >= 0) {
          expect(gainAt(tree, node)).toBeGreaterThan(0.01 - 1e-12);
          return;
        }
        const part = { X: rows.map(({ x }) => x), y: rows.map(({ y }) => y), w: rows.map(({ w }) => w) };
        const stump = train({ ...part, X: part.X.map((x) => x.slice(0, 4)) }, { maxDepth: 1 }).tree;
        if (stump.nodeCount > 1)
          expect((gainAt(stump, 0) * total(part.w)) / total(table.w)).toBeLessThan(0.01);
      });
    }
  });

  test("whole weights equal repeated rows", () => {
    for (const table of tables) {
      const repeated = table.rows.flatMap((row) => times(row.w, () => row));
      const plain = train({ X: repeated.map(({ x }) => x), y: repeated.map(({ y }) => y) }, {});
      const weighted = train(table, {});
      expect([weighted.tree.feature, weighted.tree.threshold]).toEqual([
        plain.tree.feature,
        plain.tree.threshold,
      ]);
      const X = repeated.map(({ x }) => x);
      expectClose(outputs(weighted, X), outputs(plain, X));
    }
  });

  test("each alpha of the pruning path gives its impurity, and a subtree of the tree before", () => {
    const table = tables[0];
    const path = new Tree({ criterion }).costComplexityPruningPath(table.X, table.y, {
      sampleWeight: table.w,
    });
    let finer = train(table, {}).apply(table.X);
    let model: unknown;
    for (const ccpAlpha of new Set(path.ccpAlphas)) {
      if (ccpAlpha === 0) continue;
      model = train(table, { ccpAlpha });
      const impurity = total(leavesOf(model.tree).map((leaf) => lossAt(model.tree, leaf)));
      expectClose(impurity, path.impurities[path.ccpAlphas.lastIndexOf(ccpAlpha)]);
      const coarser = model.apply(table.X);
      const merged = new Map(Array.from(finer, (leaf, row) => [leaf, coarser[row]]));
      expect(finer.map((leaf) => merged.get(leaf))).toEqual(coarser);
      finer = coarser;
    }
    expect(model.getNLeaves()).toBe(1);
  });

  test("a pruned tree minimises impurity plus alpha times its leaves", () => {
    const cost = (tree, node, alpha) => {
      const asLeaf = lossAt(tree, node) + alpha;
      if (tree.childrenLeft[node] < 0) return asLeaf;
      return Math.min(
        asLeaf,
        cost(tree, tree.childrenLeft[node], alpha) + cost(tree, tree.childrenRight[node], alpha),
      );
    };
    for (const ccpAlpha of [0.002, 0.01, 0.03]) {
      const { tree } = train(tables[1], { ccpAlpha });
      expectClose(
        total(leavesOf(tree).map((leaf) => lossAt(tree, leaf) + ccpAlpha)),
        cost(train(tables[1], {}).tree, 0, ccpAlpha),
      );
    }
  });

  test("constant targets give one leaf", () => {
    expect(train({ X: tables[0].X, y: tables[0].y.map(() => 3) }, {}).getNLeaves()).toBe(1);
  });
});

test.each([{ maxLeafNodes: 7 }, { ccpAlpha: 0.01 }, { maxDepth: 3 }])(
  "with %o, every node holds the class shares of its rows",
  (options) => {
    const { X, y, rows } = randomTable(7, { rowCount: 300, columns, classCount: 5 });
    const model = new DecisionTreeClassifier(options).fit(X, y);
    const shares = rowsByNode(model.tree, rows).map((own) =>
      model.classes.map((label) => own.filter((row) => row.y === label).length / own.length),
    );
    expect(model.tree.value.toArray()).toEqual(shares);
    expect(model.predictProba(X).toArray()).toEqual(Array.from(model.apply(X), (leaf) => shares[leaf]));
  },
);

describe.each([DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier])("%o", (Model) => {
  test.each([2, 4])("class weights equal the matching row weights, for %i classes", (classCount) => {
    const { X, y } = randomTable(1, { rowCount: 150, columns, classCount });
    const predicted = (classWeight, sampleWeight?) =>
      new Model({ maxDepth: 4, classWeight }).fit(X, y, { sampleWeight }).predictProba(X).data;
    expect(predicted({ 1: 3.5 })).toEqual(
      predicted(
        null,
        y.map((label) => (label === 1 ? 3.5 : 1)),
      ),
    );
    const balancing = y.map((label) => y.length / (classCount * y.filter((other) => other === label).length));
    expect(predicted("balanced")).toEqual(predicted(null, balancing));
  });

  test.each([2, 7])("probabilities of %i classes sum to one, and the highest is predicted", (classCount) => {
    const { X, y } = randomTable(2, { rowCount: 200, columns, classCount });
    const model = new Model({ minSamplesLeaf: 4 }).fit(X, y);
    const rows = model.predictProba(X).toArray();
    expectClose(
      rows.map(total),
      rows.map(() => 1),
    );
    expect(model.predict(X)).toEqual(rows.map((row) => model.classes[row.indexOf(Math.max(...row))]));
    expectClose(total(model.featureImportances), 1);
  });

  test("missingness that tells the class is learned", () => {
    const random = seeded(4);
    const y = times(600, () => random.below(2));
    const X = y.map((label) => [random.next() < (label ? 0.95 : 0.05) ? null : random.next()]);
    expect(
      new Model({ minSamplesLeaf: 20 })
        .fit(X.slice(300), y.slice(300))
        .score(X.slice(0, 300), y.slice(0, 300)),
    ).toBeGreaterThan(0.9);
  });
});

test.each(["squared_error", "poisson"])("under %s, training predictions sum to the targets", (criterion) => {
  const { X, y } = randomTable(3, { rowCount: 300, columns });
  expectClose(total(new DecisionTreeRegressor({ criterion, maxDepth: 5 }).fit(X, y).predict(X)), total(y));
});

test("under absolute error, a leaf predicts its median", () => {
  const median = (y, sampleWeight?) =>
    new DecisionTreeRegressor({ criterion: "absolute_error" })
      .fit(
        y.map(() => [0]),
        y,
        { sampleWeight },
      )
      .predict([[0]])[0];
  expect([median([9, 1, 100]), median([4, 1, 100, 2]), median([4, 1, 100], [1, 1, 3])]).toEqual([9, 3, 100]);
});

describe("monotonic constraints", () => {
  test.each([
    [DecisionTreeRegressor, {}],
    [DecisionTreeRegressor, { criterion: "absolute_error" }],
    [DecisionTreeRegressor, { criterion: "poisson", maxLeafNodes: 30 }],
    [DecisionTreeClassifier, { criterion: "entropy", ccpAlpha: 0.001 }],
    [RandomForestClassifier, { nEstimators: 10 }],
    [RandomForestRegressor, { nEstimators: 10 }],
    [ExtraTreesRegressor, { nEstimators: 10 }],
  ])("hold in %o with %o", (Model, options) => {
    for (const seed of times(5)) {
      const model = new Model({ ...options, monotonicCst: [1, -1, 0, 0, 0] });
      const classCount = model.task === "classification" ? 2 : 0;
      const { X, y, w } = randomTable(seed, { rowCount: 300, columns, classCount, weights: "spread" });
      model.fit(X, y, { sampleWeight: w });
      const output = (rows) => (classCount ? model.predictProba(rows).forClass(1) : model.predict(rows));
      expect(new Set(output(X)).size).toBeGreaterThan(3);
      for (const [column, sign] of [
        [0, 1],
        [1, -1],
      ]) {
        const curves = times(25, (step) => output(X.map((row) => row.with(column, step / 4 - 3))));
        const falls = curves
          .slice(1)
          .some((next, step) => next.some((value, row) => sign * (value - curves[step][row]) < 0));
        expect(falls).toBe(false);
      }
    }
  });

  test("are refused where there is no order", () => {
    const X = { size: [1, 2, 3], port: ["a", "b", "c"] };
    const train = (monotonicCst, y) => () => new DecisionTreeClassifier({ monotonicCst }).fit(X, y);
    expectError(train({ port: 1 }, [0, 1, 1]), "INVALID_OPTION", '"port"', "text");
    expectError(train({ size: 1 }, [0, 1, 2]), "INVALID_OPTION", "3 classes");
    expectError(train([1], [0, 1, 1]), "INVALID_OPTION", "1 value for 2 columns");
    expectError(train({ sise: 1 }, [0, 1, 1]), "UNKNOWN_COLUMN", '"size"');
  });
});
