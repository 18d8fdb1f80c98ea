import { DecisionTreeRegressor, KFold, LogisticRegression, SMOTE, StandardScaler } from "coppice";
import fc from "fast-check";
import { SUBJECTS, subject } from "../contract/subjects";
import { seeded, times } from "../support/random";
import { attempt, fuzz, index, pick, REFUSED } from "./support";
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

fuzz(
  "any options on any awkward table give a working model or a CoppiceError",
  500,
  trial,
  ({ title, changes, seed, rowCount, columns, weights, target }) => {
    const { make, data, train, apply } = subject(title);
    const random = seeded(seed);
    const given = data({ seed, rowCount });
    const X = given.X.map((row) =>
      Object.fromEntries(
        Object.entries(row).map(([name, cell], j) => [name, COLUMNS[columns[j]](random, cell)]),
      ),
    );
    const y = TARGETS[target](given.y);
    const sampleWeight = WEIGHTS[weights] && times(rowCount, () => WEIGHTS[weights](random));
    const model = attempt(() => train(configure(make(), changes), X, y, { sampleWeight }));
    if (model === REFUSED || attempt(() => apply(model, X, y)) === REFUSED) return false;
    use(model, X.slice(0, 12), y.slice(0, 12));
    return true;
  },
);
