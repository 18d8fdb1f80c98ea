// Reads columns as a model's schema does. bindings/data/field-reader.ts is the original.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import type { Field, Schema } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";
import { cases } from "../dialects/standard.js";
import type { Query } from "../query.js";
import { readCategories } from "./categories.js";
import { readCell } from "./cells.js";
import type { Frame, Named, TypedValue } from "./values.js";

/** The table's columns of these names. */
export function tableFrame(query: Query, { names }: Schema): Frame {
  return names.map((name) => ({ name, type: "raw", sql: query.cell(name) }));
}

/**
 * The numbers that a model computes with. A text is its category's position, or their count for any other text.
 * `codeColumns` are those of an imported model that take only whole numbers.
 */
export function readFeatures(
  query: Query,
  frame: Frame,
  schema: Schema,
  codeColumns: readonly number[] = [],
): Sql[] {
  return readFrame(query, frame, schema).map((column, j) => {
    const { name, categories, missingRange, refusesMissing, refusesUnseen } = schema.fields[j];
    const other = String(categories.length);
    let { sql } = column;
    const replace = (condition: Sql, value: Sql): Sql => query.define(cases(null, [[condition, value]], sql));
    if (column.type === "text" && column.texts.length > categories.length + 1)
      sql = replace(`${sql} > ${other}`, other);
    if (codeColumns.includes(j)) {
      const number = query.define(query.dialect.parseNumber(`trim(${query.dialect.asText(frame[j].sql)})`));
      const advice = "Use the codes, or name them in the option categories when you import the model.";
      const failure = query.fail(`Column ${show(name)} has a cell that is not a whole number. ${advice}`);
      sql = replace(`${sql} = ${other} AND (${number} IS NULL OR ${number} <> floor(${number}))`, failure);
    }
    if (refusesUnseen)
      sql = replace(
        `${sql} = ${other}`,
        query.fail(`Column ${show(name)} has a category that the model does not take.`),
      );
    if (missingRange)
      sql = replace(`${sql} BETWEEN ${missingRange.map((end) => query.number(end)).join(" AND ")}`, "NULL");
    if (refusesMissing)
      sql = replace(
        `${sql} IS NULL`,
        query.fail(`Column ${show(name)} has a missing value. ${refusesMissing}`),
      );
    return sql;
  });
}

/** The schema's columns, in its order. A text column's `texts` start with the schema's categories. */
export function readFrame(query: Query, frame: Frame, { hasNames, fields }: Schema): Named<TypedValue>[] {
  const byName = new Map(frame.map((column) => [column.name, column]));
  return fields.map((field, j) => ({
    ...readField(query, hasNames ? byName.get(field.name) : frame[j], field),
    name: field.name,
  }));
}

function readField(query: Query, value: Frame[number] | undefined, field: Field): TypedValue {
  if (value && field.type === "text") return readCategories(query, value, field);
  if (value?.type === "raw" && field.type !== "text") return readCell(query, value.sql, field.type, field);
  if (value?.type === field.type) return value;
  throw new CoppiceError(
    "UNSUPPORTED",
    `toSql: a step of this model takes ${show(field.name)} as a ${field.type} column, which the step before it does not give.`,
  );
}
