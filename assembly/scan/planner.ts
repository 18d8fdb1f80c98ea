// Turns the splits of an ensemble's small trees into steps on ranks.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Ensemble, EVERY_CLASS } from "../predict/ensemble";
import { HAS_SET, MISSING_GOES_RIGHT, NODE_BYTES, PackedNode } from "../predict/packed";
import { payloadAt, Sorter } from "../sort/sort";
import {
  isScanned,
  MAX_LEAVES,
  Records,
  ScanPlan,
  Step,
  STRIP_ROWS,
  TestedColumn,
  THRESHOLDS_PER_STRIP,
  ScannedTree,
} from "./plan";

/** Measured times per row, in steps of the walker. */
const STEP_COST = 0.03;
const COLUMN_COST = 0.7;
const SEARCH_LEVEL_COST = 0.3;
const STRIP_COST = 0.06;
const WALK_START_COST = 2.0;

/** The scratch for making one plan. */
@final
@unmanaged
class Planner {
  plan: ScanPlan;
  capacity: i32;
  /** The current tree, and its leaves so far. */
  scanned: ScannedTree;
  leafCount: i32;
  /** All the trees' steps, and by step its node, its threshold and that threshold's rank. */
  steps: Records<Step>;
  stepCount: i32;
  splits: View<PackedNode>;
  thresholds: View<f64>;
  ranks: View<i32>;
  sorter: Sorter;
  /** By `columnKey`: the count of distinct thresholds, the last of them, and the column. */
  counts: View<i32>;
  highest: View<f64>;
  columns: View<TestedColumn>;
}

export function createPlanner(ensemble: Ensemble): Planner {
  const planner = create<Planner>();
  for (let tree = 0; tree < ensemble.treeCount; tree++) {
    if (isScanned(ensemble, tree)) planner.capacity += ensemble.nodeCounts[tree] >> 1;
  }
  planner.splits = reserve<PackedNode>(planner.capacity);
  planner.thresholds = reserve<f64>(planner.capacity);
  planner.ranks = reserve<i32>(planner.capacity);
  planner.sorter = Sorter.create(planner.capacity);
  planner.counts = reserve<i32>(2 * ensemble.featureCount);
  planner.counts.clear(2 * ensemble.featureCount);
  planner.highest = reserve<f64>(2 * ensemble.featureCount);
  planner.columns = reserve<TestedColumn>(2 * ensemble.featureCount);
  return planner;
}

/** The plan refers to `ensemble`, and to nothing of `planner`. */
export function planScan(planner: Planner, ensemble: Ensemble): ScanPlan {
  const plan = (planner.plan = create<ScanPlan>());
  plan.ensemble = ensemble;
  plan.trees = Records.reserve<ScannedTree>(ensemble.treeCount);
  planner.steps = Records.reserve<Step>(planner.capacity);
  let leaves = reserve<PackedNode>(planner.capacity + ensemble.treeCount);
  let values = reserve<f64>(planner.capacity + ensemble.treeCount);
  for (let tree = 0; tree < ensemble.treeCount; tree++) {
    if (!isScanned(ensemble, tree)) {
      plan.needsWalker = true;
      continue;
    }
    const scanned = (planner.scanned = plan.trees.at(tree));
    scanned.leaves = leaves;
    scanned.values = values;
    planTree(planner, tree);
    leaves = leaves.from(planner.leafCount);
    values = values.from(planner.leafCount);
  }
  rankThresholds(planner);
  listColumns(planner);
  for (let i = 0; i < planner.stepCount; i++) setTest(planner, i);
  for (let i = 0; i < plan.columnCount; i++) tabulateBytes(plan.columns.at(i));
  plan.cost += STEP_COST * <f64>planner.stepCount + STRIP_COST * <f64>plan.rankStripCount;
  return plan;
}

function planTree(planner: Planner, tree: i32): void {
  const plan = planner.plan;
  const scanned = planner.scanned;
  scanned.steps = changetype<Records<Step>>(planner.steps.at(planner.stepCount));
  scanned.stepCount = planner.leafCount = 0;
  scanned.result = addSteps(planner, plan.ensemble.roots[tree], 0);
  plan.mostLeaves = max(plan.mostLeaves, planner.leafCount);
  // A walk takes about the logarithm of the splits in steps.
  plan.saving += WALK_START_COST + <f64>(32 - clz(scanned.stepCount));
  if (plan.ensemble.outputs[tree] == EVERY_CLASS) return;
  for (let i = 0; i < planner.leafCount; i++)
    scanned.values[i] = plan.ensemble.scales[tree] * scanned.leaves[i].payload;
}

/** Adds the steps and leaves from `node` down, with `height` results on the stack. Returns its result's strip. */
function addSteps(planner: Planner, node: PackedNode, height: i32): u32 {
  if (!node.isSplit) {
    planner.scanned.leaves[planner.leafCount] = node;
    return STRIP_ROWS * planner.leafCount++;
  }
  const result: u32 = STRIP_ROWS * (MAX_LEAVES + height);
  const left = addSteps(planner, changetype<PackedNode>(node.left), height);
  const right = addSteps(
    planner,
    changetype<PackedNode>(node.left + NODE_BYTES),
    height + i32(left == result),
  );
  const index = planner.stepCount++;
  const step = planner.steps.at(index);
  step.left = left;
  step.right = right;
  step.result = result;
  step.set = node.info & HAS_SET ? node.reference : 0;
  planner.splits[index] = node;
  planner.thresholds[index] = step.set ? 0.0 : node.payload;
  planner.scanned.stepCount++;
  return result;
}

/** Tests by threshold and by category set count as two columns of a feature. */
@inline
function columnKey(split: PackedNode): i32 {
  return 2 * split.feature + i32((split.info & HAS_SET) != 0);
}

function rankThresholds(planner: Planner): void {
  if (planner.stepCount > 0) planner.sorter.sortValues(planner.thresholds, planner.stepCount);
  for (let i = 0; i < planner.stepCount; i++) {
    const step = payloadAt(planner.sorter.items, i);
    const key = columnKey(planner.splits[step]);
    const threshold = planner.thresholds[step];
    if (planner.counts[key] == 0 || threshold > planner.highest[key]) planner.counts[key] += 1;
    planner.highest[key] = threshold;
    planner.ranks[step] = planner.counts[key] - 1;
  }
}

function listColumns(planner: Planner): void {
  const plan = planner.plan;
  const keyCount = 2 * plan.ensemble.featureCount;
  let tested = 0;
  for (let key = 0; key < keyCount; key++) tested += i32(planner.counts[key] > 0);
  plan.columns = Records.reserve<TestedColumn>(tested);
  for (let key = 0; key < keyCount; key++) {
    if (planner.counts[key] == 0) continue;
    const column = (planner.columns[key] = plan.columns.at(plan.columnCount++));
    const count = key & 1 ? 0 : planner.counts[key];
    const levels = 32 - clz(count);
    column.feature = key >> 1;
    column.thresholdCount = count;
    column.thresholds = reserve<f64>((1 << levels) - 1);
    for (let i = count; i < (1 << levels) - 1; i++) column.thresholds[i] = Infinity;
    column.firstStrip = plan.rankStripCount;
    plan.rankStripCount += count == 0 ? 2 : (count - 1) / THRESHOLDS_PER_STRIP + 1;
    plan.cost += COLUMN_COST + SEARCH_LEVEL_COST * <f64>levels;
  }
}

function setTest(planner: Planner, index: i32): void {
  const step = planner.steps.at(index);
  const split = planner.splits[index];
  const column = planner.columns[columnKey(split)];
  const rank = planner.ranks[index];
  if (!step.set) column.thresholds[rank] = split.payload;
  step.ranks = STRIP_ROWS * (column.firstStrip + rank / THRESHOLDS_PER_STRIP);
  // Adding 128 gives signed bytes the order of unsigned ones, in which a missing value, 255, is above every limit.
  // One more wraps it around to the lowest, and keeps the others in order.
  step.shift = split.info & MISSING_GOES_RIGHT ? 128 : 129;
  step.limit = <u8>(rank % THRESHOLDS_PER_STRIP) + step.shift;
}

function tabulateBytes(column: TestedColumn): void {
  if (!column.hasOneStrip) return;
  column.byteRanks = reserve<u8>(256);
  for (let value = 0, rank = 0; value < 256; value++) {
    while (rank < column.thresholdCount && column.thresholds[rank] < <f64>value) rank++;
    column.byteRanks[value] = <u8>rank;
  }
}
