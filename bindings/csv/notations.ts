// A notation is a kind of value with the ways in which it may be written, such as dates with the day or the month first.

import { readBoolean } from "../data/cells.js";
import type { ColumnType } from "../data/column.js";
import { type DurationFormat, impliesSeconds } from "../data/durations.js";
import { commonKind } from "../data/infer.js";
import { commonUnit, type DecimalMark, isNumber, readWrittenNumber } from "./numbers.js";
import { type CsvSettings, forColumn } from "./options.js";
import type { Spellings } from "./spellings.js";
import { type DateOrder, readWrittenDate, readWrittenDuration } from "./times.js";

/** Without the option, two-digit years stand for 1970 to 2039, and the thirty years between are in doubt. */
const FIRST_YEAR = 1970;
export const FIRST_DOUBTFUL_YEAR = 2040;

const DATE_ORDERS: readonly DateOrder[] = ["dmy", "mdy", "ymd"];

type Kind = "number" | "duration" | "date" | "boolean";

export interface Notation {
  readonly kind: Kind;
  /** The option that picks one of `ways`. */
  readonly option?: "decimal" | "dateOrder" | "durations";
  /** The ways that are still open for this column. */
  readonly ways: readonly string[];
  /** `undefined` for a stray. A gap gives that or `NaN`. */
  read(text: string, way: string): number | undefined;
}

function kindOf(text: string, unit: string): Kind | "text" {
  if (isNumber(text, unit)) return "number";
  if (/^(true|false)$/i.test(text)) return "boolean";
  if (!/\d/.test(text)) return "text";
  if (readWrittenDuration(text, "m:ss") !== undefined) return "duration";
  return DATE_ORDERS.some((order) => readWrittenDate(text, order, FIRST_YEAR) !== undefined)
    ? "date"
    : "text";
}

export function looksLikeValue(cell: string): boolean {
  return kindOf(cell.trim(), "") !== "text";
}

/** The notation of a column's cells, or `undefined` when they are text. */
export function findNotation(
  name: string,
  spellings: Spellings,
  settings: CsvSettings,
): Notation | undefined {
  const type = forColumn<ColumnType>(settings.types, name);
  if (type === "text") return undefined;
  const unit = commonUnit(spellings);
  const open = (
    option: Required<Notation>["option"],
    ways: readonly string[],
  ): Pick<Notation, "option" | "ways"> => {
    const given = forColumn<string>(settings[option], name);
    return { option, ways: given === undefined ? ways : [given] };
  };
  const kind = findKind(spellings, unit, type);
  switch (kind) {
    case "text":
      return undefined;
    case "boolean":
      return {
        kind,
        ways: [""],
        read: readBoolean,
      };
    case "number":
      return {
        kind,
        ...open("decimal", spellings.texts.some((text) => /[.,]/.test(text)) ? [".", ","] : ["."]),
        read: (text, way) => readWrittenNumber(text, way as DecimalMark, unit),
      };
    case "duration":
      return {
        kind,
        ...open("durations", spellings.texts.some(impliesSeconds) ? ["m:ss"] : ["m:ss", "h:mm"]),
        read: (text, way) => readWrittenDuration(text, way as DurationFormat),
      };
    case "date":
      return {
        kind,
        ...open(
          "dateOrder",
          spellings.texts.every((text) => /^(\d{4}|$)/.test(text)) ? ["ymd"] : DATE_ORDERS,
        ),
        read: (text, way) => readWrittenDate(text, way as DateOrder, settings.firstYear ?? FIRST_YEAR),
      };
  }
}

function findKind({ texts, counts, indices }: Spellings, unit: string, type?: ColumnType): Kind | "text" {
  if (type === undefined) return commonKind(texts, (text) => kindOf(text, unit), indices.length, counts);
  if (type !== "number") return type;
  let durationLead = 0;
  texts.forEach((text, i) => {
    const kind = kindOf(text, unit);
    durationLead += counts[i] * (Number(kind === "duration") - Number(kind === "number"));
  });
  return durationLead > 0 ? "duration" : "number";
}
