// The splits of one tree as conditions.

import type { Field } from "../../../bindings/data/schema.js";
import { categoriesBySide, spanStarts, type TreeNodes } from "../../../bindings/engine/nodes.js";
import { Route } from "../../../bindings/generated/kernels.js";
import type { Sql } from "../dialects/dialect.js";
import type { Query } from "../query.js";

export class Splits {
  readonly #starts: Int32Array;

  constructor(
    private readonly nodes: TreeNodes,
    private readonly fields: readonly Field[],
  ) {
    this.#starts = spanStarts(nodes);
  }

  /** One for a threshold, and for a set one for each category that it lists. */
  comparisonsAt(node: number): number {
    return this.nodes.span[node] > 0 ? Math.max(this.#smallerSide(node).codes.length, 1) : 1;
  }

  /** True for the rows that take one side of a split, and false or NULL for the others. */
  condition(query: Query, features: readonly Sql[], node: number, isRight: boolean): Sql {
    const { feature, span, threshold, missing } = this.nodes;
    const value = features[feature[node]];
    const side = span[node] > 0 && this.#smallerSide(node);
    const present = side
      ? testCodes(query, value, side.codes, side.isRight === isRight)
      : testThreshold(query, value, threshold[node], isRight);
    const takesMissing = Boolean(missing[node] & Route.Left) !== isRight;
    return takesMissing ? `${value} IS NULL OR ${present}` : present;
  }

  #smallerSide(node: number): { codes: number[]; isRight: boolean } {
    const { nodes, fields } = this;
    const { categories } = fields[nodes.feature[node]];
    const [left, right] = categoriesBySide(nodes, this.#starts[node], categories.length);
    return right.length < left.length ? { codes: right, isRight: true } : { codes: left, isRight: false };
  }
}

function testThreshold(query: Query, value: Sql, threshold: number, isAbove: boolean): Sql {
  // SQL has no literal for infinity. All present values lie on one side of it.
  if (!Number.isFinite(threshold)) return threshold < 0 === isAbove ? `${value} IS NOT NULL` : "1 = 0";
  return `${value} ${isAbove ? ">" : "<="} ${query.dialect.threshold(query.number(threshold), value)}`;
}

function testCodes(query: Query, value: Sql, codes: readonly number[], isListed: boolean): Sql {
  if (codes.length === 0) return isListed ? "1 = 0" : `${value} IS NOT NULL`;
  if (codes.length === 1) return `${value} ${isListed ? "=" : "<>"} ${codes[0]}`;
  return `${isListed ? "" : "NOT "}${query.dialect.isAmong(value, codes.map(String))}`;
}
