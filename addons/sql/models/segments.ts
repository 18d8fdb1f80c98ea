import { positionsIn } from "../../../bindings/metrics/labels.js";
import { type SegmentModels, temperedShares } from "../../../bindings/workflows/segments/segment-models.js";
import type { Sql } from "../dialects/dialect.js";
import { cases } from "../dialects/standard.js";
import { readFeatures, readFrame } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { writeBin } from "./bins.js";
import type { Scores, WriteModel } from "./scores.js";

/** Every segment's model is computed for every row, and the row's bin picks among them. */
export function writeSegments(query: Query, models: SegmentModels, frame: Frame, write: WriteModel): Scores {
  const { schema, column, binning, estimators, pooled } = models;
  const { classes } = binning;
  const columns = readFrame(query, frame, schema);
  // A missing value without a bin is -1, as `NOT IN` would give NULL for NULL.
  const bin = query.define(
    `COALESCE(${writeBin(query, binning, readFeatures(query, frame, schema)[column])}, -1)`,
  );
  /** A segment may lack some of the classes. */
  const valuesOf = (estimator: object, condition: Sql): readonly Sql[] => {
    const own = query.within(condition, () => write(query, estimator, columns));
    if (classes.length === 0) return own.values;
    return positionsIn(own.classes, classes).map((k) => own.values[k] ?? query.number(0));
  };
  const segments = estimators.flatMap((estimator, at) => {
    if (estimator === "pooled") return [];
    const values =
      estimator === "constant"
        ? temperedShares(models, at).map((share) => query.number(share))
        : valuesOf(estimator, `${bin} = ${at}`);
    return { at, values };
  });
  // No bin is -2, which keeps the list from being empty.
  const rest = valuesOf(pooled, `${bin} NOT IN (${[...segments.map(({ at }) => at), -2].join(", ")})`);
  const values = rest.map((otherwise, k) =>
    query.define(
      cases(
        bin,
        segments.map(({ at, values }) => [String(at), values[k]]),
        otherwise,
      ),
    ),
  );
  return { classes, values };
}
