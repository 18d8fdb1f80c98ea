// Models pool a column's rare categories, such as names and ids. If new rows repeated them they would look common,
// and a tree would learn the rows by name. So a new row that inherits one gets a category of its own instead.

import { CategoryIndex, chooseCategories } from "../../data/categories.js";
import { type Column, recode } from "../../data/column.js";
import { textColumn } from "../../data/convert.js";

/** Stands for every rare category while new rows are made. */
const RARE = -1;

/** The values of a text column, with one value for all its rare categories. */
export function poolRare(column: Column): Float64Array {
  const common = chooseCategories(column, null);
  if (!common.pooled) return column.values;
  const index = new CategoryIndex(common, column.notation ?? {});
  const isRare = (text: string): boolean => index.find(text) === common.categories.length;
  return recode(
    column.values,
    column.categories.map((text, code) => (isRare(text) ? RARE : code)),
  );
}

/** Gives each row that has the pooled value a category named after its position. */
export function nameRare(column: Column): Column {
  if (!column.values.includes(RARE)) return column;
  const indices = new Map(column.categories.map((text, index) => [text, index]));
  const values = column.values.map((value, row) => {
    if (value !== RARE) return value;
    const name = `(row ${row})`;
    if (!indices.has(name)) indices.set(name, indices.size);
    return indices.get(name) as number;
  });
  return { ...column, ...textColumn(column.name, values, [...indices.keys()]) };
}
