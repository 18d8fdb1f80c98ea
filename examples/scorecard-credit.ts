// Builds a credit scorecard, checks it on held-out applications, and explains the lowest scores.
//
//   npm run build && COPPICE_DATA=path/to/data npx tsx examples/scorecard-credit.ts
//
// The data is suite/credit.csv in that folder: credit_data from the R package modeldata.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LogisticRegression, rocAucScore, Scorecard, trainTestSplit } from "coppice";
import { readCsv } from "coppice/csv";

const folder = process.env.COPPICE_DATA;
const path = process.argv[2] ?? (folder && join(folder, "suite", "credit.csv"));
if (!path || !existsSync(path)) {
  console.error(
    `${path ? `There is no file ${path}.` : "No file was given."} Set COPPICE_DATA to the folder that holds ` +
      "suite/credit.csv, or pass the path of credit_data from the R package modeldata, saved as CSV.",
  );
  process.exit(1);
}

const table = readCsv(readFileSync(path));
const status = Array.from(table.column("Status"), String);
const { XTrain, XTest, yTrain, yTest } = trainTestSplit(table.drop("Status"), status);

// 600 points stand for 20 good loans to a bad one, and every 40 more double those odds.
const card = new Scorecard({
  posLabel: "good",
  baseScore: 600,
  baseOdds: 20,
  pointsToDouble: 40,
  wholePoints: true,
  nBins: 5,
  minBinShare: 0.05,
  byColumn: {
    Age: { cuts: [25, 35, 50] },
    Assets: { specialValues: { none: [0] }, monotonic: "increasing" },
    Income: { monotonic: "increasing" },
  },
}).fit(XTrain, yTrain);

const percent = (share: number | null): string => `${Math.round(100 * (share ?? 0))}%`;
const { points, features } = card;

console.log(
  `A scorecard from ${XTrain.rowCount.toLocaleString("en")} loans, the most telling column first.\n`,
);
console.log(`${"".padEnd(30)}points  loans  good (95% interval)`);
let constant = 0;
const unused: string[] = [];
for (const { feature, minPoints, maxPoints } of features.sort(
  (a, b) => b.informationValue - a.informationValue,
)) {
  if (minPoints === maxPoints) {
    constant += minPoints;
    unused.push(feature);
    continue;
  }
  console.log(feature);
  for (const bin of points.filter((line) => line.feature === feature)) {
    const good =
      bin.count > 0
        ? `${percent(bin.mean).padStart(4)} (${percent(bin.meanLower)} to ${percent(bin.meanUpper)})`
        : "";
    console.log(
      `  ${bin.label.padEnd(28)}${String(bin.points).padStart(6)}${String(bin.count).padStart(7)}  ${good}`.trimEnd(),
    );
  }
}
if (unused.length > 0)
  console.log(`Everyone gets ${constant} points for ${unused.join(", ")}, which add nothing to the rest.`);

const plain = new LogisticRegression({ standardize: true, missing: "impute" }).fit(XTrain, yTrain);
const [own, baseline] = [card, plain].map((model) =>
  rocAucScore(yTest, model.predictProba(XTest)).toFixed(3),
);
console.log(
  `\nAUC on ${XTest.rowCount.toLocaleString("en")} held-out loans: ${own}. A logistic model on the raw columns has ${baseline}.`,
);

const scores = card.predictPoints(XTest);
const lowest = Array.from(scores.keys())
  .sort((a, b) => scores[a] - scores[b])
  .slice(0, 3);
console.log("\nThe lowest held-out scores, and where they lost most points:");
card.reasons(XTest.take(lowest), { top: 3 }).forEach((reasons, i) => {
  const score = scores[lowest[i]];
  const why = reasons
    .map(({ feature, label, shortfall }) => `${feature} ${label} (-${shortfall})`)
    .join("; ");
  console.log(`  ${score} points, ${percent(card.probabilityAt(score))} good: ${why}`);
});
