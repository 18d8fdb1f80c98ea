import { CoppiceError } from "../../bindings/base/errors.js";
import { renumberRows } from "../../bindings/base/text.js";

/** Runs `work` on some of a file's rows, so that its errors count the file's rows. */
export async function onRows<T>(placeOf: (row: number) => number, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    throw new CoppiceError(error.code, renumberRows(error.message, placeOf), { cause: error });
  }
}
