import { readdirSync, readFileSync } from "node:fs";
import {
  AdaBoostClassifier,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  exportText,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  LinearRegression,
} from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { plotTree } from "coppice/plot";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { asRows, times } from "../support/random.js";
import { curved, letters, titanic } from "./gallery.js";
import { nodesOf, textsOf } from "./support.js";

const linesOf = (svg) => [...nodesOf(svg).values()].map(({ lines }) => lines);
const markedIn = (svg) => [...nodesOf(svg)].filter(([, { isMarked }]) => isMarked).map(([node]) => node);

describe("a node", () => {
  test("shows its question, class, rows and impurity", () => {
    // 233 of 314 women survived, and 109 of 577 men.
    const svg = plotTree(titanic().tree, { maxDepth: 1, classNames: ["Died", "Survived"] });
    expect(linesOf(svg)).toEqual([
      ["Sex is male", "Died · 61.6%", "891 rows", "gini 0.473"],
      ["Died · 81.1%", "577 rows", "gini 0.306", "4 leaves folded"],
      ["Survived · 74.2%", "314 rows", "gini 0.383", "4 leaves folded"],
    ]);
  });

  test("of a regressor shows its mean and error", () => {
    const tree = new DecisionTreeRegressor({ maxDepth: 1 }).fit({ t: [-8, -7, -1] }, [10, 12, 32]);
    expect(linesOf(plotTree(tree))).toEqual([
      ["t ≤ −4", "value 18", "3 rows", "MSE 98.7"],
      ["value 11", "2 rows", "MSE 1"],
      ["value 32", "1 row", "MSE 0"],
    ]);
  });

  test("of many classes sums the leaves that are folded into it, by weight", () => {
    const tree = new DecisionTreeClassifier().fit(asRows([1, 2, 3, 4]), ["a", "b", "c", "c"], {
      sampleWeight: [5, 1, 1, 1],
    });
    expect(linesOf(plotTree(tree, { maxDepth: 0 }))).toEqual([
      ["a · 62.5%", "4 rows", "gini 0.531", "3 leaves folded"],
    ]);
  });

  test("tells close, large predictions apart", () => {
    const tree = new DecisionTreeRegressor().fit([[0], [1]], [5e6 + 0.25, 5e6 + 0.5]);
    expect(textsOf(plotTree(tree))).toEqual(
      expect.arrayContaining(["value 5,000,000.25", "value 5,000,000.5"]),
    );
  });

  test("keeps its threshold however long the column's name is", () => {
    const tree = new DecisionTreeClassifier().fit({ ["long ".repeat(99)]: [1, 2] }, [0, 1]);
    expect(linesOf(plotTree(tree))[0]).toContain("≤ 1.5");
  });

  test("never says that the number shown goes left when rows that hold it go right", () => {
    const questionOn = (x) => linesOf(plotTree(new DecisionTreeClassifier().fit({ x }, [0, 1])))[0][0];
    expect(
      [
        [0.9999999, 1],
        [1, 1.0000001],
        [0.1, 0.7],
      ].map(questionOn),
    ).toEqual(["x < 1", "x ≤ 1", "x ≤ 0.4"]);
    const xgboost = fromOnnx(readFileSync(new URL("../fixtures/onnx/xgboost-two.onnx", import.meta.url)));
    expect(nodesOf(plotTree(xgboost)).get(5).lines[0]).toMatch(/^x3 < 1\b/);
  });

  test("is all there is of a tree with one leaf", () => {
    const tree = new DecisionTreeClassifier().fit([[1], [2]], [7, 7]);
    expect(linesOf(plotTree(tree))).toEqual([["class 7 · 100%", "2 rows", "gini 0"]]);
  });
});

describe("folding", () => {
  test("draws a tree of 7,000 leaves in 16 boxes, which account for every leaf", () => {
    const folds = textsOf(plotTree(curved().tree)).filter((text) => text.endsWith("leaves folded"));
    expect(folds).toHaveLength(16);
    expect(folds.reduce((sum, text) => sum + Number(text.replace(/\D/g, "")), 0)).toBe(7000);
  });

  test("leaves a deep, thin tree whole", () => {
    const tree = new DecisionTreeClassifier().fit(
      asRows(times(12)),
      times(12, (i) => i % 2),
    );
    expect(nodesOf(plotTree(tree)).size).toBe(23);
  });

  test("is off with maxDepth: null", () => {
    const { tree } = letters();
    expect(nodesOf(plotTree(tree, { maxDepth: null })).size).toBe(tree.tree.nodeCount);
  });

  test("is needed beyond 20,000 nodes", () => {
    const tree = new DecisionTreeRegressor().fit(asRows(times(10_001)), times(10_001));
    expectError(() => plotTree(tree, { maxDepth: null }), "LIMIT_EXCEEDED", "20,001 nodes", "maxDepth");
  });
});

describe("highlight", () => {
  test("marks the nodes of decisionPath, below the fold too", () => {
    const { X, tree } = letters();
    for (const row of X.slice(0, 10)) {
      expect(markedIn(plotTree(tree, { highlight: row, maxDepth: 1 }))).toEqual(
        tree.decisionPath([row])[0].nodes,
      );
    }
  });

  test("takes a record, a list of cells or a table", () => {
    const { X, tree } = titanic();
    const [record] = X.take([5]).toRecords();
    const expected = plotTree(tree, { highlight: X.take([5]) });
    for (const highlight of [record, [record], Object.values(record)])
      expect(plotTree(tree, { highlight })).toBe(expected);
    expectError(() => plotTree(tree, { highlight: X }), "SHAPE_MISMATCH", "891 rows");
  });
});

test("one tree of a forest is drawn as that tree alone would be", () => {
  const { forest, XTest } = titanic();
  const options = { title: "Tree", subtitle: "", highlight: XTest.take([0]) };
  expect(plotTree(forest, { ...options, tree: 4 })).toBe(plotTree(forest.estimators[4], options));
  expectError(() => plotTree(forest, { tree: 20 }), "INVALID_OPTION", "from 0 to 19");
});

describe("a boosted tree", () => {
  const STUMPS = { l2Regularization: 0, maxIter: 2, maxLeafNodes: 2, learningRate: 0.5, minSamplesLeaf: 1 };

  test("shows what it adds, and its gain in place of an impurity", () => {
    // From a mean of 5, the residuals are -4 and 4, and the cut removes 4 · 4² of squared error.
    const model = new HistGradientBoostingRegressor(STUMPS).fit({ x: [1, 2, 3, 4] }, [1, 1, 9, 9]);
    expect(linesOf(plotTree(model))).toEqual([
      ["x ≤ 2.5", "0", "4 rows", "gain 64"],
      ["−2", "2 rows"],
      ["+2", "2 rows"],
    ]);
    expect(textsOf(plotTree(model, { tree: 1 }))).toEqual(
      expect.arrayContaining(["−1", "+1", "Added to the prediction"]),
    );
  });

  test("says which score it adds to", () => {
    const X = asRows(times(6));
    const legendOf = (model, tree = 0) =>
      textsOf(plotTree(model, { tree })).find((text) => text.startsWith("Added"));
    const classifier = new HistGradientBoostingClassifier(STUMPS);
    expect(legendOf(classifier.fit(X, [..."aaabbb"]))).toBe("Added to the log odds of b");
    expect(legendOf(classifier.fit(X, [..."aabbcc"]), 5)).toBe("Added to the score of c");
    const counts = new HistGradientBoostingRegressor({ ...STUMPS, loss: "poisson" }).fit(X, times(6));
    expect(legendOf(counts)).toBe("Added to the log of the prediction");
  });
});

test("an AdaBoost tree shows its class shares and the weight of its vote", () => {
  // The first stump gets one row of five wrong, which earns it ln(4).
  const model = new AdaBoostClassifier({ nEstimators: 2 }).fit(asRows(times(5)), [..."aabba"]);
  expect(linesOf(plotTree(model))[2]).toEqual(["b · 66.7%", "3 rows", "gini 0.444"]);
  expect(textsOf(plotTree(model)).join(" ")).toContain("One of 2 trees. Its vote weighs 1.39");
});

describe("an imported tree", () => {
  const folder = new URL("../fixtures/onnx/", import.meta.url);

  test("shows questions and leaves, and neither rows nor impurities", () => {
    const tree = new DecisionTreeRegressor({ maxDepth: 1 }).fit({ x: [1, 2, 8] }, [10, 12, 32]);
    expect(linesOf(plotTree(fromOnnx(toOnnx(tree))))).toEqual([
      ["x ≤ 5 or is missing"],
      ["value 11"],
      ["value 32"],
    ]);
  });

  test("whose leaves hold scores for several classes does not pass them off as shares", () => {
    // One tree's whole vote is 3 / (3 - 1)² of a score.
    const model = new AdaBoostClassifier({ nEstimators: 1 }).fit(asRows(times(6)), [..."aaabbc"]);
    expect(linesOf(plotTree(fromOnnx(toOnnx(model)))).slice(1)).toEqual([["a · +0.75"], ["b · +0.75"]]);
  });

  test.each(
    readdirSync(folder).filter((file) => /^(sklearn-(forest|tree)|lightgbm-cat|xgboost-t)/.test(file)),
  )("of %s gives every leaf a value", (file) => {
    const boxes = linesOf(plotTree(fromOnnx(readFileSync(new URL(file, folder))), { maxDepth: null }));
    const valued = boxes.filter((lines) => /^([+−]?[\d.e−]+|value .*|.* · [\d.]+%)$/.test(lines.join()));
    expect(valued).toHaveLength((boxes.length + 1) / 2);
  });
});

test("a legend of 26 classes names the seven that have a colour", () => {
  expect(textsOf(plotTree(letters().tree))).toContain("19 other classes");
});

test("other models, unfitted trees and a wrong count of class names are refused", () => {
  expectError(
    () => plotTree(new LinearRegression().fit([[1], [2]], [1, 2])),
    "INVALID_INPUT",
    "LinearRegression",
  );
  expectError(() => plotTree(new DecisionTreeClassifier()), "NOT_FITTED");
  expectError(() => plotTree(titanic().tree, { classNames: ["Died"] }), "INVALID_OPTION", "1 name", "0, 1");
});

test("a folded box opens as the branch below its node", () => {
  const { tree } = titanic();
  const folded = Array.from(plotTree(tree, { maxDepth: 1 }).matchAll(/data-node="(\d+)" data-folded="4"/g));
  expect(folded.map(([, node]) => Number(node))).toEqual([1, 2]);
  const whole = nodesOf(plotTree(tree));
  const [men, women] = [1, 2].map((root) => nodesOf(plotTree(tree, { root })));
  expect([men.size, women.size]).toEqual([7, 7]);
  expect(new Map([[0, whole.get(0)], ...men, ...women])).toEqual(whole);
  expect(nodesOf(plotTree(tree, { root: 2, maxDepth: 1 })).size).toBe(3);
  // The first passenger is a man.
  expect(markedIn(plotTree(tree, { root: 2, highlight: titanic().X.take([0]) }))).toEqual([]);
  expectError(() => plotTree(tree, { root: 15 }), "INVALID_OPTION", "root");
});

test("a list has every box of the tree in a phone's width, each before its branches", () => {
  const { tree } = titanic();
  const svg = plotTree(tree, { direction: "list" });
  expect(nodesOf(svg)).toEqual(nodesOf(plotTree(tree, { direction: "right" })));
  expect(Number(svg.match(/width="(\d+)"/)[1])).toBeLessThanOrEqual(350);
  const { childrenLeft, childrenRight } = tree.tree;
  const below = (node) =>
    node < 0 ? [] : [node, ...below(childrenLeft[node]), ...below(childrenRight[node])];
  expect([...nodesOf(svg).keys()]).toEqual(below(0));
});

test.each([
  [["22:27", "22:29", "1:04:56"], "22:28"],
  [["2024-06-19", "2024-06-21", "2024-07-01"], "2024-06-20"],
  [["2024-06-20T11:00Z", "2024-06-20T13:00Z", "2024-07-01"], "2024-06-20 12:00"],
])("a threshold among %j reads %s, in a picture and in text", (when, threshold) => {
  const tree = new DecisionTreeClassifier().fit({ when }, ["a", "b", "b"]);
  expect(linesOf(plotTree(tree))[0][0]).toBe(`when ≤ ${threshold}`);
  expect(exportText(tree)).toContain(`when <= ${threshold}: class a`);
});

test("formatValue writes what a regression tree predicts", () => {
  const tree = new DecisionTreeRegressor().fit([[1], [2]], [10, 20]);
  const texts = textsOf(plotTree(tree, { formatValue: (value) => `€${value}` }));
  expect(texts).toEqual(expect.arrayContaining(["value €15", "value €10", "value €20", "€10", "€20"]));
});
