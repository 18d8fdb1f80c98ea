// Applies the best split: writes it into the tree and divides the node's rows between its children.

import { Column } from "../encode/dataset";
import { View } from "../memory/view";
import { item } from "../sort/sort";
import { highestLane, lowestLane, replaceCode, translateCodes } from "../split/gather";
import { Node } from "../split/node";
import { appendPositions, paddingOf } from "../split/position-list";
import { WeightedTarget } from "../split/weighted-target";
import { SplitSearch } from "../split/search";
import { Missing, Splitter } from "../split/splitter";
import { midpoint, Route, Tree } from "../tree/tree";

/** Writes the node's rows to `rows` and `targets`, the left child's first. Returns how many go left. */
export function applySplit(
  splitter: Splitter,
  column: Column,
  tree: Tree,
  id: i32,
  rows: View<i32>,
  targets: View<WeightedTarget>,
): i32 {
  const search = splitter.search;
  const cut = splitter.cut;
  let missing = splitter.missing;
  splitter.gatherBest();
  if (column.categoryCount > 0) {
    const set = tree.sets.from(tree.setBytes);
    const byteCount = (column.categoryCount + 7) >> 3;
    tree.span[id] = <u16>byteCount;
    tree.setBytes += byteCount;
    if (splitter.cutsRootOrder) missing = cutRootOrder(splitter, column, set, byteCount);
    else missing = cutNodeOrder(splitter, column, set, byteCount);
  } else {
    if (missing == Missing.Left) replaceCode(search, column.missingCode, -1);
    if (splitter.isRandom) tree.threshold[id] = splitter.drawnThreshold;
    else tree.threshold.cast<u64>()[id] = codesAround(search, cut);
  }
  const leftCount = partition(search, cut, rows, targets);
  tree.feature[id] = splitter.feature;
  // With no missing value to learn from, one follows the child with more rows.
  if (missing == Missing.Unseen) tree.missing[id] = <u8>select(Route.Left, 0, 2 * leftCount > search.count);
  else tree.missing[id] = <u8>(Route.Learned | (missing == Missing.Left ? Route.Left : 0));
  return leftCount;
}

/**
 * Replaces the two codes that each threshold holds during growth by the point halfway between their values, which
 * is infinite where one side has only missing ones. Left to one loop, the cache misses on the values overlap.
 */
export function resolveThresholds(tree: Tree, columns: View<Column>, scratch: View<i32>): void {
  const codes = tree.threshold.cast<i32>();
  // The numeric splits are listed first, since a branch on each node would be a coin toss.
  let count = 0;
  for (let id = 0, nodeCount = tree.nodeCount; id < nodeCount; id++) {
    scratch[count] = id;
    count += i32(!tree.isLeaf(id)) & i32(tree.span[id] == 0);
  }
  for (let i = 0; i < count; i++) {
    const id = scratch[i];
    const column = columns[tree.feature[id]];
    const right = codes[2 * id];
    const left = codes[2 * id + 1];
    if (right == column.missingCode) tree.threshold[id] = Infinity;
    else tree.threshold[id] = left < 0 ? -Infinity : midpoint(column.values[left], column.values[right]);
  }
}

/** The node's highest code under `cut`, or -1, in the upper half, and its lowest code from `cut` on in the lower. */
function codesAround(search: SplitSearch, cut: i32): u64 {
  const codes = search.codes;
  const cuts = i32x4.splat(cut);
  let highestLeft = i32x4.splat(-1);
  let lowestRight = i32x4.splat(i32.MAX_VALUE);
  for (let i = 0, count = search.count; i < count; i += 4) {
    const four = codes.vectorAt(i);
    // A lane of the other side becomes all ones: -1 to a signed maximum, and the largest number to an unsigned minimum.
    const goesLeft = i32x4.lt_s(four, cuts);
    highestLeft = i32x4.max_s(highestLeft, v128.or(four, v128.not(goesLeft)));
    lowestRight = i32x4.min_u(lowestRight, v128.or(four, goesLeft));
  }
  return item(highestLane(highestLeft), lowestLane(lowestRight));
}


@inline
function isRightHeavier(search: SplitSearch): bool {
  return 2.0 * search.best.rightWeight >= search.node.weight;
}

/** Writes the category set, which cuts halfway between the node's two sides, and turns its codes into places. */
function cutRootOrder(splitter: Splitter, column: Column, set: View<u8>, byteCount: i32): Missing {
  const search = splitter.search;
  const order = splitter.rootOrders[splitter.feature];
  const hasMissing = search.highest == column.missingCode;
  translateCodes(search, order.places);
  const around = codesAround(search, splitter.cut);
  // The mean of the two halves, rounded up.
  const middle = (<i32>(around >> 32) + <i32>around + 1) >> 1;
  order.writeSet(set, byteCount, middle, isRightHeavier(search));
  if (!hasMissing) return Missing.Unseen;
  return order.places[column.missingCode] >= middle ? Missing.Right : Missing.Left;
}

/** Like `cutRootOrder`. A category that the node did not see follows the heavier child. */
function cutNodeOrder(splitter: Splitter, column: Column, set: View<u8>, byteCount: i32): Missing {
  const othersGoRight = isRightHeavier(splitter.search);
  for (let i = 0; i < byteCount; i++) set[i] = othersGoRight ? 0xff : 0;
  let missing = Missing.Unseen;
  for (let i = 0; i < splitter.categoryCodeCount; i++) {
    const code = splitter.categoryCodes[i];
    const goesRight = splitter.categoryPlaces[code] >= splitter.cut;
    if (code == column.missingCode) {
      missing = goesRight ? Missing.Right : Missing.Left;
    } else {
      const category = <i32>column.values[code];
      // Flips the category's bit if it goes the other way.
      set[category >> 3] ^= <u8>(i32(goesRight != othersGoRight) << (category & 7));
    }
  }
  translateCodes(splitter.search, splitter.categoryPlaces);
  return missing;
}

/** Stable, so that rows stay ascending for the next gather. Returns how many go left. */
function partition(search: SplitSearch, cut: i32, rows: View<i32>, targets: View<WeightedTarget>): i32 {
  const codes = search.codes;
  const count = search.count;
  const cuts = i32x4.splat(cut);
  const lefts = search.positions;
  // This list overwrites only codes that have been read.
  const rights = codes;
  const padding = paddingOf(count, codes[0] < cut);
  let leftCount = 0;
  for (let i = 0; i < count; i += 4) {
    const goesLeft = i32x4.bitmask(i32x4.lt_s(codes.vectorAt(i), cuts));
    const first = i32x4.splat(i);
    // Flipping the mask's four bits gives the rows that go right.
    appendPositions(rights, i - leftCount, first, goesLeft ^ 0b1111);
    leftCount = appendPositions(lefts, leftCount, first, goesLeft);
  }
  leftCount -= padding;
  for (let i = leftCount; i < count; i += 4) lefts.setVector(i, rights.vectorAt(i - leftCount));
  copyRows(search.node, lefts, rows, targets);
  return leftCount;
}

/** Copies the node's rows in the order of `positions`. */
function copyRows(node: Node, positions: View<i32>, rows: View<i32>, targets: View<WeightedTarget>): void {
  const ownRows = node.rows;
  const ownTargets = node.targets;
  const count = node.count;
  let i = 0;
  for (; i + 3 < count; i += 4) {
    const next = positions.addressOf(i);
    const row = rows.addressOf(i);
    const target = targets.addressOf(i);
    copyRow(ownRows, ownTargets, next, row, target, 0);
    copyRow(ownRows, ownTargets, next, row, target, 1);
    copyRow(ownRows, ownTargets, next, row, target, 2);
    copyRow(ownRows, ownTargets, next, row, target, 3);
  }
  for (; i < count; i++)
    copyRow(ownRows, ownTargets, positions.addressOf(i), rows.addressOf(i), targets.addressOf(i), 0);
}


@inline
function copyRow(
  ownRows: View<i32>,
  ownTargets: View<WeightedTarget>,
  next: usize,
  row: usize,
  target: usize,
  lane: usize,
): void {
  const position = load<i32>(next + 4 * lane);
  store<i32>(row + 4 * lane, ownRows[position]);
  v128.store(target + 16 * lane, ownTargets[position]);
}
