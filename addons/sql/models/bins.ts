import { type Binning, missingBin, NO_BIN } from "../../../bindings/models/binning/binning.js";
import { MISSING_LABEL } from "../../../bindings/models/binning/labels.js";
import { countBins } from "../../../bindings/models/binning/layout.js";
import type { BinOutput } from "../../../bindings/models/binning/tree-binner.js";
import type { Sql } from "../dialects/dialect.js";
import { type Branch, cases, choose } from "../dialects/standard.js";
import type { TypedValue } from "../input/values.js";
import type { Query } from "../query.js";

/** The position of a value's bin, or NULL for a missing value that has none. */
export function writeBin(query: Query, binning: Binning, value: Sql): Sql {
  const { cuts, groups } = binning;
  const missing = missingBin(binning);
  const special = binning.specials.flatMap(({ values }, i) =>
    Array.from(
      values,
      (each): Branch => [`${value} = ${query.number(each)}`, String(countBins(binning) + i)],
    ),
  );
  const present: Branch[] = Array.from(cuts, (cut, bin) => [`${value} <= ${query.number(cut)}`, String(bin)]);
  const last = groups.length > 0 ? choose(value, Array.from(groups, String)) : String(cuts.length);
  return query.define(
    cases(
      null,
      [[`${value} IS NULL`, missing === NO_BIN ? "NULL" : String(missing)], ...special, ...present],
      last,
    ),
  );
}

/** What `TreeDiscretizer` puts in the place of `bin`. */
export function binOutput(query: Query, binning: Binning, bin: Sql, output: BinOutput): TypedValue {
  if (output === "label") {
    const { labels } = binning;
    return {
      type: "text",
      sql: query.define(`COALESCE(${bin}, ${labels.length})`),
      texts: [...labels, MISSING_LABEL],
    };
  }
  const woes = Array.from(binning.woes, (woe) => query.number(woe));
  const sql = output === "woe" ? choose(bin, woes, query.number(0)) : `${bin} * ${query.number(1)}`;
  return { type: "number", sql: query.define(sql) };
}
