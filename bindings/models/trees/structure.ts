import { check } from "../../base/options.js";
import { wholeNumber } from "../../base/rules.js";
import { Matrix } from "../../data/matrix.js";
import type { Field } from "../../data/schema.js";
import { targetKindOf } from "../../data/target.js";
import { LEAF, type TreeNodes } from "../../engine/nodes.js";
import { Route } from "../../generated/kernels.js";
import { allocateResults } from "../../predictor/predict.js";
import { Conditions } from "./conditions.js";

/**
 * A fitted tree as arrays, one entry per node. Node 0 is the root. They are copies, so edits do not change the model.
 */
export class TreeStructure {
  readonly nodeCount: number;
  /** -1 at a leaf. */
  readonly childrenLeft: Int32Array;
  readonly childrenRight: Int32Array;
  /** The position in `featureNamesIn` of the column that a node tests; -1 at a leaf. */
  readonly feature: Int32Array;
  /** A row goes left when its value is at most this. `NaN` at a leaf and where the column is text. */
  readonly threshold: Float64Array;
  /** 1 where a missing value goes left. */
  readonly missingGoToLeft: Uint8Array;
  readonly impurity: Float64Array;
  readonly nNodeSamples: Int32Array;
  readonly weightedNNodeSamples: Float64Array;
  readonly #nodes: TreeNodes;
  readonly #classCount: number;
  readonly #conditions: Conditions;
  #value: Matrix | undefined;

  /** @internal */
  constructor(nodes: TreeNodes, fields: readonly Field[], classCount: number) {
    const { left, span } = nodes;
    this.nodeCount = left.length;
    this.childrenLeft = left.slice();
    this.childrenRight = left.map((child) => (child === LEAF ? LEAF : child + 1));
    this.feature = nodes.feature.slice();
    this.threshold = nodes.threshold.map((value, node) =>
      left[node] === LEAF || span[node] ? Number.NaN : value,
    );
    this.missingGoToLeft = nodes.missing.map((route) => route & Route.Left);
    this.impurity = nodes.impurity.slice();
    this.nNodeSamples = nodes.rows.slice();
    this.weightedNNodeSamples = nodes.weight.slice();
    this.#nodes = nodes;
    this.#classCount = classCount;
    this.#conditions = new Conditions(nodes, fields);
  }

  /** A row per node: its share of each class, or for regression its prediction. */
  get value(): Matrix {
    this.#value ??= nodeValues(this.#nodes, this.#classCount);
    return this.#value;
  }

  /** The categories that `node` sends left, with `"(other)"` for the pool; `null` unless it tests a text column. */
  categoriesLeft(node: number): string[] | null {
    check("categoriesLeft", "node", wholeNumber(0, this.nodeCount - 1), node);
    return this.#nodes.left[node] >= 0 && this.#nodes.span[node] > 0
      ? this.#conditions.categories(node, 0)
      : null;
  }
}

/** Each node's share of each class, or with a `classCount` of 0 its value. */
export function nodeValues(nodes: TreeNodes, classCount: number): Matrix {
  const { left, span, value, weight, leafClasses, leafWeights } = nodes;
  const width = Math.max(classCount, 1);
  const data = allocateResults(left.length, width);
  for (let node = left.length - 1, entry = leafClasses.length; node >= 0; node--) {
    const at = node * width;
    if (classCount === 0) {
      data[at] = value[node];
    } else if (targetKindOf(classCount) === "binary") {
      data[at + width - 1] = value[node];
      data[at] = 1 - value[node];
    } else if (left[node] === LEAF) {
      for (const first = entry - span[node]; entry > first; entry--) {
        data[at + leafClasses[entry - 1]] += leafWeights[entry - 1];
      }
    } else {
      for (let k = 0; k < width; k++)
        data[at + k] = data[left[node] * width + k] + data[(left[node] + 1) * width + k];
    }
  }
  if (targetKindOf(classCount) === "multiclass")
    for (let i = 0; i < data.length; i++) data[i] /= weight[Math.floor(i / width)];
  return new Matrix(data, [left.length, width]);
}
