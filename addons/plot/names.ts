// What a plot calls a model's classes and its output.

import { CoppiceError } from "../../bindings/base/errors.js";
import { counted, showList } from "../../bindings/base/text.js";
import type { Label } from "../../bindings/data/labels.js";
import type { OutputUnit } from "../../bindings/inspection/units.js";

/** A bare number or boolean would not read as the name of a class. */
export function className(label: Label): string {
  return typeof label === "string" ? label : `class ${label}`;
}

export function nameClasses(
  owner: string,
  classes: readonly Label[],
  given: readonly string[] | null,
): readonly string[] {
  if (given === null) return classes.map(className);
  if (given.length === classes.length) return given;
  const known = classes.length > 0 ? `the classes are ${showList(classes)}` : "the target has no classes";
  throw new CoppiceError(
    "INVALID_OPTION",
    `${owner}: classNames has ${counted(given.length, "name")}, but ${known}.`,
  );
}

/** A model's output in words that follow "the". `label` is `null` for a regressor. */
export function outputName(unit: OutputUnit, label: Label | null): string {
  if (unit === "target") return "prediction, in the target’s unit";
  if (unit === "log target") return "logarithm of the prediction";
  return label === null ? unit : `${unit} of ${className(label)}`;
}
