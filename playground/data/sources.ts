import type { Table } from "coppice";
import { type Dataset, loadBreastCancer, loadTitanic } from "coppice/datasets";

/** A table to learn from, and what to choose in it at first. */
export interface Source {
  readonly name: string;
  readonly table: Table;
  readonly target: string;
  readonly leftOut: readonly string[];
  readonly credit: string;
}

export const BUNDLED: readonly Source[] = [
  {
    name: "Titanic",
    ...withTarget(loadTitanic(), "Fate", ["died", "survived"]),
    leftOut: ["PassengerId", "Name", "Ticket", "Cabin"],
    credit: "Kaggle’s training table, from the R package titanic. CC0.",
  },
  {
    name: "Breast cancer",
    ...withTarget(loadBreastCancer(), "diagnosis", ["benign", "malignant"]),
    leftOut: [],
    credit: "Wolberg, Mangasarian, Street and Street, UCI Machine Learning Repository. CC BY 4.0.",
  },
];

function withTarget({ X, y }: Dataset, target: string, classes: string[]): Pick<Source, "table" | "target"> {
  return {
    target,
    table: X.withColumn(
      target,
      y.map((label) => classes[label]),
    ),
  };
}
