// Grows one tree at a time, in steps, with no recursion.
//
// A node owns a range of the tree's sample. *Opening* it records its statistics, finds its split and divides
// its rows; it then waits in the frontier until its children are opened in turn. The frontier is a stack, or
// with a limit on leaves a heap by gain. The sample lives in two buffers, for even and for odd depths, so
// that dividing a range never has to copy it back.

import { Dataset, fingerprint } from "../encode/dataset";
import { Layouts } from "../encode/layouts";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Heap } from "../sort/heap";
import { Criterion } from "../split/criterion";
import { heaviestWeight, WeightedTarget } from "../split/weighted-target";
import { Splitter } from "../split/splitter";
import { childBounds, clamp, unbounded } from "../tree/bounds";
import { createTree, Tree } from "../tree/tree";
import { Bootstrap, startStream, Stream } from "./bootstrap";
import { Collapser } from "./collapse";
import { applySplit, resolveThresholds } from "./partition";
import { Pruner } from "./prune";
import { GrowSettings } from "./settings";

/** A step ends after about this many rows times features, a millisecond or two, so that the caller can stop. */
const VISITS_PER_STEP = 500_000.0;


@final
@unmanaged
export class Grower {
  dataset: Dataset;
  settings: GrowSettings;
  splitter: Splitter;
  bootstrap: Bootstrap;
  tree: Tree;
  /** Present when leaves are limited or the tree is pruned. */
  collapser: Collapser;
  pruner: Pruner;

  /** Both buffers, one after the other. */
  rows: View<i32>;
  targets: View<WeightedTarget>;
  bufferSize: i32;

  /** By node: where its range starts, its depth, and how many of its rows go left. */
  starts: View<i32>;
  depths: View<i32>;
  leftCounts: View<i32>;
  /** By node, under monotonic constraints: the lowest and highest value that it may have. */
  bounds: View<v128>;

  stack: View<i32>;
  stackSize: i32;
  heap: Heap;
  leafCount: i32;
  fingerprint: i32;
  /** The gain, in the dataset's units, that `minImpurityDecrease` asks of a split. */
  minGain: f64;


  @inline
  get isBestFirst(): bool {
    return this.settings.maxLeaves != i32.MAX_VALUE;
  }

  /** Where the range from `start` lies in the buffer of the nodes at `depth`. */
  @inline
  offsetAt(depth: i32, start: i32): i32 {
    return (depth & 1) * this.bufferSize + start;
  }

  /** Turns an impurity in the dataset's units into the user's. */
  @inline
  impurityInUserUnits(impurity: f64): f64 {
    const unit = this.dataset.targetUnit;
    return this.settings.criterion == Criterion.squared_error ? impurity * unit * unit : impurity * unit;
  }
}

/** Makes what all the growers of one fit share. */
export function createLayouts(dataset: Dataset, settings: GrowSettings): Layouts {
  return Layouts.create(dataset, settings.maxFeatures, settings.maxDepth);
}

/** Reserves all that one thread needs to grow any number of trees. */
export function createGrower(dataset: Dataset, settings: GrowSettings, layouts: Layouts): Grower {
  const grower = create<Grower>();
  const rowCount = dataset.usableRowCount;
  grower.dataset = dataset;
  grower.settings = settings;
  grower.splitter = Splitter.create(
    dataset,
    layouts,
    settings.criterion,
    settings.maxFeatures,
    settings.maxExactCategories,
    settings.isRandom,
  );
  grower.bootstrap = Bootstrap.create(dataset);
  grower.fingerprint = fingerprint(dataset);
  grower.bufferSize = rowCount;
  grower.rows = reserve<i32>(2 * rowCount);
  grower.targets = reserve<WeightedTarget>(2 * rowCount);

  // Best-first growth gives each node left in its frontier two children, and then takes them back.
  let leaves = min(max(rowCount / settings.minLeafRows, 1), 1 << min(settings.maxDepth, 30));
  if (settings.maxLeaves < leaves) leaves = min(leaves, 2 * settings.maxLeaves);
  const nodes = 2 * leaves;
  const setBytes = leaves * ((dataset.highestCategoryCount + 7) >> 3);
  const leafEntries = dataset.classCount > 2 ? rowCount : 0;
  grower.tree = createTree(nodes, setBytes, leafEntries);
  grower.starts = reserve<i32>(nodes);
  grower.depths = reserve<i32>(nodes);
  grower.leftCounts = reserve<i32>(nodes);
  if (dataset.hasDirections) grower.bounds = reserve<v128>(nodes);
  if (grower.isBestFirst) grower.heap = Heap.create(leaves);
  else grower.stack = reserve<i32>(leaves);
  if (settings.ccpAlpha > 0.0) grower.pruner = Pruner.create(nodes);
  if (grower.isBestFirst || settings.ccpAlpha > 0.0) {
    grower.collapser = Collapser.create(nodes, setBytes, leafEntries, dataset.classCount);
  }
  return grower;
}

/** Starts tree number `treeIndex`, which depends on the data, the settings and that number alone. */
export function beginTree(grower: Grower, treeIndex: i32): void {
  const settings = grower.settings;
  const splitter = grower.splitter;
  const best = splitter.search.best;
  grower.bootstrap.draw(settings.seed, treeIndex, settings.draws);
  const count = grower.bootstrap.collect(grower.rows, grower.targets, settings.balancesClasses);
  splitter.reset();
  startStream(splitter.random, settings.seed, treeIndex, Stream.Splits);

  const root = best.node;
  root.summarise(grower.targets, count);
  root.lowestValue = -Infinity;
  root.highestValue = Infinity;
  best.minLeafRows = settings.minLeafRows;
  // Half a row is far more than any rounding.
  best.ampleWeight =
    settings.minLeafRows > 1
      ? (<f64>settings.minLeafRows - 0.5) * heaviestWeight(grower.targets, count, grower.dataset.classCount)
      : -Infinity;
  // A side that has exactly the share asked for must not fail by rounding.
  best.minLeafWeight = settings.minLeafShare * root.weight * (1.0 - 1e-12);
  const isQuadratic = settings.criterion == Criterion.gini || settings.criterion == Criterion.squared_error;
  best.hasConstraints =
    !isQuadratic || settings.minLeafRows > 1 || settings.minLeafShare > 0.0 || grower.dataset.hasDirections;
  grower.minGain =
    settings.minImpurityDecrease > 0.0
      ? (settings.minImpurityDecrease * root.weight) / grower.impurityInUserUnits(1.0)
      : -Infinity;

  grower.tree.empty();
  grower.tree.nodeCount = grower.leafCount = 1;
  grower.stackSize = 0;
  if (grower.isBestFirst) grower.heap.size = 0;
  if (grower.dataset.hasDirections) grower.bounds[0] = unbounded();
  open(grower, 0, 0, count, 0, true);
}

/** Grows the tree a little. Returns whether there is more to do. */
export function growTree(grower: Grower): bool {
  const splitter = grower.splitter;
  const limit = splitter.visits + VISITS_PER_STEP;
  while (splitter.visits < limit) {
    if (grower.isBestFirst) {
      if (grower.heap.size == 0 || grower.leafCount == grower.settings.maxLeaves) return false;
      grower.leafCount += 1;
      openChildren(grower, grower.heap.pop(), grower.leafCount < grower.settings.maxLeaves);
    } else {
      if (grower.stackSize == 0) return false;
      openChildren(grower, grower.stack[--grower.stackSize], true);
    }
  }
  return true;
}

/** The grown tree, after pruning. It is valid until the next `beginTree`. */
export function finishTree(grower: Grower): Tree {
  const settings = grower.settings;
  const collapses = grower.isBestFirst || settings.ccpAlpha > 0.0;
  const tree = collapses ? collapse(grower) : grower.tree;
  if (!settings.isRandom) resolveThresholds(tree, grower.dataset.columns, grower.starts);
  return tree;
}

function collapse(grower: Grower): Tree {
  const isCollapsed = grower.collapser.isCollapsed;
  const ccpAlpha = grower.settings.ccpAlpha;
  const unopened = grower.isBestFirst ? grower.heap.size : 0;
  isCollapsed.clear(grower.tree.nodeCount + 2 * unopened);
  for (let i = 0; i < unopened; i++) {
    const id = grower.heap.pop();
    openChildren(grower, id, false);
    isCollapsed[id] = 1;
  }
  if (ccpAlpha > 0.0) grower.pruner.prune(grower.tree, isCollapsed, ccpAlpha);
  return grower.collapser.collapse(grower.tree);
}

export function growerFingerprint(grower: Grower): i32 {
  return grower.fingerprint;
}

function openChildren(grower: Grower, parent: i32, maySplit: bool): void {
  const tree = grower.tree;
  const left = tree.nodeCount;
  const start = grower.starts[parent];
  const depth = grower.depths[parent] + 1;
  const leftCount = grower.leftCounts[parent];
  const rightCount = tree.rows[parent] - leftCount;
  tree.left[parent] = left;
  tree.nodeCount = left + 2;
  if (grower.dataset.hasDirections) boundChildren(grower, parent, depth);
  const waiting = grower.stackSize;
  open(grower, left, start, leftCount, depth, maySplit);
  open(grower, left + 1, start + leftCount, rightCount, depth, maySplit);
  // The left child goes on top, so that it is grown first.
  if (grower.stackSize == waiting + 2) {
    grower.stack[waiting] = left + 1;
    grower.stack[waiting + 1] = left;
  }
}

function boundChildren(grower: Grower, parent: i32, depth: i32): void {
  const left = grower.tree.left[parent];
  const bounds = grower.bounds[parent];
  const direction = grower.dataset.columns[grower.tree.feature[parent]].direction;
  grower.bounds[left] = grower.bounds[left + 1] = bounds;
  if (direction == 0) return;
  const node = grower.splitter.search.node;
  const targets = grower.targets.from(grower.offsetAt(depth, grower.starts[parent]));
  const leftCount = grower.leftCounts[parent];
  node.summarise(targets, leftCount);
  const leftValue = node.value;
  node.summarise(targets.from(leftCount), grower.tree.rows[parent] - leftCount);
  const middle = 0.5 * (leftValue + node.value);
  grower.bounds[left] = childBounds(bounds, middle, -direction);
  grower.bounds[left + 1] = childBounds(bounds, middle, direction);
}

function open(grower: Grower, id: i32, start: i32, count: i32, depth: i32, maySplit: bool): void {
  const tree = grower.tree;
  const dataset = grower.dataset;
  const settings = grower.settings;
  const splitter = grower.splitter;
  const node = splitter.search.node;
  const here = grower.offsetAt(depth, start);
  node.summarise(grower.targets.from(here), count);
  let value = node.value;
  if (dataset.hasDirections) {
    node.lowestValue = f64x2.extract_lane(grower.bounds[id], 0);
    node.highestValue = f64x2.extract_lane(grower.bounds[id], 1);
    value = clamp(value, grower.bounds[id]);
  }
  tree.makeLeaf(id);
  tree.rows[id] = count;
  tree.weight[id] = node.weight * dataset.weightUnit;
  tree.impurity[id] = grower.impurityInUserUnits(node.loss / node.weight);
  tree.value[id] = value * dataset.targetUnit;

  const isBigEnough = count >= settings.minSplitRows && count >> 1 >= settings.minLeafRows;
  if (!node.isPure && maySplit && isBigEnough && depth < settings.maxDepth) {
    node.prepare(grower.rows.from(here));
    if (splitter.choose(start) && splitter.search.best.gain >= grower.minGain) {
      const there = grower.offsetAt(depth + 1, start);
      const column = splitter.columns[splitter.feature];
      const rows = grower.rows.from(there);
      grower.leftCounts[id] = applySplit(splitter, column, tree, id, rows, grower.targets.from(there));
      grower.starts[id] = start;
      grower.depths[id] = depth;
      if (grower.isBestFirst) grower.heap.push(-splitter.search.best.gain, id);
      else grower.stack[grower.stackSize++] = id;
      return;
    }
  }
  if (!node.hasClassLeaves) return;
  for (let k = 0; k < node.classCount; k++) {
    tree.addLeafClass(id, node.classes[k], node.classWeights[k] * dataset.weightUnit);
  }
  tree.settleTinyLeaf(id);
}
