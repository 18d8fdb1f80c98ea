// Cuts age into groups of different risk among patients admitted with sepsis, then fits a model per group.
//
//   npm run build && npx tsx examples/segment-sepsis.ts path/to/primary_cohort.csv
//
// The data is Sepsis Survival Minimal Clinical Records, by Chicco and Jurman (2020), CC BY 4.0.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SegmentedClassifier, Table, TreeBinner } from "coppice";
import { readCsv } from "coppice/csv";

const HELP = `Pass the path of the primary cohort of "Sepsis Survival Minimal Clinical Records":

  1. Download and unzip it: https://archive.ics.uci.edu/dataset/827
  2. npx tsx examples/segment-sepsis.ts s41598-020-73558-3_sepsis_survival_primary_cohort.csv`;

function stop(fault: string): never {
  console.error(`${fault}\n\n${HELP}`);
  process.exit(1);
}

const folder = process.env.COPPICE_DATA;
const path = process.argv[2] ?? (folder && join(folder, "sepsis.csv"));
if (!path) stop("No file was given.");
if (!existsSync(path) || !statSync(path).isFile() || path.endsWith(".zip"))
  stop(`${path} is not a CSV file.`);

const file = readCsv(readFileSync(path));

/** Copies of the file differ in how they end their column names. */
function column(prefix: string): Float64Array {
  const name = file.names.find((each) => each.toLowerCase().startsWith(prefix));
  return name === undefined
    ? stop(`${path} has no column that starts with "${prefix}".`)
    : file.numbers(name);
}

const X = Table.from({ age: column("age"), female: column("sex"), episode: column("episode") });
const died = column("hospital_outcome").map((outcome) =>
  Number.isNaN(outcome) ? outcome : Number(outcome !== 1),
);

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
const fixed = (value: number | null | undefined): number | null =>
  value == null ? null : Number(value.toFixed(3));

const binner = new TreeBinner({ nBins: 4 }).fit(X.select("age"), died);
console.log(`${X.rowCount.toLocaleString("en")} admissions, in four age groups learned by a tree:`);
console.table(
  Object.fromEntries(
    binner.bins.map(({ label, count, mean, woe }) => [
      label,
      { admissions: count, died: percent(mean), "weight of evidence": fixed(woe) },
    ]),
  ),
);
console.log(`Information value of age: ${fixed(binner.informationValue)}`);

const best = binner.clone({ method: "optimal" }).fit(X.select("age"), died);
console.log(`The best four groups are cut at ${best.cuts.join(", ")}.`);
const chosen = binner
  .clone({ nBins: "auto", minBinShare: 0.05, monotonic: "auto" })
  .fit(X.select("age"), died);
console.log(
  `Cross-validation picks ${chosen.bins.length} groups of ${chosen.trend} risk: ${chosen.cuts.join(", ")}.`,
);

const model = new SegmentedClassifier({ by: "age", nBins: 4 }).fit(X, died);
console.log(
  "\nA logistic regression per group: its odds ratios, and its held-out AUC beside one model for all ages:",
);
console.table(
  Object.fromEntries(
    model.segments.map(({ label, estimator, score, pooledScore }) => [
      label,
      {
        ...Object.fromEntries(
          (estimator?.coefficients ?? []).map(({ name, oddsRatio }) => [name, fixed(oddsRatio)]),
        ),
        AUC: fixed(score),
        "pooled AUC": fixed(pooledScore),
      },
    ]),
  ),
);
const { score, pooledScore } = model.heldOut;
console.log(
  `Over all admissions: AUC ${fixed(score)} with a model per group, ${fixed(pooledScore)} with one model.`,
);
