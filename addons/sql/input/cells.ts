// The table's cells as numbers, booleans and dates.

import { show } from "../../../bindings/base/text.js";
import { MISSING_WORDS, missingNumbers } from "../../../bindings/data/cells.js";
import type { Field } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";
import { type Branch, cases } from "../dialects/standard.js";
import type { Query } from "../query.js";
import type { NumberValue } from "./values.js";

const READERS = { number: numberOf, boolean: booleanOf, date: dateOf };

export function readCell(query: Query, cell: Sql, type: NumberValue["type"], field: Field): NumberValue {
  const invalid = query.fail(`Column ${show(field.name)} has a cell that is not a ${type}.`);
  return { type, sql: READERS[type](query, cell, invalid, field) };
}

/** Whether a trimmed text is a word such as NA. */
export function isMissingWord(query: Query, text: Sql): Sql {
  return query.dialect.isAmong(
    `lower(${text})`,
    MISSING_WORDS.map((word) => query.text(word)),
  );
}

/** Whether `number` is infinite. */
export function isInfinite(query: Query, number: Sql): Sql {
  return `abs(${number}) > ${query.number(Number.MAX_VALUE)}`;
}

function numberOf(query: Query, cell: Sql, invalid: Sql, field: Field): Sql {
  const { booleans, unknown } = field.notation;
  const number = query.define(query.dialect.asNumber(cell, invalid, Boolean(booleans || unknown)));
  const infinite = query.fail(`Column ${show(field.name)} is infinite. Use a finite number, or NULL.`);
  const missing = missingNumbers(field.notation).map(
    (value) => [`${number} = ${query.number(value)}`, "NULL"] as const,
  );
  return query.define(cases(null, [[isInfinite(query, number), infinite], ...missing], number));
}

/** Text is the one type to which every engine casts both booleans and numbers. */
function booleanOf(query: Query, cell: Sql, invalid: Sql, field: Field): Sql {
  const word = query.define(`lower(trim(${query.dialect.asText(cell)}))`);
  const spells = (name: string, digit: number): Branch => [
    `${word} IN ('${name}', '${digit}', '${digit}.0')`,
    query.number(digit),
  ];
  const listed = (field.notation.missing ?? []).map((text) => `${word} = ${query.text(text.toLowerCase())}`);
  const isMissing = [`${word} IS NULL`, isMissingWord(query, word), ...listed].join(" OR ");
  return query.define(cases(null, [spells("true", 1), spells("false", 0), [isMissing, "NULL"]], invalid));
}

function dateOf(query: Query, cell: Sql, invalid: Sql, { notation: { missing = [] } }: Field): Sql {
  const { dialect } = query;
  const listed = missing.map((text) => [query.text(text), "NULL"] as const);
  return query.define(cases(dialect.asText(cell), listed, dialect.asMilliseconds(cell, invalid)));
}
