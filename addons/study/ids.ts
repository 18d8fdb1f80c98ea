// Columns that name rows or groups of rows. A model can learn nothing from a row's id that holds for new rows, and in a
// file that is sorted by the target, the id gives the target away.

import { show } from "../../bindings/base/text.js";
import type { Column } from "../../bindings/data/column.js";
import type { Note } from "./notes.js";

/** With fewer rows, any column may have no repeats. */
const LEAST_ROWS = 20;
/** An id that rows share has at least this many values. With fewer it is a category. */
const LEAST_GROUPS = 20;
/** A few rows may have been exported twice. */
const UNIQUE_SHARE = 0.98;

/** A series has a row for each step of time, which is no id. */
const COUNTS_TIME =
  /(^|[^a-z])(t|time|step|period|second|minute|hour|day|week|month|quarter|year)s?([^a-z]|$)/;

export interface IdFinding extends Note {
  readonly isLeftOut?: true;
}

export function judgeId({ name, type, values }: Column, hasGroups: boolean): IdFinding | undefined {
  const isWhole = type === "number" && values.every(Number.isInteger);
  const isText = type === "text" && !values.includes(Number.NaN);
  if (values.length < LEAST_ROWS || !(isWhole || isText)) return undefined;
  const isNamed = isNamedLikeId(name);
  const isSerial = isNamed || /[a-z][^a-z](no|nr|num|number|key|code)\.?$/.test(spaced(name));
  // Spares most columns of numbers the counting.
  if (isWhole && !isSerial && spanOf(values) !== values.length) return undefined;
  const distinct = new Set(values).size;
  const isUnique = distinct >= (isNamed ? UNIQUE_SHARE : 1) * values.length;
  const counts =
    isWhole &&
    !COUNTS_TIME.test(spaced(name)) &&
    [0, 1].some((first) => values.every((value, row) => value === first + row));
  if (isUnique && (isSerial || isText || counts)) {
    return {
      isLeftOut: true,
      finding: `Left out ${show(name)}, which ${counts ? "only numbers the rows" : "names each row"}.`,
      remedy: { when: "To use it", action: "keep", columns: [name] },
    };
  }
  if (isUnique) {
    return {
      finding: `${show(name)} has each whole number of its range once, as a row id would.`,
      remedy: { when: "If it is one", action: "drop", columns: [name] },
    };
  }
  if (!isNamed || hasGroups || distinct < LEAST_GROUPS) return undefined;
  return {
    finding: `${show(name)} looks like an id that rows share, so the scores hold only for ids that the model has seen.`,
    remedy: { when: "To score it on new ones", action: "groups", columns: [name] },
  };
}

/** "customer_id", "PassengerId" and pandas' "Unnamed: 0" are, and "paid" and "price_index" are not. */
function isNamedLikeId(name: string): boolean {
  const words = spaced(name)
    .split(/[^a-z]+/)
    .filter(Boolean);
  const isId = (word = ""): boolean => ["id", "uuid", "guid"].includes(word);
  return (
    isId(words[0]) ||
    isId(words.at(-1)) ||
    /^(index( level)?|row( ?(names?|number|no))?|unnamed|key)$/.test(words.join(" "))
  );
}

function spaced(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
}

function spanOf(values: Float64Array): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b)) + 1;
}
