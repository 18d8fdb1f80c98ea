// What a fitted `CalibratedClassifierCV` does to its estimator's probabilities.

import { oneOf } from "../../base/rules.js";
import { Probabilities } from "../../data/matrix.js";
import { outputCountOf } from "../../data/target.js";
import { type SavedState, savedParts } from "../../persistence/snapshot.js";
import { type CurveKind, ISOTONIC, SIGMOID } from "./curves.js";

export type CalibrationMethod = "sigmoid" | "isotonic";

export const aCalibrationMethod = /* @__PURE__ */ oneOf("sigmoid", "isotonic");

const CURVES: Record<CalibrationMethod, CurveKind> = { sigmoid: SIGMOID, isotonic: ISOTONIC };

/** There is a curve for each class, except that two classes have only the second's. Each row is scaled to a sum of 1. */
export function calibrate(
  method: CalibrationMethod,
  curves: readonly object[],
  given: Probabilities,
): Probabilities {
  const [rowCount, width] = given.shape;
  const columns = curves.map((curve, k) => CURVES[method].apply(curve, given, width === 2 ? 1 : k));
  if (width === 2) columns.unshift(columns[0].map((later) => 1 - later));
  const data = new Float64Array(rowCount * width);
  for (let row = 0; row < rowCount; row++) {
    let total = 0;
    for (const column of columns) total += column[row];
    for (let k = 0; k < width; k++) data[row * width + k] = total > 0 ? columns[k][row] / total : 1 / width;
  }
  return new Probabilities(data, given.classes);
}

export function loadCurves(saved: SavedState, method: CalibrationMethod, classCount: number): object[] {
  const curves = savedParts(saved, "curves").map(CURVES[method].load);
  saved.require(
    classCount > 1 && curves.length === outputCountOf(classCount),
    "its curves do not match its classes",
  );
  return curves;
}
