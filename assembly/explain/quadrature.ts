// TreeSHAP by the training weights, in time linear in the depth.
//
// Take a leaf, and for each feature on its path let c be the product of the weight shares of that feature's
// edges, and s be 1 if the row follows all of them and 0 if not. With f(t) = c + (s - c)·t, feature i gets
//
//     value · ∫ (sᵢ - cᵢ) / fᵢ(t) · Π f(t) dt    over [0, 1].
//
// The integrand is a polynomial, so a few Gauss-Legendre points give it exactly. On the way down, a path
// carries Π f at those points. On the way up, each edge takes the sum over its leaves and credits its feature,
// less what the same feature's earlier edge will be credited for the same leaves.

import { View } from "../memory/view";
import { NODE_BYTES, PackedNode } from "../predict/packed";
import { Explainer } from "./explainer";

/** A row's case at an edge: it took another way at an earlier test of this feature, takes another here, or follows. */
const DIVERGED_EARLIER = 0;
const DIVERGES_HERE = 1;
const FOLLOWS = 2;

/** Adds tree number `tree`'s SHAP values for each row to `values`. */
export function addShapByWeights(
  explainer: Explainer,
  tree: i32,
  weights: View<f64>,
  cells: View<f64>,
  rowCount: i32,
  values: View<f64>,
): void {
  const width = explainer.ensemble.featureCount;
  explainer.choose(tree);
  if (!explainer.root.isSplit) return;
  for (let row = 0; row < rowCount; row += explainer.groupSize) {
    const count = min(explainer.groupSize, rowCount - row);
    explainGroup(explainer, weights, cells.from(row * width), count, values.from(row * width));
  }
}

function explainGroup(
  explainer: Explainer,
  weights: View<f64>,
  cells: View<f64>,
  rows: i32,
  values: View<f64>,
): void {
  const root = explainer.frame(0);
  root.node = explainer.root;
  root.visited = 0;
  root.share = 1.0;
  // Level 0 stands in as the earlier edge of a feature that has none.
  for (let row = 0; row < rows; row++) explainer.cases[row] = <u8>FOLLOWS;
  for (let i = 0; i < rows * explainer.pointCount; i++) explainer.products[i] = 1.0;
  for (let level = 0; ;) {
    const frame = explainer.frame(level);
    if (frame.node.isSplit && frame.visited < 2) {
      descend(explainer, weights, ++level, cells, rows);
    } else if (level > 0) {
      ascend(explainer, level--, rows, values);
    } else {
      return;
    }
  }
}

/** Takes the next edge down to `level`. */
function descend(explainer: Explainer, weights: View<f64>, level: i32, cells: View<f64>, rows: i32): void {
  const parent = explainer.frame(level - 1);
  const frame = explainer.frame(level);
  const split = parent.node;
  const child = changetype<PackedNode>(split.left + NODE_BYTES * <usize>parent.visited);
  parent.visited += 1;
  const earlier = explainer.marks[split.feature];
  const edgeShare = weights[explainer.idOf(child)] / weights[explainer.idOf(split)];
  explainer.marks[split.feature] = level;
  frame.node = child;
  frame.visited = 0;
  frame.earlier = earlier;
  frame.share = max(explainer.frame(earlier).share * edgeShare, f64.MIN_NORMAL_VALUE);
  writeTables(explainer, level, edgeShare, explainer.frame(earlier).share, frame.share);

  const pointCount = explainer.pointCount;
  const stride = explainer.groupSize * pointCount;
  const factors = explainer.tables.from(level * 6 * pointCount);
  const before = explainer.products.from((level - 1) * stride);
  const after = before.from(stride);
  const earlierCases = explainer.cases.from(earlier * explainer.groupSize);
  const cases = explainer.cases.from(level * explainer.groupSize);
  const width = explainer.ensemble.featureCount;
  for (let row = 0, at = 0; row < rows; row++) {
    const follows = split.next(split.cellIn(cells.addressOf(row * width))) == child;
    const rowCase = select(DIVERGES_HERE + i32(follows), DIVERGED_EARLIER, earlierCases[row] == FOLLOWS);
    const factor = factors.from(rowCase * pointCount);
    cases[row] = <u8>rowCase;
    for (let k = 0; k < pointCount; k += 2, at += 2)
      after.setVector(at, f64x2.mul(before.vectorAt(at), factor.vectorAt(k)));
  }
}

/** For each case, by point: what the edge multiplies the product by, and then what it credits its feature with. */
function writeTables(explainer: Explainer, level: i32, edgeShare: f64, shareBefore: f64, share: f64): void {
  const count = explainer.pointCount;
  const factors = explainer.tables.from(level * 6 * count);
  const credits = factors.from(3 * count);
  for (let k = 0; k < count; k++) {
    const t = explainer.points[k];
    const weight = explainer.pointWeights[k];
    const before = shareBefore + (1.0 - shareBefore) * t;
    const following = share + (1.0 - share) * t;
    const creditBefore = (1.0 - shareBefore) / before;
    factors[DIVERGED_EARLIER * count + k] = edgeShare;
    factors[DIVERGES_HERE * count + k] = (share * (1.0 - t)) / before;
    factors[FOLLOWS * count + k] = following / before;
    credits[DIVERGED_EARLIER * count + k] = 0.0;
    credits[DIVERGES_HERE * count + k] = weight * (-1.0 / (1.0 - t) - creditBefore);
    credits[FOLLOWS * count + k] = weight * ((1.0 - share) / following - creditBefore);
  }
}

/** Goes back up the edge above `level`, whose leaves are all summed. */
function ascend(explainer: Explainer, level: i32, rows: i32, values: View<f64>): void {
  const frame = explainer.frame(level);
  const parent = explainer.frame(level - 1);
  const feature = parent.node.feature;
  const isLeaf = !frame.node.isSplit;
  explainer.marks[feature] = frame.earlier;

  const pointCount = explainer.pointCount;
  const stride = explainer.groupSize * pointCount;
  const credits = explainer.tables.from((level * 6 + 3) * pointCount);
  const cases = explainer.cases.from(level * explainer.groupSize);
  const own = (isLeaf ? explainer.products : explainer.sums).from(level * stride);
  const scale = f64x2.splat(isLeaf ? explainer.valueOf(frame.node) : 1.0);
  const above = explainer.sums.from((level - 1) * stride);
  // The first child replaces what its parent's sums held, and the second adds to it: the mask is 0, or all ones.
  const kept = i32x4.splat(-i32(parent.visited == 2));
  const width = explainer.ensemble.featureCount;
  for (let row = 0, at = 0; row < rows; row++) {
    const credit = credits.from(<i32>cases[row] * pointCount);
    let total = f64x2.splat(0.0);
    for (let k = 0; k < pointCount; k += 2, at += 2) {
      const sum = f64x2.mul(own.vectorAt(at), scale);
      above.setVector(at, f64x2.add(v128.and(above.vectorAt(at), kept), sum));
      total = f64x2.add(total, f64x2.mul(sum, credit.vectorAt(k)));
    }
    values[row * width + feature] += f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
  }
}
