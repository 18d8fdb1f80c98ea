// The categories that LightGBM's Python package adds to a file: a list for each category column of the data frame,
// in order, but without the columns' names. Which column has which list follows from the values seen in training.

import { arrayOf, orNull, rule } from "../../../bindings/base/rules.js";
import { showList } from "../../../bindings/base/text.js";
import { checkLimit } from "../../../bindings/data/limits.js";
import { type Texts, textsOf } from "../booster.js";
import { LIGHTGBM } from "../format.js";
import { parseJson } from "../json.js";

/** What the header says of a column. */
export interface ColumnInfo {
  readonly isCategorical: boolean;
  /** Its highest value if all could be codes, -1 if training left it out, and otherwise `Infinity`. */
  readonly highest: number;
}

const MAX_PAIRS = 10_000_000;
const NO_FIT = Number.POSITIVE_INFINITY;

const someLists = orNull(
  arrayOf(arrayOf(rule<string | number | boolean>("a category", (value) => typeof value !== "object"))),
);

export function readLists(tail: string, hasCategories: boolean): Texts[] {
  const json = /^pandas_categorical:([^\r\n]*)/m.exec(tail)?.[1];
  // Only Python writes that line, and writes it last. Without it, the file must be seen to be complete, or to need none.
  const isCut = /^parameters:/m.test(tail)
    ? !/\nend of (parameters|parser)[\s\0]*$/.test(tail)
    : hasCategories;
  if (json === undefined && isCut) throw LIGHTGBM.damaged("it is cut short");
  const lists = json === undefined ? null : parseJson(json, LIGHTGBM);
  if (!someLists.accepts(lists)) throw LIGHTGBM.damaged("its pandas_categorical is not lists of categories");
  return (lists ?? []).map(textsOf);
}

/** From an item of `feature_infos`: `none`, the codes as in `-1:2:0:1`, or a range as in `[0:4.5]`. */
export function readColumnInfo(info: string, isDeclared: boolean): ColumnInfo {
  if (info === "none") return { isCategorical: isDeclared, highest: -1 };
  const isCategorical = !info.startsWith("[");
  const numbers = info.replace(/[[\]]/g, "").split(":", MAX_PAIRS).map(Number);
  const areCodes = numbers.every((number) => Number.isInteger(number) && (isCategorical || number >= 0));
  return { isCategorical, highest: areCodes ? numbers.reduce((a, b) => Math.max(a, b)) : NO_FIT };
}

/**
 * Each column's list, by position. Lists keep their order, so this is a sequence alignment, and the one of least cost
 * wins. A tie is an error, unless training left all the tied columns out or `given` has their categories.
 */
export function assignLists(
  lists: readonly Texts[],
  columns: readonly ColumnInfo[],
  names: readonly string[],
  given: ReadonlyMap<number, readonly string[]>,
): Map<number, Texts> {
  // List i belongs to column i + shift, for a shift from 0 to `slack`.
  const slack = columns.length - lists.length;
  const wrong = (): Error => LIGHTGBM.damaged("its pandas_categorical does not suit its columns");
  if (slack < 0) throw wrong();
  checkLimit(
    "pairs of a column and a list of categories",
    lists.length * (slack + 1),
    MAX_PAIRS,
    "Train on fewer columns.",
  );
  const costs = lists.map((list, i) =>
    Float64Array.from({ length: slack + 1 }, (_, shift) =>
      costOf(list.texts, columns[i + shift], given.get(i + shift)),
    ),
  );
  // The least cost of an alignment with list i at a shift is that up to it plus that from it on, less its own.
  const upTo = leastCosts(costs);
  const mirror = (rows: readonly Float64Array[]): Float64Array[] =>
    rows.map((row) => row.slice().reverse()).reverse();
  const onFrom = mirror(leastCosts(mirror(costs)));
  const assigned = new Map<number, Texts>();
  lists.forEach((list, i) => {
    const totals = costs[i].map((cost, shift) =>
      cost === NO_FIT ? cost : upTo[i][shift] + onFrom[i][shift] - cost,
    );
    const least = totals.reduce((a, b) => Math.min(a, b));
    if (least === NO_FIT) throw wrong();
    const best = Array.from(totals.keys(), (shift) => i + shift).filter((j) => totals[j - i] === least);
    if (best.length > 1 && best.some((j) => columns[j].highest >= 0 && !given.has(j))) {
      throw LIGHTGBM.wrongOption(
        `the file does not say which column has the categories ${showList(list.texts)}. It may be any of ` +
          `${showList(best.map((j) => names[j]))}. Give them to the right one in the option categories`,
      );
    }
    for (const j of best) assigned.set(j, list);
  });
  return assigned;
}

/**
 * How unlikely it is that `list` belongs to a column. A pandas category is trained as categorical, unless it is ordered
 * or was left out of `categorical_feature`. Then it shows as numbers, most likely up to its last code. The caller's own
 * list is the strongest evidence, so it costs far less than any guess.
 */
function costOf(
  list: readonly string[],
  { isCategorical, highest }: ColumnInfo,
  given: readonly string[] | undefined,
): number {
  if (highest >= Math.max(list.length, 1)) return NO_FIT;
  if (given?.length === list.length && given.every((text, code) => text === list[code])) return 0;
  if (isCategorical) return 4;
  return highest === list.length - 1 ? 5 : 6;
}

/** By list and shift: the least cost of that list, at that shift, and all before it. No shift is below an earlier one. */
function leastCosts(costs: readonly Float64Array[]): Float64Array[] {
  let earlier: Float64Array | undefined;
  return costs.map((row) => {
    let least = NO_FIT;
    earlier = row.map((cost, shift) => {
      least = Math.min(least, earlier?.[shift] ?? 0);
      return cost + least;
    });
    return earlier;
  });
}
