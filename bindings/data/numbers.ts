import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { readNumber } from "./cells.js";
import { checkLength, toList } from "./list.js";

/** Keeps weighted sums of squares finite. */
const MAX_MAGNITUDE = 1e100;

/** A copy of a numeric target or of scores, all finite. `name` is what errors call it. */
export function readNumbers(y: unknown, rowCount?: number, name = "y"): Float64Array {
  const cells = toList(y, name, "INVALID_TARGET");
  if (rowCount !== undefined) checkLength(name, cells.length, rowCount);
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const value = typeof cell === "boolean" ? Number(cell) : readNumber(cell);
    if (value === undefined || !(Math.abs(value) <= MAX_MAGNITUDE)) {
      throw new CoppiceError("INVALID_TARGET", `${name} has ${show(cell)} at row ${row}. ${adviceOn(value)}`);
    }
    values[row] = value;
  }
  return values;
}

function adviceOn(value: number | undefined): string {
  if (value === undefined) return "Numbers are needed here; labels go to a classifier.";
  return Number.isNaN(value)
    ? "Drop the rows where it is missing."
    : `Values must lie within ±${MAX_MAGNITUDE}.`;
}
