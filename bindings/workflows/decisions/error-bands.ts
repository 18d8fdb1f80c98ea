// Errors differ in shape, not only in size, from low predictions to high ones. So each band of predictions is
// calibrated on its own errors (Mondrian conformal prediction).

import { countWhile } from "../../base/arrays.js";
import { takeRows } from "../../data/list.js";
import { rowsByIndex } from "../../data/rows.js";
import { plainJob } from "../../models/base/fit-jobs.js";
import { bandOf, type ErrorBands } from "../../predictor/decisions/error-ranges.js";
import { effectiveRows, errorQuantiles } from "./error-quantiles.js";

export type HeldOutErrors = Record<"predicted" | "errors" | "weights", Float64Array>;

const MAX_BANDS = 10;
/** With this many rows, the coverage of a band's 90% intervals has a standard error of 1.5 points. */
const ROWS_PER_BAND = 400;

export const ERROR_BANDS_JOB = /* @__PURE__ */ plainJob("error bands", errorBands);

function errorBands({ predicted, errors, weights }: HeldOutErrors): ErrorBands {
  const cuts = cutsOf(predicted, Math.min(Math.floor(effectiveRows(weights) / ROWS_PER_BAND), MAX_BANDS));
  const members = rowsByIndex(
    Int32Array.from(predicted, (value) => bandOf(cuts, value)),
    cuts.length + 1,
  );
  return {
    cuts,
    bands: members.map((rows) => errorQuantiles(takeRows(errors, rows), takeRows(weights, rows))),
    pooled: cuts.length > 0 ? errorQuantiles(errors, weights) : null,
  };
}

/** Cuts for `count` bands of equal rows, or for fewer where ties would leave one under half that size. */
function cutsOf(predicted: Float64Array, count: number): Float64Array {
  const sorted = predicted.toSorted();
  const size = sorted.length / count;
  const cuts: number[] = [];
  for (let band = 1, start = 0; band < count; band++) {
    const cut = sorted[Math.floor(band * size)];
    const end = countWhile(sorted.length, (i) => sorted[i] < cut);
    if (end - start < size / 2) continue;
    cuts.push(cut);
    start = end;
  }
  return Float64Array.from(cuts);
}
