import type { Label } from "../../bindings/data/labels.js";
import type { OutputUnit } from "../../bindings/inspection/units.js";
import { className } from "./options.js";

/** A model's output in words that follow "the". `label` is `null` for a regressor. */
export function outputName(unit: OutputUnit, label: Label | null): string {
  if (unit === "target") return "prediction, in the target’s unit";
  if (unit === "log target") return "logarithm of the prediction";
  return label === null ? unit : `${unit} of ${className(label)}`;
}
