// What a model gives for a row, and the arithmetic that several share.

import type { Label } from "../../../bindings/data/labels.js";
import type { Sql } from "../dialects/dialect.js";
import { cases } from "../dialects/standard.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";

export interface Scores {
  /** Empty for regression. */
  readonly classes: readonly Label[];
  /** Names: of the predicted number, or of each class's probability. */
  readonly values: readonly Sql[];
  /** The position of the predicted class, where that need not be the likeliest. */
  readonly choice?: Sql;
  /** A scorecard's score. */
  readonly points?: Sql;
  /** The ends of a conformal interval. */
  interval?(coverage: number): readonly [lower: Sql, upper: Sql];
}

/** Writes a model that another holds. */
export type WriteModel = (query: Query, model: object, frame: Frame) => Scores;

/** PostgreSQL raises an error where `exp` would give 0 or infinity. */
const MAX_EXPONENT = 700;

/** `exp`, which stays between about 1e-304 and 1e304. */
export function boundedExp(query: Query, value: Sql): Sql {
  const { dialect } = query;
  const [least, most] = [-MAX_EXPONENT, MAX_EXPONENT].map((bound) => query.number(bound));
  return `exp(${dialect.least([dialect.greatest([value, least]), most])})`;
}

export function sigmoid(query: Query, value: Sql): Sql {
  return query.define(`1 / (1 + ${boundedExp(query, `-${value}`)})`);
}

export function softmax(query: Query, values: readonly Sql[]): Sql[] {
  const top = query.reduce(values, query.dialect.greatest);
  const powers = values.map((value) => query.define(boundedExp(query, `${value} - ${top}`)));
  const total = query.sum(powers);
  return powers.map((power) => query.define(`${power} / ${total}`));
}

/** Both classes' probabilities, from the later one's. */
export function pairOf(query: Query, later: Sql): Sql[] {
  return [query.define(`1 - ${later}`), later];
}

/** The position of the predicted class. A tie goes to the first. */
export function chosenClass(query: Query, { values, choice }: Scores): Sql {
  if (choice) return choice;
  const top = query.reduce(values, query.dialect.greatest);
  return query.define(
    cases(
      top,
      values.map((value, k) => [value, String(k)]),
    ),
  );
}
