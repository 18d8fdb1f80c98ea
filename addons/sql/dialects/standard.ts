// What several dialects write alike.

import type { CalendarPart, Layer, Output, Sql } from "./dialect.js";

/** The alias of the user's table. */
export const SOURCE = "source";

/** A decimal number. Its length is bounded, since a cast of one that overflows is an error. */
export const DECIMAL_PATTERN = "^[+-]?([0-9]{1,99}([.][0-9]{0,99})?|[.][0-9]{1,99})([eE][+-]?[0-9]{1,2})?$";

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A text in single quotes. Control characters are calls of `byCode`, as shells and editors would change them. */
export function quoteText(value: string, byCode: string): Sql {
  // Splitting on a group puts each control character at an odd position.
  const parts = value
    .split(/(\p{Cc})/u)
    .map((part, i) => (i % 2 ? `${byCode}(${part.charCodeAt(0)})` : `'${part.replaceAll("'", "''")}'`));
  return parts.length === 1 ? parts[0] : `(${parts.filter((part) => part !== "''").join(" || ")})`;
}

/** `\u000a` for a line feed. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export const STANDARD = {
  table: (parts: readonly string[]): string => parts.map(quoteName).join("."),
  column: (name: string): Sql => `${SOURCE}.${quoteName(name)}`,
  nameKey: (name: string): string => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()),
  threshold: (literal: Sql): Sql => literal,
  isAmong: (value: Sql, literals: readonly Sql[]): Sql => `${value} IN (${literals.join(", ")})`,
  calendarPart: (days: Sql, part: CalendarPart): Sql =>
    `EXTRACT(${part === "dayOfYear" ? "DOY" : part.toUpperCase()} FROM DATE '1970-01-01' + CAST(${days} AS INTEGER))`,
  greatest: (values: readonly Sql[]): Sql => `GREATEST(${values.join(", ")})`,
  least: (values: readonly Sql[]): Sql => `LEAST(${values.join(", ")})`,
};

export type Branch = readonly [when: Sql, then: Sql];

/** `CASE subject WHEN … END`, or without `subject` a CASE of conditions. With no branches it is `otherwise`. */
export function cases(subject: Sql | null, branches: readonly Branch[], otherwise = "NULL"): Sql {
  if (branches.length === 0) return otherwise;
  const whens = branches.map(([when, then]) => `WHEN ${when} THEN ${then}`);
  const parts = ["CASE", subject, ...whens, otherwise !== "NULL" && `ELSE ${otherwise}`, "END"];
  return parts.filter(Boolean).join(" ");
}

/** Without `otherwise`, it is NULL where `condition` does not hold. */
export function ifElse(condition: Sql, then: Sql, otherwise?: Sql): Sql {
  return cases(null, [[condition, then]], otherwise);
}

/** The choice at the position `index`. */
export function choose(index: Sql, choices: readonly Sql[], otherwise?: Sql): Sql {
  return cases(
    index,
    choices.map((choice, position) => [String(position), choice]),
    otherwise,
  );
}

export function outputValue({ value, choices }: Output, read = value): Sql {
  return choices ? choose(read, choices) : read;
}

/** `read` gives the number of the output at a position. */
export function namedOutputs(outputs: readonly Output[], read = (i: number) => outputs[i].value): string[] {
  return outputs.map((output, i) => `${outputValue(output, read(i))} AS ${quoteName(output.name)}`);
}

export function select(items: readonly string[]): string {
  return `SELECT\n  ${items.join(",\n  ")}`;
}

export function selectLayer({ defined }: Layer, kept: readonly string[]): string {
  const own = defined.map(([name, value]) => `${value} AS ${name}`);
  return select(kept.length > 0 ? [kept.join(", "), ...own] : own);
}

interface ChainLayout {
  /** What a layer selects before its own values. */
  kept(layer: Layer): readonly string[];
  /** The FROM clause of the first layer. Without one, it reads the row of an outer query. */
  readonly source?: string;
  /** Keeps the engine from pasting a layer's expressions into each of their uses. */
  readonly fence?: string;
}

/** `WITH` and the layers, followed by a SELECT of `items` from the last. */
export function chain(layers: readonly Layer[], items: readonly string[], layout: ChainLayout): string {
  const tables = layers.map((layer, i) => {
    const from = i > 0 ? layers[i - 1].name : layout.source;
    const clauses = [selectLayer(layer, layout.kept(layer)), from && `FROM ${from}`, layout.fence];
    return `${layer.name} AS (${clauses.filter(Boolean).join("\n")})`;
  });
  return `WITH ${tables.join(",\n")}\n${select(items)}\nFROM ${layers[layers.length - 1].name}`;
}
