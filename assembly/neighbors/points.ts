// Rows as points. A squared distance sums, over the axes, the squared difference cut off at the axis's cap.
// An axis of numbers has no cap. An axis of categories sets its codes further apart than its cap allows, so
// any two different categories are equally far apart, and the tree needs no special case for them.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";


@final
@unmanaged
export class Points {
  count: i32;
  /** The number of axes, padded with zeros to whole vectors. */
  width: i32;
  /** [row][axis] */
  cells: View<f64>;
  caps: View<f64>;
  /** For each axis, its number of categories, or 0 for numbers. */
  levels: View<i32>;
  /** The distance between two different categories. */
  mismatch: f64;


  @inline
  row(index: i32): View<f64> {
    return this.cells.from(index * this.width);
  }


  @inline
  codeSpacing(): f64 {
    return 2.0 * this.mismatch;
  }

  /**
   * The squared distance between two boxes, each given by its corners. A point is a box with equal corners.
   * Rounding is monotonic, so the result never exceeds that for any two points inside the boxes.
   */
  @inline
  between(lowA: View<f64>, highA: View<f64>, lowB: View<f64>, highB: View<f64>): f64 {
    let sum = f64x2.splat(0.0);
    for (let axis = 0; axis < this.width; axis += 2) {
      const above = f64x2.sub(lowA.vectorAt(axis), highB.vectorAt(axis));
      const below = f64x2.sub(lowB.vectorAt(axis), highA.vectorAt(axis));
      const gap = f64x2.pmax(f64x2.pmax(above, below), f64x2.splat(0.0));
      sum = f64x2.add(sum, f64x2.pmin(f64x2.mul(gap, gap), this.caps.vectorAt(axis)));
    }
    return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
  }
}

export function createPoints(count: i32, axisCount: i32, mismatch: f64): Points {
  const points = create<Points>();
  const width = (axisCount + 1) & ~1;
  points.count = count;
  points.width = width;
  points.mismatch = mismatch;
  points.cells = reserveGrid<f64>(count, width);
  points.cells.clear(count * width);
  points.caps = reserve<f64>(width);
  points.caps.clear(width);
  points.levels = reserve<i32>(width);
  points.levels.clear(width);
  return points;
}

/** `values` are finite numbers whose squares can be summed or, if `levels` is not 0, codes below `levels`. */
export function setAxis(points: Points, axis: i32, values: View<f64>, levels: i32): void {
  const spacing = levels ? points.codeSpacing() : 1.0;
  for (let row = 0; row < points.count; row++) points.row(row)[axis] = values[row] * spacing;
  points.caps[axis] = levels ? points.mismatch * points.mismatch : Infinity;
  points.levels[axis] = levels;
}
