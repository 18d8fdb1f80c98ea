// Columns that name rows or groups of rows. A model can learn nothing from a row's id that holds for new rows, and in a
// file that is sorted by the target, the id gives the target away.

import { show } from "../../bindings/base/text.js";
import type { Column } from "../../bindings/data/column.js";
import type { Note } from "./notes.js";

/** With fewer rows, any column may have no repeats. */
const LEAST_ROWS = 20;
/** An id that rows share has at least this many values. With fewer it is a category. */
const LEAST_GROUPS = 20;
/** A few rows may lack their id, or have been exported twice. */
const FLAWED_SHARE = 0.02;

/** A series has a row for each step of time, which is no id. */
const COUNTS_TIME =
  /(^|[^a-z])(t|time|step|period|second|minute|hour|day|week|month|quarter|year)s?([^a-z]|$)/;

export interface IdFinding extends Note {
  readonly isLeftOut?: true;
}

export function judgeId({ name, type, values }: Column, hasGroups: boolean): IdFinding | undefined {
  const isWhole =
    type === "number" && values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  const isText = type === "text";
  if (values.length < LEAST_ROWS || !(isWhole || isText)) return undefined;
  const ids = values.filter((value) => !Number.isNaN(value));
  if (ids.length < (1 - FLAWED_SHARE) * values.length) return undefined;
  const isNamed = isNamedLikeId(name);
  const isSerial = isNamed || /[a-z][^a-z](no|nr|num|number|key|code)\.?$/.test(spaced(name));
  // Without a name to go by, numbers are ids only if they fill their range.
  if (isWhole && !isSerial) {
    const span = ids.reduce((a, b) => Math.max(a, b)) - ids.reduce((a, b) => Math.min(a, b)) + 1;
    if (span < ids.length || span > values.length) return undefined;
  }
  const distinct = new Set(ids).size;
  const isUnique = distinct >= (isNamed ? 1 - FLAWED_SHARE : 1) * ids.length;
  const isCounter =
    isWhole &&
    !COUNTS_TIME.test(spaced(name)) &&
    [0, 1].some((first) => values.every((value, row) => value === first + row || Number.isNaN(value)));
  if (isUnique && (isSerial || isText || isCounter)) {
    return {
      isLeftOut: true,
      finding: `Left out ${show(name)}, which ${isCounter ? "only numbers the rows" : "names each row"}.`,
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

/** In lower case, with a space between the words of a camelCase name. */
function spaced(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
}
