// Predicts batches by testing every split of a small tree on 16 rows at once, instead of walking row by row.
//
// - A cell's *rank* is how many of the scanned trees' thresholds for its column lie below it. Comparing ranks is comparing values.
// - A *strip* is one byte for each of `STRIP_ROWS` rows, such as their ranks in one column.
//
// This file has the layout. planner.ts makes a plan from a packed ensemble, and ranks.ts and scan.ts run it.

import { reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Ensemble } from "../predict/ensemble";
import { PackedNode } from "../predict/packed";

export const STRIP_ROWS = 128;
/** A leaf's number is a byte. A larger tree is walked. */
export const MAX_LEAVES = 256;
/** A strip holds ranks from 0 to this. A column with more thresholds has more strips, each for the next so many. */
export const THRESHOLDS_PER_STRIP = 254;
export const MISSING_RANK: u8 = 255;

/** A column that the scanned trees test. */
@final
@unmanaged
export class TestedColumn {
  feature: i32;
  /** 0 for a column that is tested by category sets. */
  thresholdCount: i32;
  /** Distinct and ascending, and then infinite up to one less than a power of two. */
  thresholds: View<f64>;
  /** For a column with one strip: the ranks of the whole numbers from 0 to 255. */
  byteRanks: View<u8>;
  firstStrip: i32;


  @inline
  get hasOneStrip(): bool {
    return this.thresholdCount > 0 && this.thresholdCount <= THRESHOLDS_PER_STRIP;
  }
}

/** One split. Its strips are given as byte offsets, since each thread has its own. */
@final
@unmanaged
export class Step {
  /** Among the rank strips. */
  ranks: u32;
  /** Among the leaf strips: the leaves that the rows would take from each child, and from this split. */
  left: u32;
  right: u32;
  result: u32;
  /** The address of a category set, or 0. */
  set: usize;
  /** A row goes right if `rank + shift > limit`, in signed bytes that wrap around. */
  shift: u8;
  limit: u8;
}


@final
@unmanaged
export class ScannedTree {
  /** Children come before their parent. */
  steps: Records<Step>;
  stepCount: i32;
  /** The leaf strip that has the root's result. */
  result: u32;
  /** From left to right. */
  leaves: View<PackedNode>;
  /** Unless the leaves hold classes: what each adds to its output. */
  values: View<f64>;
}

/** Whether tree number `tree` is small enough. */
@inline
export function isScanned(ensemble: Ensemble, tree: i32): bool {
  return ensemble.nodeCounts[tree] < 2 * MAX_LEAVES;
}


@final
@unmanaged
export class ScanPlan {
  ensemble: Ensemble;
  trees: Records<ScannedTree>;
  columns: Records<TestedColumn>;
  columnCount: i32;
  rankStripCount: i32;
  /** The first leaf strips are constant: strip `i` is all `i`. The others are a stack of results. */
  mostLeaves: i32;
  needsWalker: bool;
  /** Estimates, in steps of the walker per row: what the scan costs, and what it spares the walker. */
  cost: f64;
  saving: f64;
}

/** Instances of an unmanaged class, side by side, each rounded up to whole 32-bit words. */
@final
@unmanaged
export class Records<T> {

  @inline
  static reserve<T>(count: i32): Records<T> {
    return changetype<Records<T>>(reserveGrid<u32>(count, (<i32>offsetof<T>() + 3) >> 2));
  }


  @inline
  at(index: i32): T {
    return changetype<T>(changetype<usize>(this) + <usize>index * ((offsetof<T>() + 3) & ~3));
  }
}
