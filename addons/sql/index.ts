/**
 * Models as SQL, to score a table where it lives.
 *
 * @module coppice/sql
 */

export { type SqlDialect, type ToSqlOptions, toSql } from "./to-sql.js";
