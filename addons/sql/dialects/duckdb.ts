import type { Dialect, Sql } from "./dialect.js";
import { chain, DECIMAL_PATTERN, namedOutputs, quoteText, SOURCE, STANDARD } from "./standard.js";

const text = (value: string): Sql => quoteText(value, "chr");

export const DUCKDB: Dialect = {
  ...STANDARD,
  title: "DuckDB",
  limits: { comparisons: 500_000, columns: 10_000 },

  // Without an exponent it would be a DECIMAL.
  number: (value) => (String(value).includes("e") ? String(value) : `${value}e0`),
  text,

  // The direct cast of a wide decimal may miss the nearest float.
  asNumber: (cell) =>
    `NULLIF(CASE WHEN typeof(${cell}) LIKE 'DECIMAL%' THEN CAST(CAST(${cell} AS VARCHAR) AS DOUBLE) ` +
    `ELSE CAST(${cell} AS DOUBLE) END, 'NaN'::DOUBLE)`,
  // `//` rounds towards 0, so the microseconds are first floored to a multiple of 1,000.
  asMilliseconds: (cell, invalid) =>
    `CASE WHEN NOT isfinite(${cell}) THEN ${invalid} ` +
    `ELSE CAST((epoch_us(${cell}) - (epoch_us(${cell}) % 1000 + 1000) % 1000) // 1000 AS DOUBLE) END`,
  asText: (cell) => `CAST(${cell} AS VARCHAR) COLLATE "binary"`,
  isFractional: (cell) => `regexp_matches(typeof(${cell}), '^(FLOAT|DOUBLE|DECIMAL)')`,

  // A longer IN would become a join.
  isAmong: (value, literals) =>
    literals.length < 5
      ? STANDARD.isAmong(value, literals)
      : `list_contains([${literals.join(", ")}], ${value})`,

  parseNumber: (value) =>
    `CASE WHEN regexp_matches(${value}, '${DECIMAL_PATTERN}') THEN CAST(${value} AS DOUBLE) END`,
  trim: (value, characters) => `trim(${value}, ${characters})`,
  isPrintableAscii: (value) => `NOT regexp_matches(${value}, '[^ -~]')`,
  contains: (value, part) => `contains(${value}, ${part})`,
  mapCharacters: (value, map) =>
    `array_to_string([${map("letter")} FOR letter IN string_split(${value}, '')], '')`,

  calendarPart: (days, part) => `CAST(${STANDARD.calendarPart(days, part)} AS DOUBLE)`,
  fail: (message) => `CAST(error(${text(message)}) AS DOUBLE)`,

  statement({ table, layers, outputs }) {
    const own = layers.flatMap(({ defined }) => defined.map(([name]) => name));
    return chain(layers, [`* EXCLUDE (${own.join(", ")})`, ...namedOutputs(outputs)], {
      kept: () => ["*"],
      source: `${table} AS ${SOURCE}`,
    });
  },
};
