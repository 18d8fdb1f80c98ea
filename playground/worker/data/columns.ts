// What the page shows of each column.

import { judgeId } from "../../../addons/study/ids.js";
import type { Note } from "../../../addons/study/notes.js";
import { counted } from "../../../bindings/base/text.js";
import { type Column, cellAt, settled } from "../../../bindings/data/column.js";
import { checkFinite } from "../../../bindings/data/features.js";
import { timeScaleOf } from "../../../bindings/data/times.js";
import type { ColumnType, Table } from "../../../bindings/index.js";
import { type Fault, faultOf } from "../../shared/fault.js";
import type { Reading } from "../../shared/requests.js";
import { everyColumn } from "./table.js";

export const SHOWN_ROWS = 8;
const LISTED_CELLS = 200;
const LISTED_ROWS = 10;
/** Beyond this many different values, a column of numbers is worth cutting into ranges. */
const FEW_VALUES = 12;

export interface ColumnFacts {
  readonly name: string;
  readonly kind: ColumnType | "duration" | "empty" | "unclear";
  readonly missing: number;
  readonly isContinuous: boolean;
  /** The first rows, with `null` for a missing value. */
  readonly cells: readonly (string | null)[];
  /** What the user must settle before the column can be used. */
  readonly fault: Fault | null;
  readonly invalid: InvalidCells;
  readonly id?: Note & { readonly isLeftOut?: true };
}

export interface InvalidCells {
  readonly count: number;
  /** The first different texts, each with its first rows, counted from 1. */
  readonly listed: readonly { readonly text: string; count: number; readonly rows: number[] }[];
}

export function describeColumns(table: Table, { byColumn }: Reading): ColumnFacts[] {
  const invalidCells = groupInvalidCells(table);
  return everyColumn(table).map((column) => {
    const { name, type, values } = column;
    const missing = values.reduce((count, value) => count + Number(Number.isNaN(value)), 0);
    const invalid = invalidCells.get(name) ?? { count: 0, listed: [] };
    const isAllowed = invalid.count === 0 || byColumn.get(name)?.onInvalid === "missing";
    const fault = columnFault(column) ?? (isAllowed ? null : invalidFault(column, invalid.count));
    return {
      name,
      kind: missing === values.length && !fault ? "empty" : kindOf(column),
      missing,
      isContinuous: type !== "text" && new Set(values.subarray(0, 1000)).size > FEW_VALUES,
      cells: Array.from(values.subarray(0, SHOWN_ROWS), (_, row) => cellText(column, row)),
      fault,
      invalid,
      id: fault ? undefined : judgeId(column, false),
    };
  });
}

export function cellText(column: Column, row: number): string | null {
  const cell = cellAt(column, row);
  return cell === null ? null : (timeScaleOf(column)?.write(column.values[row]) ?? String(cell));
}

function kindOf({ type, notation, unsettled }: Column): ColumnFacts["kind"] {
  if (unsettled) return "unclear";
  return notation?.durations ? "duration" : type;
}

function columnFault(column: Column): Fault | null {
  try {
    checkFinite(column.name, settled(column).values);
    return null;
  } catch (error) {
    return faultOf(error);
  }
}

function invalidFault(column: Column, count: number): Fault {
  const finding = `${counted(count, "cell")} cannot be read as a ${kindOf(column)}.`;
  return {
    message: `${finding} Choose “read as missing” under Invalid cells, or “text” under Type.`,
    options: ["onInvalid", "types"],
  };
}

function groupInvalidCells({ invalidCells }: Table): Map<string, InvalidCells> {
  const columns = new Map<string, { count: number; listed: InvalidCells["listed"][number][] }>();
  for (const { column, row, cell } of invalidCells) {
    const own = columns.get(column) ?? { count: 0, listed: [] };
    columns.set(column, own);
    own.count++;
    const text = String(cell);
    const same = own.listed.find((each) => each.text === text);
    if (same && same.count++ < LISTED_ROWS) same.rows.push(row + 1);
    if (!same && own.listed.length < LISTED_CELLS) own.listed.push({ text, count: 1, rows: [row + 1] });
  }
  return columns;
}
