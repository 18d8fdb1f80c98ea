// A sketch is a point in 16-bit integers, from which a lower bound on a distance costs an eighth of the
// instructions that the distance does. Three steps make one, and only the last can move two points apart:
//
// 1. Centre the numbers, and spread each axis of categories over a few one-hot slots, which codes may share.
// 2. Pull points outside a ball onto its surface, so that outliers do not cost the others their precision.
// 3. Scale the ball to `BALL_UNITS` and round, which moves a point by at most half a unit on each slot.
//
// So two points within a distance d have sketches within d · scale + √slots: no near pair is ever missed.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Points } from "./points";
import { selectRank } from "./select";

/** Sketches are stored in groups, as [group][pair of slots][row in group][2], to be read by `nearPairs`. */
export const GROUP_ROWS = 8;

/** The square of the ball's diameter, rounding included, fits an i32. */
const BALL_UNITS = 22000.0;
const MAX_CATEGORY_SLOTS = 8;
/** The ball is placed by a sample. A poor ball makes the search slower, never wrong. */
const SAMPLE_ROWS = 128;
/** Keeps the squares of all that matters clear of underflow. */
const MIN_RADIUS = 1e-100;


@final
@unmanaged
export class Sketcher {
  points: Points;
  pairCount: i32;
  centre: View<f64>;
  radius: f64;
  /** The units of a sketch to one of distance, inside the ball. */
  scale: f64;
  /** How many units rounding may add to a distance. */
  slack: f64;
  /** The point being sketched, after step 1. */
  slots: View<f64>;

  /** Fills `slots` from a row and returns their length. */
  spread(row: i32): f64 {
    const points = this.points;
    const point = points.row(row);
    let slots = this.slots;
    // With few slots, `clear` would cost more than all the rest.
    for (let pair = 0; pair < this.pairCount; pair++) slots.setVector(2 * pair, f64x2.splat(0.0));
    let sum = 0.0;
    for (let axis = 0; axis < points.width; axis++) {
      const levels = points.levels[axis];
      const slot = levels ? <i32>nearest(point[axis] / points.codeSpacing()) % MAX_CATEGORY_SLOTS : 0;
      const value = levels ? points.mismatch * Math.SQRT1_2 : point[axis] - this.centre[axis];
      slots[slot] = value;
      sum += value * value;
      slots = slots.from(slotsFor(levels));
    }
    return sqrt(sum);
  }

  /** Where the sketch at `position` starts. Its pairs of slots are `GROUP_ROWS` apart. */
  @inline
  locate(sketches: View<i32>, position: i32): View<i32> {
    // The first row of its group, and its place in the group.
    return sketches.from((position & -GROUP_ROWS) * this.pairCount + (position & (GROUP_ROWS - 1)));
  }

  /** Writes a row's sketch and returns its squared length. */
  write(row: i32, sketch: View<i32>): i32 {
    const scale = BALL_UNITS / max(this.spread(row), this.radius);
    let norm = 0;
    for (let slot = 0; slot < 2 * this.pairCount; slot++) {
      const units = <i32>nearest(this.slots[slot] * scale);
      sketch.from((slot >> 1) * GROUP_ROWS).cast<i16>()[slot & 1] = <i16>units;
      norm += units * units;
    }
    return norm;
  }

  /** What the squared distance between two sketches stays below while that of their points is below `bound`. */
  limit(bound: f64): i32 {
    if (bound == 0.0) return 0;
    const units = sqrt(bound) * this.scale + this.slack;
    return <i32>min(units * units, <f64>i32.MAX_VALUE);
  }
}


@inline
function slotsFor(levels: i32): i32 {
  return min(max(levels, 1), MAX_CATEGORY_SLOTS);
}

/** `shuffledRows` lists every point. */
export function createSketcher(points: Points, shuffledRows: View<i32>): Sketcher {
  const sketcher = create<Sketcher>();
  sketcher.points = points;
  sketcher.centre = reserve<f64>(points.width);
  const count = min(points.count, SAMPLE_ROWS);
  const sample = reserve<i32>(count);
  sample.copyFrom(shuffledRows, count);
  const keys = reserve<f64>(count);
  let slotCount = 0;
  for (let axis = 0; axis < points.width; axis++) {
    points.gather(axis, sample, count, keys);
    selectRank(sample, keys, count, count >> 1);
    sketcher.centre[axis] = keys[count >> 1];
    slotCount += slotsFor(points.levels[axis]);
  }
  sketcher.pairCount = (slotCount + 1) >> 1;
  sketcher.slots = reserve<f64>(slotCount + 1);

  // The ball reaches eight times as far as all but a sixteenth of the sample.
  for (let i = 0; i < count; i++) keys[i] = sketcher.spread(sample[i]);
  const rank = count - 1 - (count >> 4);
  selectRank(sample, keys, count, rank);
  sketcher.radius = max(8.0 * keys[rank], MIN_RADIUS);
  sketcher.scale = BALL_UNITS / sketcher.radius;
  // The spare unit covers the rounding of floats.
  sketcher.slack = sqrt(2.0 * sketcher.pairCount) + 1.0;
  return sketcher;
}
