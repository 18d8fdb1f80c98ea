import { type Notation, notationOf } from "../../bindings/data/notation.js";
import { kindOf } from "../../bindings/data/readings.js";
import { type CsvSettings, forColumn } from "./options.js";

export function looksLikeValue(cell: string): boolean {
  return kindOf(cell.trim(), "") !== "text";
}

/** What the options say of how one column is written. */
export function givenNotation(name: string, settings: CsvSettings): Notation {
  return notationOf({
    decimal: forColumn(settings.decimal, name),
    dateOrder: forColumn(settings.dateOrder, name),
    durations: forColumn(settings.durations, name),
    firstYear: forColumn(settings.firstYear, name),
  });
}
