// What a Parquet column's annotations mean for a table. Values get the same meaning as in an Arrow table.

import type { SchemaElement, SchemaTree } from "hyparquet";
import { decimalOf, instantOf, minutesOf } from "../../bindings/data/arrow.js";
import type { ColumnType } from "../../bindings/data/column.js";

export interface ColumnPlan {
  /** Left out for integers, because those past 2^53 are codes. */
  readonly type?: ColumnType;
  /** The annotations under which hyparquet is to decode the column, in place of the file's. */
  readonly decodeAs?: Pick<SchemaElement, "converted_type" | "logical_type">;
  /** Turns a decoded value into a cell. */
  convert?(value: never): unknown;
}

/** With no annotation, hyparquet gives the values as they are stored. */
const STORED = { converted_type: undefined, logical_type: undefined };
const TEXT: ColumnPlan = { type: "text", decodeAs: { ...STORED, converted_type: "UTF8" } };
const PER_SECOND: Readonly<Record<string, bigint>> = {
  MILLIS: 10n ** 3n,
  MICROS: 10n ** 6n,
  NANOS: 10n ** 9n,
};

/** How to read a column or, if no table can hold it, what it is made of. */
export function planColumn({ element, children }: SchemaTree): ColumnPlan | string {
  const { type, logical_type: logical, converted_type: converted } = element;
  if (children.length > 0 || element.repetition_type === "REPEATED") return "nested values";
  // Older writers give only the converted type, such as TIMESTAMP_MICROS.
  const [kind, unit] = logical
    ? [logical.type, "unit" in logical ? logical.unit : ""]
    : (converted ?? "").split("_");
  const perSecond = PER_SECOND[unit];
  switch (kind) {
    case "DECIMAL": {
      const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
      const convert = (stored: number | bigint | Uint8Array): number =>
        decimalOf(stored instanceof Uint8Array ? integerOf(stored) : stored, scale);
      return { type: "number", decodeAs: STORED, convert };
    }
    case "DATE":
      return {
        type: "date",
        decodeAs: STORED,
        convert: (days: number) => instantOf(BigInt(days) * 86_400n, 1n),
      };
    case "TIMESTAMP":
      return { type: "date", decodeAs: STORED, convert: (ticks: bigint) => instantOf(ticks, perSecond) };
    case "TIME":
      return {
        type: "number",
        decodeAs: STORED,
        convert: (ticks: number) => minutesOf(BigInt(ticks), perSecond),
      };
    case "FLOAT16":
      return { type: "number" };
    case "UUID":
      return { type: "text" };
    case "INTERVAL":
    case "BSON":
    case "GEOMETRY":
    case "GEOGRAPHY":
      return `values of type ${kind}`;
  }
  if (type === "BYTE_ARRAY") return TEXT;
  if (type === "FIXED_LEN_BYTE_ARRAY") return "raw bytes";
  if (type === "INT64") return { convert: (integer: bigint) => numberIfExact(integer) };
  return { type: type === "BOOLEAN" ? "boolean" : type === "INT96" ? "date" : "number" };
}

function numberIfExact(integer: bigint): number | bigint {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : integer;
}

/** Big-endian, in two's complement. */
function integerOf(bytes: Uint8Array): bigint {
  return BigInt.asIntN(
    8 * bytes.length,
    bytes.reduce((high, byte) => (high << 8n) | BigInt(byte), 0n),
  );
}
