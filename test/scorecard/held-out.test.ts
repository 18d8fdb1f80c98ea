import { crossValScore, LogisticRegression, Scorecard } from "coppice";
import { readCsv } from "coppice/csv";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { dataBytes, dataTest } from "../support/data.js";
import { seeded, times } from "../support/random.js";

const raw = new LogisticRegression({ standardize: true, missing: "impute" });

function heldOut(model, X, y) {
  const scores = crossValScore(model, X, y, { cv: 3, scoring: "roc_auc" });
  return scores.reduce((total, score) => total + score) / scores.length;
}

/** `lead` is the least by which the scorecard's AUC must exceed that of a logistic model on the raw columns. */
function expectLead(X, y, lead) {
  expect(heldOut(new Scorecard(), X, y) - heldOut(raw, X, y)).toBeGreaterThan(lead);
}

test("it is within 0.01 of a logistic model on the bundled tables", () => {
  for (const { X, y } of [loadTitanic(), loadBreastCancer()]) expectLead(X, y, -0.01);
});

for (const [file, lead] of [
  ["suite/credit.csv", -0.005],
  ["suite/churn.csv", 0.04],
  ["suite/mortgages.csv", -0.02],
  ["mammography.csv", 0],
]) {
  dataTest(`on ${file} its AUC is at least that of a logistic model plus ${lead}`, () => {
    const table = readCsv(dataBytes(file));
    const target = table.names.at(-1);
    expectLead(table.drop(target), table.column(target), lead);
  });
}

test("it finds a valley and a special value that a logistic model misses", () => {
  const random = seeded(1);
  const X = times(1500, () => ({
    age: random.normal(),
    months: random.next() < 0.1 ? -9 : random.below(50),
  }));
  const y = X.map(({ age, months }) => age * age + (months < 0 ? 2.5 : months / 20) + random.normal() > 2.5);
  expect(heldOut(new Scorecard({ specialValues: [-9] }), X, y)).toBeGreaterThan(heldOut(raw, X, y) + 0.2);
});

test("its folds keep columns of noise from spoiling it", () => {
  const random = seeded(2);
  const signal = times(1500, random.normal);
  const y = signal.map((value) => value + random.normal() > 0);
  const noise = times(8, (j) => [
    `noise ${j}`,
    signal.map(() => (j % 2 ? random.next() : `area ${random.below(60)}`)),
  ]);
  const X = { signal, ...Object.fromEntries(noise) };
  const [alone, folded, unfolded] = [
    [{}, { signal }],
    [{}, X],
    [{ cv: null }, X],
  ].map(([options, columns]) => heldOut(new Scorecard(options), columns, y));
  expect(folded).toBeGreaterThan(alone - 0.01);
  expect(unfolded).toBeLessThan(alone - 0.02);
});
