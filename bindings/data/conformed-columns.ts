import { toSource } from "./forms.js";
import type { Schema } from "./schema.js";
import { columnsSource, SOURCE, type SourceHolder } from "./source.js";

/** `conform` for code that only predicts: the result is a valid `X`, but no `Table`. */
export function conformedColumns(schema: Schema, X: unknown): SourceHolder {
  const source = toSource(X);
  return { [SOURCE]: columnsSource(schema.readColumns(source), source.rowCount, schema.hasNames) };
}
