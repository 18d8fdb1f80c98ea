// A k-d tree with large leaves. A row's position is its place in tree order, in which leaf `l` holds the
// positions from `l * leafRows` on; only the last leaf may be short. A node covers the leaves from `first`
// up to `end` and splits them in the middle, so the tree needs no pointers.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Points } from "./points";
import { selectRank } from "./select";
import { GROUP_ROWS, Sketcher } from "./sketch";


@inline
export function leafNode(leaf: i32): i32 {
  return 2 * leaf;
}

/** Leaves have the even numbers, and each branch the odd number between its two halves. */
@inline
export function nodeOver(first: i32, end: i32): i32 {
  // `& ~1` gives twice the middle leaf, which is that leaf's node.
  return end - first == 1 ? leafNode(first) : ((first + end) & ~1) - 1;
}


@final
@unmanaged
export class KdTree {
  points: Points;
  count: i32;
  leafRows: i32;
  leafCount: i32;
  /** By position. */
  rows: View<i32>;
  sketches: View<i32>;
  /** By position: the sketch's squared length. */
  norms: View<i32>;
  /** By position: the squared distance below which a sketch may be a neighbour; 0 for a row that is no query. */
  limits: View<i32>;
  /** By node: the squared distance of its queries' furthest neighbour so far. */
  reaches: View<f64>;
  /** [node][low corner, high corner][axis] */
  boxes: View<f64>;
  /** Scratch for splitting a node. */
  keys: View<f64>;


  @inline
  low(node: i32): View<f64> {
    return this.boxes.from(2 * node * this.points.width);
  }


  @inline
  high(node: i32): View<f64> {
    return this.low(node).from(this.points.width);
  }

  /** The position at which `leaf` starts, or `count` past the last one. */
  @inline
  start(leaf: i32): i32 {
    return min(leaf * this.leafRows, this.count);
  }

  /** Fits a node's box around its rows and returns the axis on which they lie furthest apart. */
  enclose(node: i32, rows: View<i32>, count: i32): i32 {
    const points = this.points;
    const low = this.low(node);
    const high = this.high(node);
    low.copyFrom(points.row(rows[0]), points.width);
    high.copyFrom(low, points.width);
    // Four rows at a time, so that the corners are stored less often. A row that comes twice does no harm.
    for (let i = 0; i < count; i += 4) {
      const first = points.row(rows[i]);
      const second = points.row(rows[min(i + 1, count - 1)]);
      const third = points.row(rows[min(i + 2, count - 1)]);
      const fourth = points.row(rows[min(i + 3, count - 1)]);
      for (let axis = 0; axis < points.width; axis += 2) {
        const a = first.vectorAt(axis);
        const b = second.vectorAt(axis);
        const c = third.vectorAt(axis);
        const d = fourth.vectorAt(axis);
        low.setVector(axis, f64x2.pmin(low.vectorAt(axis), f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d))));
        high.setVector(axis, f64x2.pmax(high.vectorAt(axis), f64x2.pmax(f64x2.pmax(a, b), f64x2.pmax(c, d))));
      }
    }
    let widest = 0;
    let widestSpan = 0.0;
    for (let axis = 0; axis < points.width; axis++) {
      const side = high[axis] - low[axis];
      const span = min(side * side, points.caps[axis]);
      if (span <= widestSpan) continue;
      widest = axis;
      widestSpan = span;
    }
    return widest;
  }

  /** Recurses no deeper than the logarithm of the leaf count. */
  split(sketcher: Sketcher, first: i32, end: i32): void {
    const start = this.start(first);
    const rows = this.rows.from(start);
    const count = this.start(end) - start;
    const axis = this.enclose(nodeOver(first, end), rows, count);
    if (end - first == 1) {
      // The leaf's points are in the cache now.
      for (let i = 0; i < count; i++) {
        this.norms[start + i] = sketcher.write(rows[i], sketcher.locate(this.sketches, start + i));
      }
      return;
    }
    const middle = (first + end) >> 1;
    this.points.gather(axis, rows, count, this.keys);
    selectRank(rows, this.keys, count, this.start(middle) - start);
    this.split(sketcher, first, middle);
    this.split(sketcher, middle, end);
  }
}

/** Takes over `shuffledRows`. `leafRows` is a multiple of `GROUP_ROWS`. No row is a query yet. */
export function createKdTree(sketcher: Sketcher, shuffledRows: View<i32>, count: i32, leafRows: i32): KdTree {
  const tree = create<KdTree>();
  const leafCount = (count + leafRows - 1) / leafRows;
  const padded = (count + GROUP_ROWS - 1) & -GROUP_ROWS;
  tree.points = sketcher.points;
  tree.count = count;
  tree.leafRows = leafRows;
  tree.leafCount = leafCount;
  tree.rows = shuffledRows;
  tree.sketches = reserveGrid<i32>(padded, sketcher.pairCount);
  tree.norms = reserve<i32>(padded);
  tree.limits = reserve<i32>(padded);
  tree.limits.clear(padded);
  tree.reaches = reserve<f64>(2 * leafCount);
  tree.reaches.clear(2 * leafCount);
  tree.boxes = reserveGrid<f64>(4 * leafCount, tree.points.width);
  tree.keys = reserve<f64>(count);
  tree.split(sketcher, 0, leafCount);
  return tree;
}
