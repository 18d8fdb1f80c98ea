// Adds the caller's validation rows to a training set.

import { concatenate } from "../../base/arrays.js";
import { inInput } from "../../base/errors.js";
import { ColumnFeatures } from "../../data/features.js";
import { encodeLabels, findClass, type Label } from "../../data/labels.js";
import { checkLength } from "../../data/list.js";
import { readNumbers } from "../../data/numbers.js";
import { withPresentRows } from "../../data/present.js";
import { trainingSource } from "../../data/schema.js";
import type { Validation } from "../../engine/problem.js";
import type { TrainingSet } from "../trees/training.js";

/** `training` with the validation rows after its own. They are read by its schema, and get its class weights. */
export function withValidationRows(
  training: TrainingSet,
  { X, y, sampleWeight = null }: Validation,
): TrainingSet {
  const { schema, classes, dataset } = training;
  const features = training.features();
  return inInput("validation", () =>
    withPresentRows(X, sampleWeight, (rows, present) => {
      const { rowCount } = trainingSource(rows);
      const more = schema.read(rows);
      const cells = present.ofList(y, "y");
      const targets =
        classes.length > 0 ? classIndices(cells, classes, rowCount) : readNumbers(cells, rowCount);
      const weights = targets.map(
        (target, row) => (present.weights?.[row] ?? 1) * (training.classWeights?.[target] ?? 1),
      );
      const columns = schema.names.map((_, j) => concatenate([features.column(j), more.column(j)]));
      const all = new ColumnFeatures(schema.names, features.rowCount + rowCount, columns);
      return {
        ...training,
        features: () => all,
        dataset: {
          ...dataset,
          columns: all,
          targets: concatenate([dataset.targets, targets]),
          weights: concatenate([dataset.weights, weights]),
        },
      };
    }),
  );
}

function classIndices(y: unknown, classes: readonly Label[], rowCount: number): Float64Array {
  const own = encodeLabels(y);
  checkLength("y", own.indices.length, rowCount);
  const positions = own.classes.map((label) => findClass(classes, label));
  return Float64Array.from(own.indices, (index) => positions[index]);
}
