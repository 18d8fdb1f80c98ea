import {
  CoppiceError,
  loadModel,
  Scorecard,
  SegmentedClassifier,
  saveModel,
  TreeBinner,
  TreeDiscretizer,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { isPlainObject } from "../../bindings/base/rules.js";
import { SNAPSHOT } from "../../bindings/persistence/snapshot.js";

const titanic = loadTitanic();
const rows = Array.from({ length: 80 }, (_, row) => row);
const [X, y] = [titanic.X.select("Age", "Embarked").take(rows), titanic.y.slice(0, 80)];

/** Copies of `value`, each with one part spoilt. */
function spoilt(value) {
  const others = [null, -1, 2, 1e9, "pooled", "constant"];
  if (ArrayBuffer.isView(value)) {
    const edits = value.length === 0 ? [] : [-1, 0, 1e9, Number.NaN].map((item) => value.with(0, item));
    return [null, value.slice(1), value.toReversed(), value.constructor.of(...value, 1), ...edits];
  }
  if (Array.isArray(value)) {
    return [
      null,
      value.slice(1),
      ...value.flatMap((item, i) => spoilt(item).map((bad) => value.with(i, bad))),
    ];
  }
  if (!isPlainObject(value)) return others;
  const fields = Object.entries(value).filter(([key]) => key !== "schema");
  return [null, ...fields.flatMap(([key, item]) => spoilt(item).map((bad) => ({ ...value, [key]: bad })))];
}

const useBinner = (binner) => [
  binner.transform(X, { output: "label" }).map((label) => label.length),
  binner.bins.flatMap(({ mean, meanLower, woe, shares }) => [mean, meanLower ?? 0, woe ?? 0, ...shares]),
  binner.profile.map(({ bin }) => binner.bins[bin].count),
];

test.each([
  ["a binner of numbers", () => new TreeBinner({ nBins: 3 }).fit(X.select("Age"), y), useBinner],
  ["a binner of text", () => new TreeBinner().fit(X.select("Embarked"), y), useBinner],
  [
    "a binner of amounts with special values",
    () =>
      new TreeBinner({ specialValues: ["Q"] }).fit(
        X.select("Embarked"),
        titanic.X.numbers("Fare").slice(0, 80),
      ),
    useBinner,
  ],
  [
    "a scorecard",
    () => new Scorecard({ nBins: 2, specialValues: [22] }).fit(X, y),
    (model) => [
      model.predictProba(X).data,
      model.points.map(({ points }) => points),
      model
        .reasons(X)
        .flat()
        .map(({ shortfall }) => shortfall),
    ],
  ],
  [
    "a discretizer",
    () => new TreeDiscretizer({ output: "woe" }).fit(X, y),
    (model) => Object.keys(model.binners).map((name) => model.transform(X).numbers(name)),
  ],
  [
    "a segmented model",
    () => new SegmentedClassifier({ by: "Age", nBins: 2, cv: 2 }).fit(X, y),
    (model) => [model.predictProba(X).data, model.segments.map(({ score }) => score ?? 0)],
  ],
])("%s with a spoilt field is refused, or else still gives numbers", (_, make, use) => {
  const snapshot = make()[SNAPSHOT]();
  let refused = 0;
  for (const state of spoilt(snapshot.state).slice(1)) {
    const bytes = saveModel({ [SNAPSHOT]: () => ({ ...snapshot, state }) });
    let model: unknown;
    try {
      model = loadModel(bytes);
    } catch (error) {
      expect(error instanceof CoppiceError && error.code).toBe("INVALID_MODEL");
      refused++;
      continue;
    }
    expect(use(model).every((numbers) => numbers.every(Number.isFinite))).toBe(true);
  }
  expect(refused).toBeGreaterThan(50);
});
