import { csvHeader, csvRows } from "../../../addons/csv/write.js";
import { type Dataset, loadBreastCancer, loadTitanic } from "../../../addons/datasets/index.js";
import type { BundledName } from "../../shared/requests.js";

/** A bundled table as CSV, with its target last, so that it is read as any other file is. */
export function bundledFile(name: BundledName): Blob {
  return name === "titanic"
    ? asCsv(loadTitanic(), "Fate", ["died", "survived"])
    : asCsv(loadBreastCancer(), "diagnosis", ["benign", "malignant"]);
}

function asCsv({ X, y }: Dataset, target: string, classes: readonly string[]): Blob {
  const columns = [
    ...X.names.map((name) => ({ name, cells: X.column(name) })),
    { name: target, cells: y.map((label) => classes[label]) },
  ];
  return new Blob([csvHeader(columns), csvRows(columns, 0, X.rowCount)]);
}
