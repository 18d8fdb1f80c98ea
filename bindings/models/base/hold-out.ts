// The rows that a fit sets aside to judge when to stop.

import { CoppiceError } from "../../base/errors.js";
import { Random } from "../../base/random.js";
import { counted } from "../../base/text.js";
import { takeRows } from "../../data/list.js";
import { type Relations, Timeline } from "../../data/relations.js";
import { rowsByIndex } from "../../data/rows.js";
import type { HoldOut } from "./self-scoring.js";

/**
 * A target is extreme if it lies beyond the middle 90% of the distinct targets by this many times their range.
 * Normally distributed targets never do.
 */
const EXTREME_SPREADS = 20;

/**
 * Divides `rows`, which ascend and stay in order. `targets` holds class indices, or numbers if `classCount` is 0. With
 * `time` the latest rows are held out, and otherwise rows or whole groups at random. A row with an extreme target is
 * not scored, as its loss would outweigh all the others'.
 */
export function holdOutRows(
  rows: Int32Array,
  targets: ArrayLike<number>,
  classCount: number,
  holdOut: HoldOut,
  relations: Relations,
): { train: Int32Array; held: Int32Array } {
  const { groups, time } = relations;
  const classOf = (row: number): number => (classCount > 0 ? targets[row] : 0);
  const sizes = new Int32Array(Math.max(classCount, 1));
  for (const row of rows) sizes[classOf(row)]++;
  const parts = time
    ? holdOutLatest(rows, holdOut, relations)
    : holdOutAtRandom(rows, holdOut, sizes, classOf, groups);
  if (parts.held.length === 0) {
    throw new CoppiceError(
      "TOO_FEW_ROWS",
      `validationFraction ${holdOut.share} of ${counted(rows.length, "row")} holds none out${groups ? ", as groups stay whole" : ""}. ` +
        "Raise it, or set earlyStopping: false.",
    );
  }
  const held = withoutExtremes(parts.held, targets, classCount);
  // Extreme rows go back to training, unless groups or time relate them to the rows that are scored.
  if (held.length === parts.held.length || groups || time) return { train: parts.train, held };
  const isHeld = new Set(held);
  return { train: rows.filter((row) => !isHeld.has(row)), held };
}

function holdOutLatest(
  rows: Int32Array,
  { share }: HoldOut,
  relations: Relations,
): { train: Int32Array; held: Int32Array } {
  const timeline = new Timeline(rows, relations);
  const cut = timeline.cutAt(rows.length - Math.round(share * rows.length));
  const held = timeline.rows(cut, rows.length);
  const train = timeline.rows(0, cut, held);
  if (train.length === 0) throw timeline.emptySide("Early stopping", "Set earlyStopping: false.");
  return { train, held };
}

/** Each class gives up about its share of `sizes`, and keeps at least one row. */
function holdOutAtRandom(
  rows: Int32Array,
  { share, randomState }: HoldOut,
  sizes: Int32Array,
  classOf: (row: number) => number,
  groups: Int32Array | null,
): { train: Int32Array; held: Int32Array } {
  const quotas = sizes.map((size) => Math.min(Math.round(share * size), size - 1));
  const random = new Random(randomState, "early stopping");
  const isHeld = new Uint8Array(rows[rows.length - 1] + 1);
  if (!groups) {
    for (const row of random.shuffle(rows.slice())) isHeld[row] = Number(quotas[classOf(row)]-- > 0);
  } else {
    // A group is taken if most of its rows are of classes with quota left, and each class keeps a training row.
    const left = sizes.slice();
    const groupCount = groups.reduce((most, group) => Math.max(most, group), 0) + 1;
    for (const positions of random.shuffle(rowsByIndex(takeRows(groups, rows), groupCount))) {
      const members = takeRows(rows, positions);
      const classes = Array.from(members, classOf);
      const isWanted = 2 * classes.filter((k) => quotas[k] > 0).length > classes.length;
      for (const k of classes) left[k]--;
      const isTaken = isWanted && classes.every((k) => left[k] > 0);
      for (const k of classes) {
        if (isTaken) quotas[k]--;
        else left[k]++;
      }
      for (const row of members) isHeld[row] = Number(isTaken);
    }
  }
  return { train: rows.filter((row) => !isHeld[row]), held: rows.filter((row) => isHeld[row]) };
}

/** `rows` without those whose numeric target is extreme. A class never is. */
export function withoutExtremes(
  rows: Int32Array,
  targets: ArrayLike<number>,
  classCount: number,
): Int32Array {
  if (classCount > 0) return rows;
  const sorted = Float64Array.from(rows, (row) => targets[row]).sort();
  const distinct = sorted.filter((target, i) => i === 0 || target > sorted[i - 1]);
  const tail = Math.ceil(0.05 * (distinct.length - 1));
  const [low, high] = [distinct[tail], distinct[distinct.length - 1 - tail]];
  const margin = EXTREME_SPREADS * (high - low);
  return rows.filter((row) => !(margin > 0 && (targets[row] < low - margin || targets[row] > high + margin)));
}
