// The lists of a tree operator, checked, with ids turned into positions.

import { allRows, countWhile } from "../../../bindings/base/arrays.js";
import { show } from "../../../bindings/base/text.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { DataType, damagedFile, unsupportedFile } from "../format.js";
import type { Numbers } from "../protobuf.js";
import type { Feed } from "./feed.js";
import type { Operator } from "./operator.js";

const MODES = [
  "LEAF",
  "BRANCH_LEQ",
  "BRANCH_LT",
  "BRANCH_GTE",
  "BRANCH_GT",
  "BRANCH_EQ",
  "BRANCH_NEQ",
] as const;
const NONE = -1;

export type Mode = (typeof MODES)[number];

/** A *row* is a position in the `nodes_*` lists, and an *entry* a position in the lists of the leaves' weights. */
export class TreeTable {
  readonly modes: readonly Mode[];
  /** At a split, the position in `feeds` of its column. */
  readonly features: Numbers;
  readonly values: Numbers;
  readonly areValuesFloat32: boolean;
  readonly missingIsTrue: Numbers;
  /** Whether the file has that list at all. */
  readonly hasRoutes: boolean;
  readonly trueRows: Int32Array;
  readonly falseRows: Int32Array;
  /** Each tree's first row, which is its root. */
  readonly roots: readonly number[];
  readonly targets: Numbers;
  weights: Numbers;
  /** Each row's entries, as a linked list. */
  readonly #firstEntries: Int32Array;
  readonly #nextEntries: Int32Array;

  /** A classifier's weights have the `prefix` "class", and a regressor's "target". */
  constructor(
    operator: Operator,
    prefix: "class" | "target",
    targetCount: number,
    public feeds: readonly Feed[],
  ) {
    this.modes = operator.strings("nodes_modes") as readonly Mode[];
    const size = this.modes.length;
    if (size === 0) throw damagedFile(`${operator.type} has no nodes`);
    const ints = (name: string): Numbers => operator.list("ints", `nodes_${name}`, size);
    const [treeIds, trueIds, falseIds] = [ints("treeids"), ints("truenodeids"), ints("falsenodeids")];
    const index = new RowIndex(treeIds, ints("nodeids"));
    this.roots = index.roots;
    this.features = ints("featureids");
    this.values = operator.list("floats", "nodes_values", size);
    this.areValuesFloat32 = operator.tensor("nodes_values_as_tensor")?.dataType !== DataType.double;
    this.hasRoutes = operator.ints("nodes_missing_value_tracks_true").length > 0;
    this.missingIsTrue = this.hasRoutes ? ints("missing_value_tracks_true") : new Uint8Array(size);
    this.trueRows = new Int32Array(size);
    this.falseRows = new Int32Array(size);
    this.modes.forEach((mode, row) => {
      if (mode === "LEAF") return;
      this.#checkSplit(row, treeIds[row]);
      this.trueRows[row] = index.find(treeIds[row], trueIds[row]);
      this.falseRows[row] = index.find(treeIds[row], falseIds[row]);
    });

    this.targets = operator.ints(`${prefix}_ids`);
    const { length } = this.targets;
    if (length === 0) throw damagedFile(`${operator.type} has no values for its leaves`);
    this.weights = operator.list("floats", `${prefix}_weights`, length);
    const [trees, nodes] = ["treeids", "nodeids"].map((name) =>
      operator.list("ints", `${prefix}_${name}`, length),
    );
    this.#firstEntries = new Int32Array(size).fill(NONE);
    this.#nextEntries = new Int32Array(length);
    for (let entry = length - 1; entry >= 0; entry--) {
      const target = this.targets[entry];
      if (target < 0 || target >= targetCount) {
        throw damagedFile(`a leaf of tree ${trees[entry]} adds to ${prefix} ${target}, which does not exist`);
      }
      if (!Number.isFinite(this.weights[entry])) {
        throw damagedFile(`a leaf of tree ${trees[entry]} has the value ${this.weights[entry]}`);
      }
      const row = index.find(trees[entry], nodes[entry]);
      this.#nextEntries[entry] = this.#firstEntries[row];
      this.#firstEntries[row] = entry;
    }
  }

  feedAt(row: number): Feed {
    return this.feeds[this.features[row]];
  }

  testsEquality(row: number): boolean {
    return this.modes[row] === "BRANCH_EQ" || this.modes[row] === "BRANCH_NEQ";
  }

  forEachWeight(row: number, take: (target: number, weight: number) => void): void {
    for (let entry = this.#firstEntries[row]; entry !== NONE; entry = this.#nextEntries[entry]) {
      take(this.targets[entry], this.weights[entry]);
    }
  }

  #checkSplit(row: number, tree: number): void {
    const [mode, feature] = [this.modes[row], this.features[row]];
    if (!MODES.includes(mode)) throw unsupportedFile(`tree ${tree} has a node of the mode ${show(mode)}`);
    if (!this.feeds[feature]) {
      throw damagedFile(
        `tree ${tree} tests column ${feature}, but there are ${this.feeds.length} columns. skl2onnx writes such a ` +
          "file for an imputer with add_indicator=True",
      );
    }
    if (Number.isNaN(this.values[row])) throw damagedFile(`tree ${tree} compares a column with NaN`);
  }
}

/** Finds a row by the ids of its tree and node. */
class RowIndex {
  readonly roots: number[] = [];
  readonly #trees = new Map<number, { start: number; end: number }>();
  readonly #nodeIds: Numbers;
  /** Within each tree, its rows in the order of their ids. */
  readonly #order: Int32Array;

  constructor(treeIds: Numbers, nodeIds: Numbers) {
    this.#nodeIds = nodeIds;
    this.#order = allRows(nodeIds.length);
    for (let start = 0, end = 0; start < treeIds.length; start = end) {
      const tree = treeIds[start];
      while (treeIds[end] === tree) end++;
      if (this.#trees.has(tree)) throw damagedFile(`the nodes of tree ${tree} are not listed together`);
      checkLimit("trees", this.roots.push(start), LIMITS.trees, "Export a smaller model.");
      this.#trees.set(tree, { start, end });
      const rows = this.#order.subarray(start, end).sort((a, b) => nodeIds[a] - nodeIds[b]);
      const twin = rows.find((row, k) => k > 0 && nodeIds[row] === nodeIds[rows[k - 1]]);
      if (twin !== undefined) throw damagedFile(`tree ${tree} has two nodes with the id ${nodeIds[twin]}`);
    }
  }

  find(tree: number, node: number): number {
    const { start, end } = this.#trees.get(tree) ?? { start: 0, end: 0 };
    const idAt = (position: number): number => this.#nodeIds[this.#order[position]];
    const position = start + countWhile(end - start, (i) => idAt(start + i) < node);
    if (position < end && idAt(position) === node) return this.#order[position];
    throw damagedFile(`it refers to node ${node} of tree ${tree}, which does not exist`);
  }
}
