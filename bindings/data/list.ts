import { CoppiceError, type ErrorCode } from "../base/errors.js";
import { counted, show } from "../base/text.js";
import { checkTableSize } from "./limits.js";

/** An array, a typed array, or any other iterable, such as an Arrow vector. */
export type List<T> = ArrayLike<T> | Iterable<T>;

/** True for an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** `value` with indexed access. Arrays are borrowed, not copied. */
export function toList(value: unknown, name: string, code: ErrorCode, advice = ""): ArrayLike<unknown> {
  if (isList(value)) {
    checkTableSize(value.length, 1);
    return value;
  }
  if (typeof value === "object" && value !== null && Symbol.iterator in value) {
    return Array.from(value as Iterable<unknown>);
  }
  throw new CoppiceError(
    code,
    `${name} must be an array with one value per row, but got ${show(value)}.${advice}`,
  );
}

export function checkLength(name: string, length: number, rowCount: number): void {
  if (length === rowCount) return;
  throw new CoppiceError(
    "SHAPE_MISMATCH",
    `${name} has ${counted(length, "value")} for ${counted(rowCount, "row")}. Pass one value per row.`,
  );
}
