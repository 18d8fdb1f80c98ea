import { DecisionTreeRegressor, KFold, LogisticRegression, SMOTE, StandardScaler } from "coppice";
import fc from "fast-check";
import { expect } from "vitest";
import { exemption } from "../contract/exemptions";
import { EXPORTS } from "../contract/exports";
import { plain } from "../contract/observe";
import { SUBJECTS, subject } from "../contract/subjects";
import { answersOf, isServed } from "../predictor/answers";
import { seeded, times } from "../support/random";
import { attempt, attemptAsync, fuzz, index, pick, REFUSED } from "./support";
import { use } from "./uses";
import { VALUES } from "./values";

const OFFERED = [
  ...VALUES,
  new DecisionTreeRegressor({ maxDepth: 2 }),
  new LogisticRegression({ missing: "impute" }),
  new KFold({ nSplits: 3, shuffle: false }),
  new SMOTE({ kNeighbors: 1 }),
  new StandardScaler(),
  ...["peak", "valley", [-9, 3, "Oslo"], [["Oslo"], ["Lima"]], { odd: [1, 3] }, { size: { cuts: [20, 50] } }],
];

/** Ways to make a column hard: each gives the cell from a random stream and the cell that was there. */
const COLUMNS = {
  plain: (_, cell) => cell,
  constant: () => 3,
  empty: () => null,
  sparse: (random, cell) => (random.next() < 0.8 ? null : cell),
  huge: (random) => random.pick([-1.7e308, 1.7e308, 1e300, 0]),
  tiny: (random) => 5e-324 * random.below(4),
  adjacent: (random) => 1 + Number.EPSILON * random.below(3),
  unique: (random) => `id ${random.below(1e9)}`,
};

const WEIGHTS = {
  none: null,
  zeros: (random) => random.below(3),
  extreme: (random) => random.pick([0, 1e-300, 1e-20, 1, 1e50]),
  tiny: (random) => 5e-324 * random.below(3),
};

const TARGETS = {
  plain: (y) => y,
  constant: (y) => y.map(() => y[0]),
  lone: (y) => y.map((_, row) => (row === 0 ? y.find((other) => other !== y[0]) : undefined) ?? y[0]),
  huge: (y) => y.map((value, row) => (typeof value === "number" ? (-1) ** row * 1e100 : value)),
  tiny: (y) => y.map((value) => (typeof value === "number" ? value * 1e-310 : value)),
};

const mostly = (usual, others) => fc.noBias(fc.oneof(fc.constant(usual), fc.constantFrom(...others)));

const trial = fc.record({
  title: fc.noBias(fc.constantFrom(...SUBJECTS.map(({ title }) => title))),
  changes: fc.array(fc.tuple(index, index), { maxLength: 4 }),
  seed: fc.nat(1000),
  rowCount: mostly(40, [1, 2, 3, 5, 17, 130]),
  columns: fc.array(mostly("plain", Object.keys(COLUMNS)), { minLength: 5, maxLength: 5 }),
  weights: mostly("none", Object.keys(WEIGHTS)),
  target: mostly("plain", Object.keys(TARGETS)),
});

/** Each change is the first value, from a random one on, that the model takes together with those before it. */
function configure(model, changes) {
  const names = Object.keys(model.options);
  return changes.slice(0, names.length).reduce((current, [name, start]) => {
    const stride = 1 + (start % 97);
    for (let i = 0; i < OFFERED.length; i++) {
      const changed = attempt(() =>
        current.clone({ [pick(names, name)]: pick(OFFERED, start + i * stride) }),
      );
      if (changed !== REFUSED) return changed;
    }
    return current;
  }, model);
}

function setUp({ title, changes, seed, rowCount, columns, weights, target }) {
  const { make, data } = subject(title);
  const random = seeded(seed);
  const given = data({ seed, rowCount });
  const X = given.X.map((row) =>
    Object.fromEntries(
      Object.entries(row).map(([name, cell], j) => [name, COLUMNS[columns[j]](random, cell)]),
    ),
  );
  const sampleWeight = WEIGHTS[weights] && times(rowCount, () => WEIGHTS[weights](random));
  return { unfitted: configure(make(), changes), X, y: TARGETS[target](given.y), sampleWeight };
}

fuzz("any options on any awkward table give a working model or a CoppiceError", 500, trial, (input) => {
  const { train, apply } = subject(input.title);
  const { unfitted, X, y, sampleWeight } = setUp(input);
  const model = attempt(() => train(unfitted, X, y, { sampleWeight }));
  if (model === REFUSED || attempt(() => apply(model, X, y)) === REFUSED) return false;
  use(model, X.slice(0, 12), y.slice(0, 12));
  return true;
});

fuzz(
  "workers and a predictor give what this thread gives, or refuse too, and the report is sound",
  12,
  trial.filter(({ title }) => !exemption({ title }, "workers")),
  async (input) => {
    const { unfitted, X, y, sampleWeight } = setUp(input);
    const both = async (sync, async) => {
      const result = attempt(sync);
      expect(plain(await attemptAsync(async))).toEqual(plain(result));
      return result;
    };
    const model = await both(
      () => unfitted.clone().fit(X, y, { sampleWeight }),
      () => unfitted.clone().fitAsync(X, y, { sampleWeight }),
    );
    if (model === REFUSED) return false;
    if (!model.predict) return true;
    const [rows, truth] = [X.slice(0, 12), y.slice(0, 12)];
    const chosen = { class: model.task === "classification" ? model.classes[0] : null };
    await both(
      () => model.predict(rows),
      () => model.predictAsync(rows),
    );
    for (const [name, ...given] of [
      ["shapValues", model, rows, chosen],
      ["permutationImportance", model, rows, truth, { nRepeats: 1 }],
      ["crossValPredict", unfitted, X, y, { cv: 2, sampleWeight }],
    ]) {
      await both(
        () => EXPORTS[name](...given),
        () => EXPORTS[`${name}Async`](...given),
      );
    }
    const saved = attempt(() => EXPORTS.saveModel(model, { compact: true }));
    if (saved !== REFUSED && isServed(model))
      expect(answersOf(EXPORTS.loadPredictor(saved), rows)).toEqual(answersOf(model, rows));
    expect(String(attempt(() => EXPORTS.modelReport(model, X, y)))).not.toMatch(/\b(NaN|undefined)\b/);
    return true;
  },
);
