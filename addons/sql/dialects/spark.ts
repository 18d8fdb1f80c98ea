// Spark replaces `${name}` before it parses a statement, even between quotes. So no name or text is written with a
// dollar sign: texts escape it, and names that have one are given as texts.

import type { Dialect, Sql } from "./dialect.js";
import {
  DECIMAL_PATTERN,
  outputValue,
  SOURCE,
  STANDARD,
  select,
  selectLayer,
  unicodeEscape,
} from "./standard.js";

/** Holds the table's own columns on their way through the layers. */
const ROW = "source_row";

function text(value: string): Sql {
  return `'${value.replace(/[\\'$\p{Cc}]/gu, unicodeEscape)}'`;
}

function qualifiedName(parts: readonly string[]): string {
  const quoted = parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");
  return quoted.includes("$") ? `IDENTIFIER(${text(quoted)})` : quoted;
}

export const SPARK: Dialect = {
  ...STANDARD,
  title: "Spark",
  limits: { comparisons: 50_000, columns: 10_000 },

  number: (value) => `${value}D`,
  text,
  table: qualifiedName,
  column: (name) => qualifiedName([SOURCE, name]),
  nameKey: (name) => name.toLowerCase(),

  // Outside ANSI mode, a failed cast gives NULL.
  asNumber: (cell, invalid) =>
    `CASE WHEN ${cell} IS NOT NULL THEN NULLIF(COALESCE(CAST(${cell} AS DOUBLE), ${invalid}), CAST('NaN' AS DOUBLE)) END`,
  // A plain cast would read a time without a zone in the session's.
  asMilliseconds: (cell, invalid) =>
    `CASE WHEN typeof(${cell}) = 'timestamp' THEN CAST(unix_millis(CAST(${cell} AS TIMESTAMP)) AS DOUBLE) ` +
    `WHEN typeof(${cell}) IN ('date', 'timestamp_ntz') THEN CAST(unix_millis(CAST(` +
    `CAST(CAST(${cell} AS TIMESTAMP_NTZ) AS STRING) || 'Z' AS TIMESTAMP)) AS DOUBLE) ELSE ${invalid} END`,
  asText: (cell) => `CAST(${cell} AS STRING)`,
  isFractional: (cell) => `typeof(${cell}) RLIKE '^(float|double|decimal)'`,

  parseNumber: (value) =>
    `CASE WHEN ${value} RLIKE ${text(DECIMAL_PATTERN)} THEN CAST(${value} AS DOUBLE) END`,
  trim: (value, characters) => `btrim(${value}, ${characters})`,
  isPrintableAscii: (value) => `${value} NOT RLIKE '[^ -~]'`,
  contains: (value, part) => `contains(${value}, ${part})`,
  mapCharacters: (value, map) =>
    `array_join(transform(regexp_extract_all(${value}, '(?s).', 0), letter -> ${map("letter")}), '')`,

  calendarPart: (days, part) => `CAST(${STANDARD.calendarPart(days, part)} AS DOUBLE)`,
  // Spark interprets this function and all within it. It would compile a chain of + as one Java method, which runs
  // out of memory at some thousands of splits.
  flatSum: (terms) => `aggregate(array(${terms.join(",\n    ")}), 0D, (total, term) -> total + term)`,
  fail: (message) => `CAST(raise_error(${text(message)}) AS DOUBLE)`,

  statement({ table, layers, outputs }) {
    const fields = outputs.map((output) => `${text(output.name)}, ${outputValue(output)}`);
    // Subqueries, as the analyser would take one of its hundred passes for each table of a WITH.
    const scores = layers.reduce((from, layer, i) => {
      const kept = [i === 0 ? `struct(*) AS ${ROW}` : ROW, ...layer.carried];
      return `(${selectLayer(layer, kept)}\nFROM ${from})`;
    }, `${table} AS ${SOURCE}`);
    return `SELECT ${ROW}.*, scored.*\nFROM (${select([ROW, `named_struct(${fields.join(", ")}) AS scored`])}\nFROM ${scores})`;
  },
};
