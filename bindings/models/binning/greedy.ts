// Cuts, and an order of categories, from a decision tree on the one variable.

import { numberColumn } from "../../data/column.js";
import { Table } from "../../data/table.js";
import { DecisionTreeClassifier, DecisionTreeRegressor } from "../trees/decision-tree.js";
import type { GrowthOptions } from "../trees/options.js";
import type { TreeStructure } from "../trees/structure.js";
import type { Observations } from "./observations.js";
import type { Trend } from "./options.js";
import { channelsOf } from "./outcome.js";

export interface Constraints {
  readonly binLimit: number;
  /** The least share of the rows' weight in a bin. */
  readonly minShare: number;
  readonly trend: Trend | null;
}

/** For a count of bins up to the limit, the ascending cuts that make at most so many. */
export type CutsByCount = (binCount: number) => Float64Array;

/**
 * One tree serves every count, since a tree grown best-first begins with each smaller one. A tree cannot be held to a
 * peak or a valley, so under those its cuts are free.
 */
export function greedyCuts(data: Observations, { binLimit, minShare, trend }: Constraints): CutsByCount {
  const { tree } = growTree(data, asTable(data.x), {
    maxLeafNodes: binLimit,
    minWeightFractionLeaf: minShare,
    monotonicCst: trend === "increasing" ? [1] : trend === "decreasing" ? [-1] : null,
  });
  const thresholds = Float64Array.from(splitsBestFirst(tree), (node) => tree.threshold[node]);
  return (binCount) => thresholds.slice(0, binCount - 1).sort();
}

/** Where `x` holds codes below `codeCount`: for each code, the place of its leaf from left to right. */
export function leafPlaces(
  data: Observations,
  codeCount: number,
  { binLimit, minShare }: Constraints,
): Int32Array {
  const categories = Array.from({ length: codeCount }, (_, code) => String(code).padStart(5, "0"));
  const coded = (values: Float64Array): Table =>
    new Table([{ name: "x", type: "text", values, categories }], values.length);
  const model = growTree(data, coded(data.x), {
    maxLeafNodes: binLimit,
    minWeightFractionLeaf: minShare,
  });
  const { childrenLeft, childrenRight, nodeCount } = model.tree;
  const places = new Int32Array(nodeCount);
  for (let place = 0, pending = [0]; pending.length > 0; place++) {
    const node = pending.pop() as number;
    places[node] = place;
    if (childrenLeft[node] >= 0) pending.push(childrenRight[node], childrenLeft[node]);
  }
  return model.apply(coded(Float64Array.from(categories.keys()))).map((leaf) => places[leaf]);
}

function asTable(x: Float64Array): Table {
  return new Table([numberColumn("x", x)], x.length);
}

/** With two classes, the squared error of a 0 or 1 is half the Gini impurity, so a regressor finds the same cuts. */
function growTree(
  data: Observations,
  X: Table,
  options: GrowthOptions,
): DecisionTreeClassifier | DecisionTreeRegressor {
  const model =
    channelsOf(data) > 1 ? new DecisionTreeClassifier(options) : new DecisionTreeRegressor(options);
  return model.fit(X, data.values, { sampleWeight: data.weights });
}

function splitsBestFirst(tree: TreeStructure): number[] {
  const { childrenLeft, childrenRight, weightedNNodeSamples: weights, value } = tree;
  const gains = weights.map((weight, node) => {
    const [left, right] = [childrenLeft[node], childrenRight[node]];
    if (left < 0) return 0;
    const others = value.row(right);
    const distance = value
      .row(left)
      .reduce((sum, mean, k) => sum + (mean - others[k]) * (mean - others[k]), 0);
    return distance * weights[left] * (weights[right] / weight);
  });
  const isSplit = (node: number): boolean => childrenLeft[node] >= 0;
  const order: number[] = [];
  for (let open = [0].filter(isSplit); open.length > 0; ) {
    const best = open.reduce((a, b) => (gains[b] > gains[a] ? b : a));
    order.push(best);
    open = open.flatMap((node) =>
      node === best ? [childrenLeft[node], childrenRight[node]].filter(isSplit) : node,
    );
  }
  return order;
}
