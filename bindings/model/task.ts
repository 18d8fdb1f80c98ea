import { readNumber } from "../data/cells.js";
import type { Task } from "./estimator.js";

/** The task that `y` suggests: text, booleans or two values mean classes, and other numbers regression. */
export function inferTask(y: ArrayLike<unknown>): Task {
  const seen = new Set<unknown>();
  for (let row = 0; row < y.length; row++) {
    // Numbers that a parser left as text are still numbers.
    if (readNumber(y[row]) === undefined) return "classification";
    if (seen.size <= 2) seen.add(y[row]);
  }
  return seen.size <= 2 ? "classification" : "regression";
}
