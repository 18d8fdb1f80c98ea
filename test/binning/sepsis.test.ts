import { TreeBinner } from "coppice";
import { readCsv } from "coppice/csv";
import { expect } from "vitest";
import { dataBytes, dataTest } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { times } from "../support/random.js";
import { AS_A_TREE } from "./support.js";

// From scikit-learn 1.8's DecisionTreeRegressor with max_leaf_nodes: [bins, cuts by age, cuts on raw rows].
const CUTS = [
  [2, [70.5], [70.5]],
  [3, [70.5, 86.5], [56.5, 70.5]],
  [4, [52.5, 70.5, 86.5], [56.5, 70.5, 84.5]],
  [5, [52.5, 70.5, 78.5, 86.5], [56.5, 70.5, 78.5, 84.5]],
  [6, [52.5, 70.5, 78.5, 86.5, 90.5], [56.5, 70.5, 78.5, 84.5, 90.5]],
  [8, [43.5, 52.5, 60.5, 70.5, 78.5, 86.5, 90.5], [44.5, 56.5, 64.5, 70.5, 78.5, 84.5, 90.5]],
];

let cached: unknown;

function sepsis() {
  if (cached) return cached;
  const table = readCsv(dataBytes("sepsis.csv"));
  const age = table.numbers("age_years");
  const died = table.numbers("hospital_outcome_1alive_0dead").map((alive) => 1 - alive);
  const { rows, deaths } = countBy(age, died, 101);
  cached = { age, died, byAge: { ages: times(101), rows, rates: deaths.map((count, i) => count / rows[i]) } };
  return cached;
}

function countBy(groups, died, count) {
  const [rows, deaths] = [times(count, () => 0), times(count, () => 0)];
  groups.forEach((group, row) => {
    rows[group]++;
    deaths[group] += died[row];
  });
  return { rows, deaths };
}

dataTest("the sepsis ages are cut as scikit-learn cuts them, at every bin count", () => {
  const { age, died, byAge } = sepsis();
  for (const [nBins, ofTable, ofRows] of CUTS) {
    const cuts = (...data) => Array.from(new TreeBinner({ nBins, ...AS_A_TREE }).fit(...data).cuts);
    expect(cuts(byAge.ages, byAge.rates)).toEqual(ofTable);
    expect(cuts(age, died)).toEqual(ofRows);
    expect(cuts(byAge.ages, byAge.rates, { sampleWeight: byAge.rows })).toEqual(ofRows);
    expect(Array.from(new TreeBinner({ nBins }).fit(age, died).cuts)).toEqual(ofRows);
  }
});

dataTest("four bins of the sepsis rows have the known counts and death rates", () => {
  const { age, died } = sepsis();
  const binner = new TreeBinner({ nBins: 4 }).fit(age, died);
  expect(Array.from(binner.edges)).toEqual([0, 56.5, 70.5, 84.5, 100]);
  expect(binner.bins.map(({ count }) => count)).toEqual([33625, 25445, 32064, 19070]);
  expect(countBy(binner.transform(age), died, 4).deaths).toEqual([533, 1570, 3170, 2832]);
  expectClose(
    binner.bins.map(({ mean }) => mean),
    [0.0158513011152, 0.0617017095697, 0.0988647704591, 0.14850550603],
    1e-11,
  );
  expect(binner.profile.map(({ x }) => x)).toEqual(times(101));
});

dataTest("four bins of the table by age have the known means, and hold the known rows", () => {
  const { age, died, byAge } = sepsis();
  const binner = new TreeBinner({ nBins: 4 }).fit(byAge.ages, byAge.rates);
  expect(Array.from(binner.edges)).toEqual([0, 52.5, 70.5, 86.5, 100]);
  expectClose(
    binner.bins.map(({ mean }) => mean),
    [0.0112867183474, 0.05478802941, 0.101459712228, 0.167338556662],
    1e-11,
  );
  expect(countBy(binner.transform(age), died, 4)).toEqual({
    rows: [29229, 29841, 36953, 14181],
    deaths: [374, 1729, 3807, 2195],
  });
});
