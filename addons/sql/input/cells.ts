// The table's cells as numbers, booleans and dates.

import { show } from "../../../bindings/base/text.js";
import { MISSING_WORDS } from "../../../bindings/data/cells.js";
import { missingValues } from "../../../bindings/data/field-reader.js";
import type { Field } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";
import { type Branch, cases, ifElse } from "../dialects/standard.js";
import type { Query } from "../query.js";
import type { NumberValue } from "./values.js";

const READERS = { number: numberOf, boolean: booleanOf, date: dateOf };

export function readCell(query: Query, cell: Sql, type: NumberValue["type"], field: Field): NumberValue {
  const { dialect } = query;
  const { missing = [], invalid = [] } = field.notation;
  const texts = [...missing, ...invalid].map((text) => query.text(text));
  const failure = query.fail(`Column ${show(field.name)} has a cell that is not a ${type}.`);
  // Only a cell that cannot be read is compared with the texts that training took as missing.
  const listed: Branch[] =
    texts.length > 0 ? [[dialect.isAmong(`trim(${dialect.asText(cell)})`, texts), "NULL"]] : [];
  const value = READERS[type](query, cell, cases(null, listed, failure), field);
  const codes = missingValues(field).map((code): Branch => [query.number(code), "NULL"]);
  return { type, sql: codes.length > 0 ? query.define(cases(value, codes, value)) : value };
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
  return query.define(ifElse(isInfinite(query, number), infinite, number));
}

/** Text is the one type to which every engine casts both booleans and numbers. */
function booleanOf(query: Query, cell: Sql, invalid: Sql): Sql {
  const word = query.define(`lower(trim(${query.dialect.asText(cell)}))`);
  const spells = (name: string, digit: number): Branch => [
    `${word} IN ('${name}', '${digit}', '${digit}.0')`,
    query.number(digit),
  ];
  const isMissing = `${word} IS NULL OR ${isMissingWord(query, word)}`;
  return query.define(cases(null, [spells("true", 1), spells("false", 0), [isMissing, "NULL"]], invalid));
}

function dateOf(query: Query, cell: Sql, invalid: Sql): Sql {
  return query.define(query.dialect.asMilliseconds(cell, invalid));
}
