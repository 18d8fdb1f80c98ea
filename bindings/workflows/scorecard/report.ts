// A scorecard as users read it.

import type { Features } from "../../data/features.js";
import { binsOf } from "../../models/binning/binning.js";
import { informationValue } from "../../models/binning/evidence.js";
import { type Bin, describeBins } from "../../models/binning/report.js";
import type { Card } from "./card.js";

/** A line of the scorecard: one bin of one column. */
export interface ScorecardBin extends Bin {
  /** The column's name. */
  feature: string;
  woe: number;
  /** What a row in this bin adds to its score. */
  points: number;
}

/** What one column does in the scorecard. */
export interface ScorecardFeature {
  feature: string;
  /** How well its bins alone separate the classes in training. */
  informationValue: number;
  /** The coefficient of its weight of evidence. With 0, all its bins have the same points. */
  coef: number;
  /** The fewest and the most points among its bins that had rows. */
  minPoints: number;
  maxPoints: number;
}

/** A column in which a row lost points, compared with the column's best bin. */
export interface Reason {
  feature: string;
  /** The label of the row's bin. */
  label: string;
  /** The row's points in this column. */
  points: number;
  /** The column's `maxPoints` minus the row's points. */
  shortfall: number;
}

export interface ReasonOptions {
  /** The most reasons for a row. Default 4. */
  top?: number;
}

export function describePoints({ binnings, points }: Card): ScorecardBin[] {
  return binnings.flatMap((binning, j) =>
    describeBins(binning).map((bin, i) => ({
      feature: binning.field.name,
      ...bin,
      woe: binning.woes[i],
      points: points[j][i],
    })),
  );
}

export function describeFeatures({ binnings, coefs, points }: Card): ScorecardFeature[] {
  return binnings.map((binning, j) => {
    const earned = points[j].filter((_, bin) => binning.counts[bin] > 0);
    return {
      feature: binning.field.name,
      informationValue: informationValue(binning, binning.woes),
      coef: coefs[j],
      minPoints: Math.min(...earned),
      maxPoints: Math.max(...earned),
    };
  });
}

/** For each row, the columns with the greatest shortfalls. On a tie, the earlier column comes first. */
export function findReasons(card: Card, features: Features, top: number): Reason[][] {
  const reasons = Array.from({ length: features.rowCount }, (): Reason[] => []);
  for (const [j, { feature, maxPoints }] of describeFeatures(card).entries()) {
    const { labels } = card.binnings[j];
    binsOf(card.binnings[j], features.column(j)).forEach((bin, row) => {
      const [points, own] = [card.points[j][bin], reasons[row]];
      const shortfall = maxPoints - points;
      const rank = own.findLastIndex((other) => other.shortfall >= shortfall) + 1;
      if (shortfall <= 0 || rank === top) return;
      own.splice(rank, 0, { feature, label: labels[bin], points, shortfall });
      own.splice(top);
    });
  }
  return reasons;
}
