import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { anyOf, numberFrom, oneOf, type Rule, recordOf, rule } from "../base/rules.js";
import { show, showList } from "../base/text.js";
import { readNumber } from "./cells.js";
import type { Cell } from "./column.js";
import { classTotals, type Label } from "./labels.js";
import { checkLength, type List, toList } from "./list.js";

const MAX_WEIGHT = 1e50;

/** How much each row counts: numbers that are not negative and not all zero. */
export type Weights = List<Cell>;

/** `"balanced"` weights each class by the inverse of its share. An object gives weights by label; others get 1. */
export type ClassWeight = "balanced" | Readonly<Record<string, number>> | null;

export const aClassWeight: Rule<ClassWeight> = anyOf(
  oneOf("balanced", null),
  recordOf(numberFrom(0, MAX_WEIGHT)),
);

/** The `sampleWeight` option. Its cells are checked by `readWeights`, once the row count is known. */
export const SAMPLE_WEIGHT = [
  rule<Weights | null>("an array with one weight per row", (value) => typeof value === "object"),
  null,
] as const;

/** A checked copy of `sampleWeight`, or `null` when every row counts the same. */
export function readWeights(sampleWeight: unknown, rowCount: number): Float64Array | null {
  if (sampleWeight === undefined || sampleWeight === null) return null;
  const cells = toList(sampleWeight, "sampleWeight", "INVALID_WEIGHT");
  checkLength("sampleWeight", cells.length, rowCount);
  const weights = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const weight = readNumber(cells[row]);
    if (weight === undefined || !(weight >= 0 && weight <= MAX_WEIGHT)) {
      throw new CoppiceError(
        "INVALID_WEIGHT",
        `sampleWeight has ${show(cells[row])} at row ${row}. A weight is a number from 0 to ${MAX_WEIGHT}.`,
      );
    }
    weights[row] = weight;
  }
  return withSomeWeight(weights, "sampleWeight");
}

/** The weight of each class, or `null` for none. `"balanced"` gives every class the same total weight. */
export function classWeightsOf(
  classWeight: ClassWeight,
  { classes, indices }: { classes: readonly Label[]; indices: Int32Array },
  weights: Float64Array | null,
): ArrayLike<number> | null {
  if (classWeight === null) return null;
  return classWeight === "balanced"
    ? balancing(classTotals(indices, classes.length, weights))
    : byLabel(classWeight, classes);
}

/** Multiplies each row's weight by that of its class. */
export function applyClassWeights(
  classWeights: ArrayLike<number> | null,
  indices: ArrayLike<number>,
  weights: Float64Array | null,
): Float64Array | null {
  if (classWeights === null) return weights;
  const combined = Float64Array.from(
    indices,
    (index, row) => classWeights[index] * (weights ? weights[row] : 1),
  );
  return withSomeWeight(combined, "classWeight");
}

function balancing(totals: Float64Array): Float64Array {
  const total = sum(totals);
  return totals.map((each) => total / (totals.length * each));
}

function byLabel(classWeight: Readonly<Record<string, number>>, classes: readonly Label[]): number[] {
  const names = classes.map(String);
  const unknown = Object.keys(classWeight).find((key) => !names.includes(key));
  // A fold may lack a rare class, so a spare key is a mistake only while some class has no weight.
  if (unknown !== undefined && !names.every((name) => Object.hasOwn(classWeight, name))) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `classWeight names the class ${show(unknown)}, but the classes are ${showList(classes)}.`,
    );
  }
  return names.map((name) => (Object.hasOwn(classWeight, name) ? classWeight[name] : 1));
}

function withSomeWeight(weights: Float64Array, name: string): Float64Array {
  if (weights.length === 0 || weights.some((weight) => weight > 0)) return weights;
  throw new CoppiceError(
    "INVALID_WEIGHT",
    `${name} leaves every row with weight 0. Give some row a positive weight.`,
  );
}
