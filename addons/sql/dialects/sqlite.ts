import { MISSING_WORDS } from "../../../bindings/data/cells.js";
import type { Dialect, Sql } from "./dialect.js";
import { chain, namedOutputs, quoteText, SOURCE, STANDARD, select } from "./standard.js";

const CALENDAR_FORMATS = { year: "%Y", month: "%m", day: "%d", dayOfYear: "%j" };

const text = (value: string): Sql => quoteText(value, "char");

/** SQLite's parser may round the shortest digits of a float to its neighbour. 18 digits leave it no doubt. */
function number(value: number): Sql {
  // Older versions miss by more below 1e-290, whereas a product with a power of two is exact.
  if (value !== 0 && Math.abs(value) < 1e-280) return `(${number(value * 2 ** 200)} * ${number(2 ** -200)})`;
  const digits = value.toPrecision(18).replace(/(\.\d+?)0+(?=e|$)/, "$1");
  return digits.includes(".") ? digits : `${digits}.0`;
}

/** Any column may hold text, as an empty cell of an imported file does. */
function missingOr(cell: Sql, invalid: Sql): string {
  const words = MISSING_WORDS.map(text).join(", ");
  return `WHEN ${cell} IS NULL OR lower(trim(${cell})) IN (${words}) THEN NULL ELSE ${invalid} END`;
}

/** The comparison turns a text into a number only if all of it is one. */
function spellsNumber(value: Sql): Sql {
  return `CAST(${value} AS NUMERIC) = ${value}`;
}

export const SQLITE: Dialect = {
  ...STANDARD,
  title: "SQLite",
  limits: { comparisons: 1_000_000, columns: 2_000 },

  number,
  text,

  asNumber: (cell, invalid) =>
    `CASE WHEN ${spellsNumber(cell)} THEN CAST(${cell} AS REAL) ${missingOr(cell, invalid)}`,
  asMilliseconds(cell, invalid) {
    // The date functions would round a fraction of a millisecond up.
    const seconds = `strftime('%s', substr(${cell}, 1, 19) || ltrim(substr(${cell}, 20), '.0123456789'))`;
    const fraction = `CAST(CAST('0' || substr(${cell}, 20, 4) AS REAL) * 1000 + 0.5 AS INTEGER)`;
    const instant = `COALESCE(${seconds} * 1000.0 + ${fraction}, ${invalid})`;
    return `CASE WHEN ${cell} GLOB '[0-9][0-9][0-9][0-9]-*' THEN ${instant} ${missingOr(cell, invalid)}`;
  },
  asText: (cell) => `CAST(${cell} AS TEXT) COLLATE BINARY`,
  isFractional: (cell) => `typeof(${cell}) = 'real'`,

  // SQLite compares each constant operand with all earlier ones, which takes minutes for a forest. Naming a column
  // makes the operand no constant.
  threshold: (literal, value) => `ifnull(${literal}, ${value})`,
  // A longer IN would become a temporary table, with a page cache of its own. `x <> x` is 0, or NULL for NULL.
  isAmong: (value, literals) =>
    literals.length < 3
      ? STANDARD.isAmong(value, literals)
      : `CASE ${value} ${literals.map((each) => `WHEN ${each} THEN 1`).join(" ")} ELSE ${value} <> ${value} END`,

  parseNumber: (value) => `CASE WHEN ${spellsNumber(value)} THEN CAST(${value} AS REAL) END`,
  trim: (value, characters) => `trim(${value}, ${characters})`,
  isPrintableAscii: (value) => `${value} NOT GLOB '*[^ -~]*'`,
  contains: (value, part) => `instr(${value}, ${part})`,
  mapCharacters: (value, map) =>
    `(WITH RECURSIVE letters(place, letter, done) AS (SELECT 1, substr(${value}, 1, 1), '' UNION ALL ` +
    `SELECT place + 1, substr(${value}, place + 1, 1), done || ${map("letter")} FROM letters WHERE letter <> '') ` +
    "SELECT done FROM letters WHERE letter = '')",

  calendarPart: (days, part) =>
    `CAST(strftime('${CALENDAR_FORMATS[part]}', ${days} * 86400, 'unixepoch') AS REAL)`,
  greatest: (values) => `max(${values.join(", ")})`,
  least: (values) => `min(${values.join(", ")})`,
  // Only a trigger can raise an error, but that for a bad JSON path quotes the path.
  fail: (message) => `json_extract('{}', ${text(message)})`,

  // There is no lateral join, and a subquery gives one value. So the outputs travel as JSON, through the one kind of
  // join that may read the table's row. `quote` writes every digit of a float.
  statement({ table, layers, outputs }) {
    const packed = `'[[' || ${outputs.map(({ value }) => `quote(${value})`).join(" || ',' || ")} || ']]'`;
    const scores = chain(layers, [packed], { kept: ({ carried }) => carried, fence: "LIMIT -1 OFFSET 0" });
    const unpacked = namedOutputs(outputs, (i) => `json_extract(scored.value, '$[${i}]')`);
    return `${select([`${SOURCE}.*`, ...unpacked])}\nFROM ${table} AS ${SOURCE} CROSS JOIN json_each((\n${scores}\n)) AS scored`;
  },
};
