/**
 * Two small real data sets, for trying things out.
 *
 * @module coppice/datasets
 */

import { Table } from "../../bindings/data/table.js";
import { COLUMNS as BREAST_CANCER } from "../../bindings/generated/breast_cancer.js";
import { COLUMNS as TITANIC } from "../../bindings/generated/titanic.js";

export interface Dataset<Row extends object = object> {
  X: Table<Row>;
  y: number[];
}

/** A row of the Titanic table. */
export interface Passenger {
  PassengerId: number;
  Pclass: number;
  Name: string;
  Sex: string;
  Age: number | null;
  SibSp: number;
  Parch: number;
  Ticket: string;
  Fare: number;
  Cabin: string | null;
  Embarked: string | null;
}

/**
 * 569 tumours with 30 measurements each. `y` is 1 for malignant and 0 for benign, the reverse of scikit-learn's.
 *
 * Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, Street and Street, from the UCI Machine
 * Learning Repository. CC BY 4.0.
 */
export function loadBreastCancer(): Dataset<Record<string, number>> {
  const table = toTable<Record<string, number>>(BREAST_CANCER);
  return { X: table.drop("target"), y: Array.from(table.numbers("target"), (isBenign) => 1 - isBenign) };
}

/**
 * 891 passengers with 11 columns as they come: text, missing values, names and ids included. `y` is 1 for survived.
 *
 * Kaggle's Titanic training table, as distributed in the R package titanic. CC0.
 */
export function loadTitanic(): Dataset<Passenger> {
  const table = toTable<Passenger>(TITANIC);
  return { X: table.drop("Survived"), y: Array.from(table.numbers("Survived")) };
}

function toTable<Row extends object>(columns: Record<string, string>): Table<Row> {
  return Table.from(
    Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells.split("|")])),
  ) as Table<Row>;
}
