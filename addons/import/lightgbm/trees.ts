// LightGBM's trees: lists with an entry per split, and others per leaf. A child of -1 - i is leaf i, which here gets
// an id after those of the splits.

import { wholeNumber } from "../../../bindings/base/rules.js";
import { justBelow } from "../../../bindings/models/imported/thresholds.js";
import type { BoosterSplit, BoosterTree } from "../booster.js";
import { LIGHTGBM } from "../format.js";
import type { Block } from "./text.js";

/** LightGBM takes every number within this of 0 as 0. */
export const NEAR_ZERO = Math.fround(1e-35);

/** The bits of a split's `decision_type`. With neither of the last two, a missing value counts as 0. */
export const Decision = { categorical: 1, missingGoesLeft: 2, zeroIsMissing: 4, nanIsMissing: 8 } as const;
/** The last two bits are never both set. */
const aDecision = wholeNumber(0, 11);

export interface LightgbmTree extends BoosterTree {
  /** By split. */
  readonly columns: Float64Array;
  readonly decisions: Float64Array;
}

export function readTree(block: Block, output: number): LightgbmTree {
  if (block.has("is_linear") && block.number("is_linear", wholeNumber(0, 1)) === 1)
    throw LIGHTGBM.unsupported(
      "it has linear trees, whose leaves hold equations. Train it without linear_tree",
    );
  const leafCount = block.number("num_leaves", wholeNumber(1));
  const splitCount = leafCount - 1;
  // A tree that is one leaf may lack every list but `leaf_value`.
  const list = (key: string, length = splitCount): Float64Array =>
    splitCount > 0 ? block.numbers(key, length) : new Float64Array(length).fill(1);
  const values = block.numbers("leaf_value", leafCount);
  const [columns, thresholds, decisions, lefts, rights, gains, splitRows] = [
    "split_feature",
    "threshold",
    "decision_type",
    "left_child",
    "right_child",
    "split_gain",
    "internal_count",
  ].map((key) => list(key));
  const leafRows = list("leaf_count", leafCount);
  if (!decisions.every(aDecision.accepts))
    throw LIGHTGBM.damaged(`${block.name} has an unknown decision_type`);
  const codesOf = readSets(block, thresholds, decisions);
  // A split past the last gets the id -1, which the builder refuses.
  const idOf = (child: number): number =>
    child < 0 ? splitCount - 1 - child : child < splitCount ? child : -1;

  function split(id: number): BoosterSplit | undefined {
    if (id >= splitCount) return undefined;
    const decision = decisions[id];
    const [column, children] = [columns[id], [idOf(lefts[id]), idOf(rights[id])] as const];
    if (decision & Decision.categorical)
      return { column, children, test: codesOf(id), missingGoesLeft: false, routesMissing: false };
    const test = aroundZero(thresholds[id]);
    const routesMissing = (decision & (Decision.zeroIsMissing | Decision.nanIsMissing)) !== 0;
    const missingGoesLeft = routesMissing ? (decision & Decision.missingGoesLeft) !== 0 : test >= 0;
    return { column, children, test, missingGoesLeft, routesMissing };
  }
  return {
    size: splitCount + leafCount,
    output,
    columns,
    decisions,
    split,
    value: (id) => values[id - splitCount],
    statistics: {
      weight: (id) => (id < splitCount ? splitRows[id] : leafRows[id - splitCount]),
      gain: (id) => gains[id],
    },
  };
}

/** The threshold that keeps all the numbers near 0 on the side of 0. */
function aroundZero(threshold: number): number {
  if (!(Math.abs(threshold) <= NEAR_ZERO)) return threshold;
  return threshold < 0 ? justBelow(-NEAR_ZERO) : NEAR_ZERO;
}

/** A split on categories has, in place of a threshold, the number of a set of bits in 32-bit words. */
function readSets(
  block: Block,
  thresholds: Float64Array,
  decisions: Float64Array,
): (id: number) => Iterable<number> {
  const sets = thresholds.filter((_, id) => decisions[id] & Decision.categorical);
  if (sets.length === 0) return () => [];
  const words = block.numbers("cat_threshold");
  const starts = block.numbers("cat_boundaries", sets.length + 1);
  const isInOrder = starts.every((start, i) => wholeNumber(starts[i - 1] ?? 0, words.length).accepts(start));
  // Splits that shared a set could take far more time and memory than their file.
  if (
    !isInOrder ||
    !sets.sort().every((set, i) => set === i) ||
    !words.every(wholeNumber(0, 2 ** 32 - 1).accepts)
  )
    throw LIGHTGBM.damaged(`the sets of categories in ${block.name} are wrong`);
  return function* (id) {
    const [start, end] = [starts[thresholds[id]], starts[thresholds[id] + 1]];
    for (let at = start; at < end; at++) {
      // `bits & -bits` keeps only the lowest set bit, whose position is 31 less its leading zeros.
      for (let bits = words[at] | 0; bits !== 0; bits &= bits - 1)
        yield 32 * (at - start) + 31 - Math.clz32(bits & -bits);
    }
  };
}
