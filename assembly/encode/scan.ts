import { View } from "../memory/view";

export const enum Cells {
  Finite,
  SomeMissing,
  SomeInfinite,
}

/** The worst kind of value among `count` cells. */
export function scanCells(cells: View<f64>, count: i32): Cells {
  // x - x is +0, all bits clear, for finite x alone.
  let unusual = f64x2.splat(0.0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const low = cells.vectorAt(i);
    const high = cells.vectorAt(i + 2);
    unusual = v128.or(unusual, v128.or(f64x2.sub(low, low), f64x2.sub(high, high)));
  }
  let worst = v128.any_true(unusual) ? Cells.SomeMissing : Cells.Finite;
  for (i = worst == Cells.Finite ? i : 0; i < count; i++) {
    if (abs(cells[i]) == Infinity) return Cells.SomeInfinite;
    worst |= i32(isNaN(cells[i]));
  }
  return worst;
}
