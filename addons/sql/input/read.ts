// Reads columns as a model's schema does. bindings/data/field-reader.ts is the original.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import type { Field, Schema } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";
import { ifElse } from "../dialects/standard.js";
import type { Query } from "../query.js";
import { readCategories } from "./categories.js";
import { readCell } from "./cells.js";
import type { Frame, Named, TypedValue } from "./values.js";

/** The table's columns of these names. */
export function tableFrame(query: Query, { names }: Schema): Frame {
  return names.map((name) => ({ name, type: "raw", sql: query.cell(name) }));
}

/**
 * The numbers that a model computes with. A text is its category's index, and any other text the index after the last.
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
    const refuse = (condition: Sql, fault: string): void => {
      sql = query.checked(sql, condition, `Column ${show(name)} has ${fault}`);
    };
    if (column.type === "text" && column.texts.length > categories.length + 1)
      sql = query.define(ifElse(`${sql} > ${other}`, other, sql));
    if (codeColumns.includes(j)) {
      const number = query.define(query.dialect.parseNumber(`trim(${query.dialect.asText(frame[j].sql)})`));
      const advice = "Use the codes, or name them in the option categories when you import the model.";
      refuse(
        `${sql} = ${other} AND (${number} IS NULL OR ${number} <> floor(${number}))`,
        `a cell that is not a whole number. ${advice}`,
      );
    }
    if (refusesUnseen) refuse(`${sql} = ${other}`, "a category that the model does not take.");
    if (missingRange) {
      const [low, high] = missingRange.map((end) => query.number(end));
      sql = query.define(ifElse(`${sql} BETWEEN ${low} AND ${high}`, "NULL", sql));
    }
    if (refusesMissing) refuse(`${sql} IS NULL`, `a missing value. ${refusesMissing}`);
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
