// The steps of a pipeline, each from columns to columns.

import { stateOf } from "../../../bindings/models/base/model.js";
import { TreeDiscretizer } from "../../../bindings/models/binning/index.js";
import {
  DateFeatures,
  type DatePart,
  partName,
} from "../../../bindings/models/preprocessing/date-features.js";
import { SimpleImputer, StandardScaler } from "../../../bindings/models/preprocessing/index.js";
import { isScaled } from "../../../bindings/models/preprocessing/standard-scaler.js";
import { FeatureSelector } from "../../../bindings/workflows/selection/index.js";
import type { Sql } from "../dialects/dialect.js";
import { ifElse } from "../dialects/standard.js";
import { readFeatures, readFrame } from "../input/read.js";
import type { Frame, Named, TypedValue } from "../input/values.js";
import type { Query } from "../query.js";
import { binOutput, writeBin } from "./bins.js";

const [HOUR, DAY] = [3_600_000, 86_400_000];

/** `undefined` for a step that has no SQL. */
export function writeStep(query: Query, step: object, frame: Frame): Frame | undefined {
  if (step instanceof SimpleImputer) return impute(query, step, frame);
  if (step instanceof StandardScaler) return scale(query, step, frame);
  if (step instanceof DateFeatures) return splitDates(query, step, frame);
  if (step instanceof TreeDiscretizer) return discretize(query, step, frame);
  return step instanceof FeatureSelector ? selectColumns(query, step, frame) : undefined;
}

export function selectColumns(query: Query, selector: FeatureSelector, frame: Frame): Frame {
  const { schema, kept } = stateOf(selector);
  return readFrame(query, readFrame(query, frame, schema), kept);
}

function impute(query: Query, imputer: SimpleImputer, frame: Frame): Frame {
  const { schema, fills, hadMissing } = stateOf(imputer);
  return readFrame(query, frame, schema).flatMap((column, j): Frame => {
    const filled = fill(query, column, fills[j]);
    if (!imputer.options.addIndicator || !hadMissing[j]) return [filled];
    const sql = query.define(ifElse(`${column.sql} IS NULL`, query.number(1), query.number(0)));
    return [filled, { name: `${column.name} missing`, type: "boolean", sql }];
  });
}

function fill(query: Query, column: Named<TypedValue>, value: number | string): Named<TypedValue> {
  const orElse = (fallback: Sql): Sql => query.define(`COALESCE(${column.sql}, ${fallback})`);
  if (column.type !== "text") return { ...column, sql: orElse(query.number(value as number)) };
  const texts = column.texts.includes(value as string) ? column.texts : [...column.texts, value as string];
  return { ...column, texts, sql: orElse(String(texts.indexOf(value as string))) };
}

function scale(query: Query, scaler: StandardScaler, frame: Frame): Frame {
  const { schema, means, scales } = stateOf(scaler);
  return readFrame(query, frame, schema).map((column, j) => {
    if (!isScaled(column)) return column;
    // The kernel subtracts halves, which cannot overflow. The same steps give the same bits.
    const sql = `(${column.sql} / 2 - ${query.number(means[j] / 2)}) / ${query.number(scales[j])} * 2`;
    return { name: column.name, type: "number", sql: query.define(sql) };
  });
}

function splitDates(query: Query, dates: DateFeatures, frame: Frame): Frame {
  const { schema, parts } = stateOf(dates);
  return readFrame(query, frame, schema).flatMap((column, j) => {
    const own: Frame = (parts[j] ?? []).map((part) => ({
      name: partName(column, part),
      type: "number",
      sql: query.define(datePart(query, column.sql, part)),
    }));
    return own.length === 0 || dates.options.keepOriginal ? [column, ...own] : own;
  });
}

function datePart(query: Query, time: Sql, part: DatePart): Sql {
  const days = query.define(`floor(${time} / ${query.number(DAY)})`);
  if (part === "timeOfDay") return `(${time} - ${days} * ${query.number(DAY)}) / ${query.number(HOUR)}`;
  if (part !== "weekday") return query.dialect.calendarPart(days, part);
  // Monday is 1, and 1 January 1970 was a Thursday. This is `(days + 3) mod 7 + 1`, for negative days too.
  const week = query.number(7);
  return `${days} + 4 - ${week} * floor((${days} + 3) / ${week})`;
}

function discretize(query: Query, discretizer: TreeDiscretizer, frame: Frame): Frame {
  const { schema, binnings } = stateOf(discretizer);
  const features = readFeatures(query, frame, schema);
  return readFrame(query, frame, schema).map((column, j) => {
    const binning = binnings[j];
    if (!binning) return column;
    const bin = writeBin(query, binning, features[j]);
    return { ...binOutput(query, binning, bin, discretizer.options.output), name: column.name };
  });
}
