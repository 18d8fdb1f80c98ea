import { CoppiceError } from "../../bindings/base/errors.js";
import { type OptionRules, resolveOptions } from "../../bindings/base/options.js";
import { aShare, oneOf, rule } from "../../bindings/base/rules.js";
import { show } from "../../bindings/base/text.js";
import { Component } from "../../bindings/models/base/component.js";
import { type Estimator, isEstimator, type TableState } from "../../bindings/models/base/estimator.js";
import { stateOf } from "../../bindings/models/base/model.js";
import { TreeBinner, TreeDiscretizer } from "../../bindings/models/binning/index.js";
import type { Dialect, Output } from "./dialects/dialect.js";
import { DUCKDB } from "./dialects/duckdb.js";
import { POSTGRESQL } from "./dialects/postgresql.js";
import { SPARK } from "./dialects/spark.js";
import { SQLITE } from "./dialects/sqlite.js";
import { tableFrame } from "./input/read.js";
import type { Frame } from "./input/values.js";
import { refuse, requireBuiltIn, writeModel } from "./models/write-model.js";
import { binnerOutputs, discretizerOutputs, scoreOutputs, withFreeNames } from "./outputs.js";
import { Query } from "./query.js";

export type SqlDialect = "duckdb" | "postgresql" | "sqlite" | "spark";

export interface ToSqlOptions {
  dialect: SqlDialect;
  /** The name of a table or view, without quotes, or the parts of a qualified one: `["sales", "orders"]`. */
  table: string | readonly string[];
  /** For a `ConformalRegressor`, the share of rows whose truth is to lie in their interval. Default 0.9. */
  coverage?: number;
}

const DIALECTS: Record<SqlDialect, Dialect> = {
  duckdb: DUCKDB,
  postgresql: POSTGRESQL,
  sqlite: SQLITE,
  spark: SPARK,
};

const RULES: OptionRules<ToSqlOptions> = {
  dialect: [oneOf(...(Object.keys(DIALECTS) as SqlDialect[])), undefined],
  table: [rule('a name, or its parts, such as ["sales", "orders"]', isTableName), undefined],
  coverage: [aShare, 0.9],
};

/**
 * A fitted model as one `SELECT`, of the table's columns and `prediction`. A classifier adds a probability for each
 * class, such as `probability_yes`. The table needs the model's columns, under their fitted names.
 *
 * @throws `"LIMIT_EXCEEDED"` for a model that is too large for the dialect, and `"UNSUPPORTED"` for your own code.
 * @example await client.query(`CREATE VIEW scored AS ${toSql(model, { dialect: "postgresql", table: "orders" })}`);
 */
export function toSql(model: Estimator | TreeBinner | TreeDiscretizer, options: ToSqlOptions): string {
  if (!((model as unknown) instanceof Component)) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `toSql takes one of Coppice's fitted models, but got ${show(model)}.`,
    );
  }
  const { dialect, table, coverage } = resolveOptions("toSql", RULES, options);
  if (!(isEstimator(model) || model instanceof TreeBinner || model instanceof TreeDiscretizer)) refuse(model);
  const { schema } = stateOf<TableState>(model);
  const query = new Query(DIALECTS[dialect], [table].flat(), schema.names);
  const outputs = outputsOf(query, requireBuiltIn(model), tableFrame(query, schema), coverage);
  return query.finish(withFreeNames(outputs, schema.names));
}

function outputsOf(query: Query, model: object, frame: Frame, coverage: number): Output[] {
  if (model instanceof TreeBinner) return binnerOutputs(query, model, frame);
  if (model instanceof TreeDiscretizer) return discretizerOutputs(query, model, frame);
  return scoreOutputs(query, writeModel(query, model, frame), coverage);
}

function isTableName(value: unknown): boolean {
  const parts = Array.isArray(value) ? value : [value];
  return parts.length > 0 && Array.from(parts).every((part) => typeof part === "string" && part !== "");
}
