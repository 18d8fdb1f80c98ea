// What both forms of the plot of bins draw.

import { shortenInstants } from "../../../bindings/data/describe.js";
import type { Binning } from "../../../bindings/models/binning/binning.js";
import type { Bin, ProfilePoint } from "../../../bindings/models/binning/report.js";
import type { Axis } from "../draw/axis.js";
import type { Attributes, Content, Point } from "../draw/svg.js";

export const MEAN: Attributes = { stroke: "red", "stroke-width": 3 };
export const INTERVAL: Attributes = { fill: "red", "fill-opacity": 0.18 };
export const DOT: Attributes = { fill: "blue", "fill-opacity": 0.5 };

export interface Scene {
  readonly binning: Binning;
  readonly bins: readonly Bin[];
  readonly profile: readonly ProfilePoint[];
  readonly target: Axis;
  readonly width: number;
  format(mean: number): string;
  dot(point: ProfilePoint, at: Point): Content;
}

export function intervalOf({ meanLower, meanUpper }: Bin): [lower: number, upper: number] | null {
  return meanLower === null || meanUpper === null ? null : [meanLower, meanUpper];
}

/** A bin's label, with "≤" and short times. */
export function printedLabel({ label }: Bin): string {
  return shortenInstants(label).replace(/^<=/, "≤");
}
