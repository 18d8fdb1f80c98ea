// What wrappers make of a model's scores. bindings/workflows/decisions has the originals.

import { positionalNames } from "../../../bindings/data/column.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import type { Isotonic, Sigmoid } from "../../../bindings/predictor/decisions/curves.js";
import { errorRanges } from "../../../bindings/predictor/decisions/error-ranges.js";
import type {
  CalibratedClassifierCV,
  ConformalRegressor,
  TunedThresholdClassifierCV,
} from "../../../bindings/workflows/decisions/index.js";
import type { Sql } from "../dialects/dialect.js";
import { type Branch, cases, ifElse } from "../dialects/standard.js";
import { readFrame } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { pairOf, type Scores, softmax } from "./scores.js";
import { writeTrees } from "./trees.js";

export function calibrate(query: Query, model: CalibratedClassifierCV, { classes, values }: Scores): Scores {
  const isPair = classes.length === 2;
  const curves = stateOf(model).curves.map((curve, position) => {
    const k = isPair ? 1 : position;
    return model.options.method === "isotonic"
      ? interpolate(query, curve as Isotonic, values[k])
      : applySigmoid(query, curve as Sigmoid, values, k);
  });
  const shares = isPair ? pairOf(query, curves[0]) : curves;
  const total = query.sum(shares);
  const even = query.number(1 / classes.length);
  return {
    classes,
    values: shares.map((share) => query.define(ifElse(`${total} > 0`, `${share} / ${total}`, even))),
  };
}

function applySigmoid(
  query: Query,
  { scale, slope, intercept }: Sigmoid,
  probabilities: readonly Sql[],
  k: number,
): Sql {
  const score = scale === "probability" ? probabilities[k] : logOdds(query, probabilities, k);
  const line = query.define(`${query.number(slope)} * ${score} + ${query.number(intercept)}`);
  return softmax(query, [query.number(0), line])[1];
}

function logOdds(query: Query, probabilities: readonly Sql[], k: number): Sql {
  const own = probabilities[k];
  // Near 1, the difference has lost digits that the other classes still hold.
  const others = ifElse(`${own} > 0.5`, query.sum(probabilities.filter((_, i) => i !== k)), `1 - ${own}`);
  const floored = (value: Sql): Sql => query.dialect.greatest([value, query.number(Number.EPSILON)]);
  return `ln(${floored(own)} / ${floored(others)})`;
}

function interpolate(query: Query, { knots, heights }: Isotonic, value: Sql): Sql {
  const pieces = Array.from(knots, (end, i): [Sql, Sql] => {
    const [from, rise] = [query.number(heights[Math.max(i - 1, 0)]), heights[i] - heights[i - 1]];
    const share = (): Sql =>
      `(${value} - ${query.number(knots[i - 1])}) / ${query.number(end - knots[i - 1])}`;
    const isSloped = rise > 0 && end > knots[i - 1];
    return [
      `${value} < ${query.number(end)}`,
      isSloped ? `${from} + ${share()} * ${query.number(rise)}` : from,
    ];
  });
  return query.define(cases(null, pieces, query.number(heights[heights.length - 1])));
}

export function applyThreshold(
  query: Query,
  model: TunedThresholdClassifierCV,
  { classes, values }: Scores,
): Scores {
  const { threshold, positive } = stateOf(model);
  const isPositive = `${values[positive]} >= ${query.number(threshold)}`;
  return {
    classes,
    values,
    choice: query.define(ifElse(isPositive, String(positive), String(1 - positive))),
  };
}

/** Corrects the probabilities of a model that was fitted on oversampled rows. */
export function reweigh(query: Query, factors: Float64Array, { classes, values }: Scores): Scores {
  const total = query.sum(values.map((value, k) => `${value} * ${query.number(factors[k])}`));
  return {
    classes,
    values: values.map((value, k) => query.define(`${value} * (${query.number(factors[k])} / ${total})`)),
  };
}

export function addInterval(query: Query, model: ConformalRegressor, scores: Scores, frame: Frame): Scores {
  const { schema, spread, errors } = stateOf(model);
  const [predicted] = scores.values;
  const spreadOf = (trees: NonNullable<typeof spread>): Sql => {
    const columns = [...readFrame(query, frame, schema), { type: "number" as const, sql: predicted }];
    const names = positionalNames(columns.length);
    const [root] = writeTrees(
      query,
      stateOf(trees),
      columns.map((column, j) => ({ ...column, name: names[j] })),
    ).values;
    return ` * (${root} * ${root})`;
  };
  const interval = (coverage: number): [Sql, Sql] => {
    const rangeAt = errorRanges(errors, coverage);
    const factor = spread ? spreadOf(spread) : "";
    const end = (side: 0 | 1): Sql => {
      const errorFrom = (least = Number.NEGATIVE_INFINITY): Sql => query.number(rangeAt(least)[side]);
      const bands = Array.from(
        errors.cuts,
        (cut): Branch => [`${predicted} >= ${query.number(cut)}`, errorFrom(cut)],
      );
      return `${predicted} + ${cases(null, bands.reverse(), errorFrom())}${factor}`;
    };
    return [end(0), end(1)];
  };
  return { ...scores, interval };
}
