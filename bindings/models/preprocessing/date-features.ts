import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import { aBoolean, anyOf, arrayOf, oneOf, orNull } from "../../base/rules.js";
import { show } from "../../base/text.js";
import { type Column, numberColumn } from "../../data/column.js";
import { checkFinite } from "../../data/features.js";
import { aColumnKey, ColumnIndex, type ColumnKey } from "../../data/names.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { Schema } from "../../data/schema.js";
import type { Table, TableInput } from "../../data/table.js";
import { DatePart as PARTS } from "../../generated/kernels.js";
import type { SavedState } from "../../persistence/snapshot.js";
import { withExtras } from "../../runtime/extras.js";
import { copyOut } from "../../runtime/memory.js";
import type { TableState } from "../base/estimator.js";
import { ColumnTransformer } from "./transformer.js";

/** `month` and `day` count from 1, `weekday` from 1 for Monday, and `timeOfDay` is in hours. */
export type DatePart = "year" | "month" | "day" | "weekday" | "dayOfYear" | "timeOfDay";

export interface DateFeaturesOptions {
  /** The columns to expand. Default `null`: every column of dates. */
  columns?: readonly ColumnKey[] | null;
  /** Default `"auto"`: `year`, `month`, `day`, `weekday` and `timeOfDay`, without those that have one value in `fit`. */
  parts?: readonly DatePart[] | "auto";
  /** Whether to keep the date column as well as its parts. Default `false`. */
  keepOriginal?: boolean;
}

interface DateState extends TableState {
  /** By column; `null` for one that passes through. */
  readonly parts: readonly (readonly DatePart[] | null)[];
}

export const AUTO_PARTS: readonly DatePart[] = ["year", "month", "day", "weekday", "timeOfDay"];
const aPartList = arrayOf(oneOf<DatePart[]>(...AUTO_PARTS, "dayOfYear"));

const RULES: OptionRules<DateFeaturesOptions> = {
  columns: [orNull(arrayOf(aColumnKey)), null],
  parts: [anyOf(aPartList, oneOf("auto")), "auto"],
  keepOriginal: [aBoolean, false],
};

/**
 * Replaces each column of dates by its parts in UTC, such as `sold_weekday`. A tree can only cut a date into earlier and
 * later, so it cannot see by itself what repeats each week or day. Other columns pass through.
 *
 * @example new Pipeline({ dates: new DateFeatures(), model: new AutoBoostRegressor() });
 */
export class DateFeatures extends ColumnTransformer<DateFeaturesOptions, DateState> {
  /** @internal */
  static readonly kind = "DateFeatures";

  constructor(options?: DateFeaturesOptions) {
    super(RULES, options);
  }

  transform(X: TableInput): Table {
    const { parts } = this.state;
    return this.mapColumns(X, (column, j) => {
      const own =
        parts[j]?.map((part) => numberColumn(partName(column, part), partOf(column.values, part))) ?? [];
      return own.length === 0 || this.options.keepOriginal ? [column, ...own] : own;
    });
  }

  protected learn(schema: Schema, columns: readonly Column[]): DateState {
    const index = new ColumnIndex(schema.names);
    const listed = this.options.columns?.map((key) => index.find(key, " Check the option columns."));
    const parts = columns.map((column, j) => {
      checkFinite(column.name, column.values);
      if (listed ? !listed.includes(j) : column.type !== "date") return null;
      if (column.type !== "date") {
        throw new CoppiceError(
          "INVALID_INPUT",
          `DateFeatures: column ${show(column.name)} does not hold dates. Give it the type "date".`,
        );
      }
      const wanted = this.options.parts;
      const own =
        wanted === "auto"
          ? AUTO_PARTS.filter((part) => varies(partOf(column.values, part)))
          : [...new Set(wanted)];
      const taken = own.map((part) => partName(column, part)).find((name) => schema.names.includes(name));
      if (taken === undefined) return own;
      throw new CoppiceError(
        "INVALID_INPUT",
        `DateFeatures would add the column ${show(taken)}, which X has. Rename or drop it.`,
      );
    });
    return { schema, parts };
  }

  protected saveState({ schema, parts }: DateState): object {
    return { schema: schema.save(), parts };
  }

  protected loadState(saved: SavedState): DateState {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const parts = saved.get("parts", arrayOf(orNull(aPartList)));
    saved.require(
      parts.length === schema.fields.length &&
        parts.every((own, j) => own === null || schema.fields[j].type === "date"),
      "its parts do not match its columns",
    );
    return { schema, parts };
  }
}

export function partName({ name }: Pick<Column, "name">, part: DatePart): string {
  return `${name}_${part}`;
}

function partOf(times: Float64Array, part: DatePart): Float64Array {
  return withExtras((space, { takeDatePart }) => {
    const address = space.put(times);
    takeDatePart(address, times.length, PARTS[part]);
    return copyOut(Float64Array, address, times.length);
  });
}

function varies(values: Float64Array): boolean {
  const first = values.find((value) => !Number.isNaN(value)) as number;
  return values.some((value) => value < first || value > first);
}
