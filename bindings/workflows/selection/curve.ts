// The score against the count of columns, and the choice of a count from it.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { counted } from "../../base/text.js";
import type { FeatureSelectorOptions } from "./options.js";

export interface CurvePoint {
  readonly nFeatures: number;
  /** The column that `order` adds last at this step. Each fold runs its own search, and may have added another. */
  readonly feature: string;
  /** On the original rows that the estimator was fitted on. */
  readonly trainScore: number;
  readonly validationScore: number;
  /** The standard error of `validationScore`. */
  readonly standardError: number;
}

type Wanted = Required<FeatureSelectorOptions>["nFeatures"];

/** The count that `nFeatures` fixes, or `null` if the curve is to choose. A share is at least the `keptCount`. */
export function fixedCount(nFeatures: Wanted, columnCount: number, keptCount: number): number | null {
  if (typeof nFeatures === "string") return nFeatures === "all" ? columnCount : null;
  if (nFeatures < 1) return Math.max(1, keptCount, Math.floor(nFeatures * columnCount));
  if (nFeatures >= keptCount && nFeatures <= columnCount) return nFeatures;
  const fault =
    nFeatures < keptCount
      ? `keep lists ${counted(keptCount, "column")}. Use at least that.`
      : `X has ${counted(columnCount, "column")}. Use at most that.`;
  throw new CoppiceError("INVALID_OPTION", `FeatureSelector: nFeatures is ${nFeatures}, but ${fault}`);
}

/** The counts to try, `fixed` among them: one by one from `first`, then growing by a constant factor to all columns. */
export function curveCounts(
  columnCount: number,
  maxSteps: number,
  fixed: number | null,
  first = 1,
): number[] {
  const counts = [first];
  for (let count = first; count < columnCount; counts.push(count)) {
    const factor = (columnCount / count) ** (1 / (maxSteps - counts.length));
    count = Math.max(count + 1, Math.round(count * factor));
  }
  return fixed === null || counts.includes(fixed) ? counts : [...counts, fixed].sort((a, b) => a - b);
}

export function chooseCount(
  curve: readonly CurvePoint[],
  chanceScore: number | null,
  { nFeatures, tolerance }: Resolved<FeatureSelectorOptions>,
): number {
  const best = curve.reduce((leader, point) =>
    point.validationScore > leader.validationScore ? point : leader,
  );
  const lead = chanceScore === null ? 0 : best.validationScore - chanceScore;
  const enough =
    best.validationScore - (nFeatures === "best" ? 0 : Math.max(best.standardError, tolerance * lead));
  return (curve.find(({ validationScore }) => validationScore >= enough) ?? best).nFeatures;
}
