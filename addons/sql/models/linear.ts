import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import type { Equation } from "../../../bindings/models/linear/equation.js";
import type { LinearOptions } from "../../../bindings/models/linear/options.js";
import type { Sql } from "../dialects/dialect.js";
import { choose, ifElse } from "../dialects/standard.js";
import { isInfinite } from "../input/cells.js";
import { readFeatures } from "../input/read.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { type Scores, softmax } from "./scores.js";

/** `classes` is empty for regression. */
export function writeLinear(
  query: Query,
  equation: Equation,
  { missing }: Pick<LinearOptions, "missing">,
  classes: readonly Label[],
  frame: Frame,
): Scores {
  const { schema, terms, means, coefficients, outputCount } = equation;
  const cells = readFeatures(query, frame, schema).map((sql, j) =>
    missing === "error"
      ? query.checked(
          sql,
          `${sql} IS NULL`,
          `Column ${show(schema.names[j])} has a missing value, and this model needs every cell.`,
        )
      : sql,
  );
  const zero = query.number(0);
  const scores = Array.from({ length: outputCount }, (_, output) => {
    const coefficient = (term: number): Sql => query.number(coefficients[term * outputCount + output]);
    const parts = cells.map((cell, j) => {
      const [first, count] = [terms.firstTerms[j], terms.categoryCounts[j]];
      if (count < 0) return `COALESCE(${cell} - ${query.number(means[j])}, ${zero}) * ${coefficient(first)}`;
      const known = choose(
        cell,
        Array.from({ length: count }, (_, code) => coefficient(first + code)),
        zero,
      );
      return terms.missingTerms[j] ? ifElse(`${cell} IS NULL`, coefficient(first + count), known) : known;
    });
    const score = query.sum([coefficient(terms.count), ...parts]);
    // SQLite turns NaN into NULL.
    const overflows = `${score} IS NULL OR ${isInfinite(query, score)}`;
    return query.checked(score, overflows, "A row has numbers so large that its score overflows.");
  });
  if (classes.length === 0) return { classes, values: scores };
  return { classes, values: softmax(query, classes.length === 2 ? [zero, ...scores] : scores) };
}
