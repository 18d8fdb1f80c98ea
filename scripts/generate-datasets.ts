// Turns the bundled CSV files into modules, so that `coppice/datasets` needs no parser and no file system.

import { readFileSync, writeFileSync } from "node:fs";
import Papa from "papaparse";

/** Each goes into its module as a comment of the kind that bundlers keep. */
const CREDITS = {
  breast_cancer:
    "Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian, Street and Street, from the UCI Machine " +
    "Learning Repository. CC BY 4.0, https://creativecommons.org/licenses/by/4.0/",
  titanic: "Data: Kaggle's Titanic training table, as distributed in the R package titanic. CC0.",
};

export function generateDatasets(): void {
  for (const [name, credit] of Object.entries(CREDITS)) {
    const text = readFileSync(`addons/datasets/${name}.csv`, "utf8");
    const [header, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
    const columns = Object.fromEntries(
      header.map((column, j) => [column, rows.map((row) => row[j]).join("|")]),
    );
    writeFileSync(
      `bindings/generated/${name}.ts`,
      `/*! ${credit} */\n/** Each column's cells, joined by "|". */\nexport const COLUMNS: Record<string, string> = ${JSON.stringify(columns)};\n`,
    );
  }
}
