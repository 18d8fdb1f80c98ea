import type { Dialect, Sql } from "./dialect.js";
import {
  DECIMAL_PATTERN,
  namedOutputs,
  SOURCE,
  STANDARD,
  select,
  selectLayer,
  unicodeEscape,
} from "./standard.js";

/** A longer name is cut off after its last whole character. */
const MAX_NAME_BYTES = 63;

/** An escape string means the same under either setting of `standard_conforming_strings`. */
function text(value: string): Sql {
  const escaped = value.replace(/[\\\p{Cc}]/gu, unicodeEscape);
  return `${escaped === value ? "" : "E"}'${escaped.replaceAll("'", "''")}'`;
}

export const POSTGRESQL: Dialect = {
  ...STANDARD,
  title: "PostgreSQL",
  limits: { comparisons: 500_000, columns: 1_664 },

  number: (value) => `${value}::float8`,
  text,
  nameKey: (name) => name.slice(0, new TextEncoder().encodeInto(name, new Uint8Array(MAX_NAME_BYTES)).read),

  asNumber(cell, _invalid, takesBooleans) {
    // A boolean has no cast to a float, so only the way through text compiles for every type.
    const byType =
      `CASE pg_typeof(${cell}) WHEN 'boolean'::regtype THEN ${cell}::text::boolean::integer ` +
      `WHEN 'real'::regtype THEN ${cell}::text::real ELSE ${cell}::text::float8 END`;
    return `NULLIF(${takesBooleans ? byType : `${cell}::float8`}, 'NaN')`;
  },
  asMilliseconds: (cell, invalid) =>
    `CASE WHEN NOT isfinite(${cell}) THEN ${invalid} ELSE floor(EXTRACT(EPOCH FROM ${cell}) * 1000)::float8 END`,
  asText: (cell) => `${cell}::text COLLATE "C"`,
  isFractional: (cell) => `pg_typeof(${cell}) IN ('real'::regtype, 'float8'::regtype, 'numeric'::regtype)`,

  parseNumber: (value) => `CASE WHEN ${value} ~ '${DECIMAL_PATTERN}' THEN ${value}::float8 END`,
  trim: (value, characters) => `btrim(${value}, ${characters})`,
  isPrintableAscii: (value) => `${value} !~ '[^ -~]'`,
  contains: (value, part) => `strpos(${value}, ${part}) > 0`,
  mapCharacters: (value, map) =>
    `(SELECT string_agg(${map("letter")}, '' ORDER BY place) ` +
    `FROM unnest(string_to_array(${value}, NULL)) WITH ORDINALITY AS letters(letter, place))`,

  calendarPart: (days, part) => `${STANDARD.calendarPart(days, part)}::float8`,
  // Plain SQL cannot raise an error, but a failed cast quotes its text. The planner does not evaluate concat.
  fail: (message) => `concat(${text(message)})::float8`,

  // The layers are joined laterally to the table, so that a filter on the result can use the table's indexes. They
  // are wrapped in a function, COALESCE, whose cost the planner counts once and not for every row. So a small table
  // does not set off JIT compilation, which would take far longer than scoring the rows.
  statement({ table, layers, outputs }) {
    const packed = `ARRAY[${outputs.map(({ value }) => value).join(", ")}]::float8[]`;
    // Side by side, as the planner would copy nested layers once for each level. OFFSET keeps it from merging them.
    const joined = layers.map((layer) => `(${selectLayer(layer, [])}\nOFFSET 0) AS ${layer.name}`);
    const scores = `SELECT ${packed}\nFROM ${joined.join("\nCROSS JOIN LATERAL ")}`;
    const unpacked = namedOutputs(outputs, (i) => `scored.outputs[${i + 1}]`);
    return `${select([`${SOURCE}.*`, ...unpacked])}\nFROM ${table} AS ${SOURCE} CROSS JOIN LATERAL COALESCE((\n${scores}\n)) AS scored(outputs)`;
  },
};
