import { toSql } from "coppice/sql";
import { expect, inject } from "vitest";
import { expectClose } from "../../support/expect";
import { startEngine } from "./engine";

export const dialect = inject("dialect");

export const engine = startEngine(dialect);

/** The kind of column for each key of `records`, by its first cell that is not null. */
export function kindsOf(records) {
  const kindOf = (cell) =>
    cell instanceof Date
      ? "timestamp"
      : { number: "double", string: "text", boolean: "boolean" }[typeof cell];
  return Object.fromEntries(
    Object.keys(records[0]).map((name) => [
      name,
      kindOf(records.find((record) => record[name] !== null)[name]),
    ]),
  );
}

/** The columns that `toSql` adds to a table of `records`, by name. `kinds` overrides those of `kindsOf`. */
export async function score(model, records, { kinds = {}, table = "orders", ...options } = {}) {
  const all = { ...kindsOf(records), ...kinds };
  await engine.create(table, all, records);
  const { names, rows } = await engine.query(toSql(model, { dialect, table, ...options }));
  const own = ["id", ...Object.keys(all)];
  expect(names.slice(0, own.length)).toEqual(own);
  expect(rows.map(([id]) => id).sort((a, b) => a - b)).toEqual([...records.keys()]);
  rows.sort((a, b) => a[0] - b[0]);
  return Object.fromEntries(names.map((name, j) => [name, rows.map((row) => row[j])]).slice(own.length));
}

/** SQLite has no booleans, and JSON no bigints. */
const asStored = (label) =>
  typeof label === "bigint" || (typeof label === "boolean" && dialect === "sqlite") ? Number(label) : label;

/** Expects the engine's scores for `records` to be the model's own for `given`, the same rows as JavaScript has them. */
export async function expectSameScores(model, records, { given = records, ...options } = {}) {
  const added = await score(model, records, options);
  const [predictions, ...others] = Object.values(added);
  if (model.task === "regression") expectClose(numbers(predictions), model.predict(given), 1e-13);
  else {
    expect(predictions).toEqual(model.predict(given).map(asStored));
    const probabilities = model.predictProba(given);
    for (const k of model.classes.keys()) expectClose(numbers(others[k]), probabilities.column(k), 1e-12);
  }
  return added;
}

/** A NULL must not pass for 0. */
export function numbers(cells) {
  return cells.map((cell) => (typeof cell === "number" ? cell : Number.NaN));
}

/** The records of a table of one column. */
export function column(name, cells) {
  return Array.from(cells, (cell) => ({ [name]: cell }));
}
