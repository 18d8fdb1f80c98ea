import { CoppiceError } from "../base/errors.js";
import { orNull } from "../base/rules.js";
import { show, showList } from "../base/text.js";
import { aLabel, findClass, type Label } from "../data/labels.js";

/** The `class` option of a function that explains one of a classifier's outputs. */
export const CLASS = [orNull(aLabel), null] as const;

/**
 * The position of the class to explain: the one asked for, or the last of at most two. Regression has none, and gets 0.
 */
export function chosenClass(owner: string, classes: readonly Label[], label: Label | null): number {
  if (classes.length === 0 && label !== null) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `${owner}: class is ${show(label)}, but this model predicts numbers.`,
    );
  }
  if (label !== null) return findClass(classes, label);
  if (classes.length <= 2) return Math.max(classes.length - 1, 0);
  throw new CoppiceError("INVALID_OPTION", `${owner} needs the option class, one of ${showList(classes)}.`);
}
