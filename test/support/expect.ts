import { CoppiceError } from "coppice";
import { expect } from "vitest";

/** Expects a CoppiceError with this code, whose message contains or matches each of `parts`. */
export function expectError(action, code, ...parts) {
  let error: unknown;
  try {
    action();
  } catch (thrown) {
    error = thrown;
  }
  checkError(error, code, parts);
}

/** `expectError` for a promise. It gives the error. */
export async function expectRejection(promise, code, ...parts) {
  const error = await promise.then(
    () => undefined,
    (thrown) => thrown,
  );
  checkError(error, code, parts);
  return error;
}

function checkError(error, code, parts) {
  expect(error).toBeInstanceOf(CoppiceError);
  expect(error.code, error.message).toBe(code);
  for (const part of parts) expect(error.message).toMatch(part);
}

/** Expects each number within `tolerance` of its counterpart, relative to it where that is above 1. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const [got, wanted] = [actual, expected].map((each) =>
    typeof each === "number" ? [each] : Array.from(each),
  );
  expect(got.length).toBe(wanted.length);
  const worst = wanted.findIndex(
    (value, i) => !(Math.abs(got[i] - value) <= tolerance * Math.max(1, Math.abs(value))),
  );
  expect(worst, `item ${worst}: ${got[worst]} should be ${wanted[worst]}`).toBe(-1);
}
