import { loadTitanic } from "coppice/datasets";
import { seeded, times } from "../support/random.js";

/** The rows, columns and weights of test/fixtures/linear.json. */
export function passengers() {
  const { X, y } = loadTitanic();
  const table = X.withColumn("Survived", y).dropMissing("Age", "Embarked");
  const sampleWeight = table.numbers("Parch").map((count) => 1 + count);
  return { table, X: table.select("Sex", "Age", "Embarked", "Fare"), sampleWeight };
}

export function normalRows(rowCount, columnCount, seed = 0) {
  const random = seeded(seed);
  return times(rowCount, () => times(columnCount, random.normal));
}

export function dot(a, b) {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}
