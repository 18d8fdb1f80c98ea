// Held-out loss with default options, beside the native libraries'. It needs COPPICE_DATA.
//
//   npm run bench:accuracy -- [suite] [catboost] [large] [flights] [selection] [--write]

import {
  AutoBoostClassifier,
  AutoBoostRegressor,
  type Estimator,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
} from "coppice";
import { figure, gate, geometricMean, progress, publish, ratio, runSections } from "../report.js";
import {
  dataFile,
  heldOutLoss,
  type Problem,
  peerLoss,
  shuffled,
  suiteProblem,
  withCodes,
} from "./problems.js";
import { selection } from "./selection.js";

const FLIGHTS = "flights_1m.csv.gz";

type Create = (problem: Problem) => Estimator;

const MODELS: Record<string, Create> = {
  Boosting: ({ isClassification }) =>
    isClassification ? new HistGradientBoostingClassifier() : new HistGradientBoostingRegressor(),
  Forest: ({ isClassification }) =>
    isClassification ? new RandomForestClassifier() : new RandomForestRegressor(),
};

/** The most loss over CatBoost's that each model may have on the suite. */
const GATES: Record<string, number> = { AutoBoost: 0.99, Boosting: 1.12, Forest: 1.17 };

const autoBoost: Create = ({ isClassification }) =>
  isClassification ? new AutoBoostClassifier() : new AutoBoostRegressor();

function recordedPeers(): Record<string, Record<string, number>> {
  return JSON.parse(dataFile("suite/peers.json").toString());
}

/** Beside the other libraries' recorded losses, which takes no Python. */
async function suite(): Promise<void> {
  const peers = recordedPeers();
  const names = Object.keys(peers);
  const models = { AutoBoost: autoBoost, ...MODELS };
  const ratios = names.map((name) => {
    progress(name);
    const problem = suiteProblem(name);
    const own = Object.values(models).map((create) => heldOutLoss(create(problem), problem).loss);
    return [...own, peers[name].lightgbm, peers[name].xgboost].map((loss) => loss / peers[name].catboost);
  });
  const means = ratios[0].map((_, column) => geometricMean(ratios.map((row) => row[column])));
  publish(
    "Loss over CatBoost's",
    ["", ...Object.keys(models), "LightGBM", "XGBoost"],
    [
      ...names.map((name, row) => [name, ...ratios[row].map((each) => each.toFixed(2))]),
      ["**Geometric mean**", ...means.map((mean) => `**${mean.toFixed(3)}**`)],
    ],
  );
  Object.keys(models).forEach((model, column) => {
    gate(means[column] <= GATES[model], `${model} is above ${GATES[model]} times CatBoost's loss.`);
  });
}

/** AutoBoost and CatBoost in turn, each on one thread. */
async function catboost(): Promise<void> {
  const results = Object.keys(recordedPeers()).map((name) => {
    progress(`${name}: AutoBoost, CatBoost`);
    const problem = suiteProblem(name);
    return { name, own: heldOutLoss(autoBoost(problem), problem), peer: peerLoss("catboost", problem) };
  });
  const ratios = results.map(({ own, peer }) => own.loss / peer.loss);
  const [own, peer] = (["own", "peer"] as const).map((side) =>
    results.reduce((sum, each) => sum + each[side].seconds, 0),
  );
  const times = (ours: number, theirs: number): string[] => [
    figure(ours),
    `${figure(theirs)} (${ratio(theirs / ours)})`,
  ];
  publish(
    "AutoBoost beside CatBoost",
    ["", "Loss over CatBoost's", "AutoBoost, s", "CatBoost, s"],
    [
      ...results.map((each, row) => [
        each.name,
        ratios[row].toFixed(3),
        ...times(each.own.seconds, each.peer.seconds),
      ]),
      ["**All**", `**${geometricMean(ratios).toFixed(3)}**`, ...times(own, peer)],
    ],
  );
  gate(
    geometricMean(ratios) <= GATES.AutoBoost,
    `AutoBoost is above ${GATES.AutoBoost} times CatBoost's loss.`,
  );
  gate(Math.max(...ratios) <= 1.15, "on some table AutoBoost is above 1.15 times CatBoost's loss.");
  gate(6 * own <= peer, "AutoBoost takes over a sixth of CatBoost's time.");
}

async function large(): Promise<void> {
  const files = [
    ["Adult", "adult.csv.gz"],
    ["diamonds", "diamonds.csv.gz"],
    ["letter", "letter.csv"],
    ["250,000 flights", FLIGHTS, 250_000],
  ] as const;
  const rows = files.map(([name, file, trainCount]) => {
    progress(name);
    const problem = shuffled(file, trainCount);
    const [own, peer] = [heldOutLoss(autoBoost(problem), problem), peerLoss("lightgbm", problem)];
    gate(own.loss < peer.loss, `AutoBoost does worse than LightGBM on ${name}.`);
    return [
      name,
      own.loss.toPrecision(4),
      peer.loss.toPrecision(4),
      figure(own.seconds),
      figure(peer.seconds),
    ];
  });
  publish(
    "AutoBoost on large tables",
    ["", "AutoBoost's loss", "LightGBM's", "AutoBoost, s", "LightGBM, s"],
    rows,
  );
}

async function airports(): Promise<void> {
  const rows = [30_000, 250_000].map((rowCount) => {
    progress(`${rowCount} flights`);
    const text = shuffled(FLIGHTS, rowCount);
    const delays = text.folds[0].test.map((row) => text.y[row] as number);
    const mean = delays.reduce((sum, delay) => sum + delay) / delays.length;
    const variance = delays.reduce((sum, delay) => sum + (delay - mean) ** 2, 0) / delays.length;
    const own = Object.values(MODELS).flatMap((create) =>
      [text, withCodes(text)].map((problem) => heldOutLoss(create(problem), problem).loss),
    );
    const [boosted, boostedCodes, forest, forestCodes] = own;
    const lightgbm = peerLoss("lightgbm", text).loss;
    gate(boosted <= boostedCodes && forest <= forestCodes, "airports do worse as text than as codes.");
    gate(boosted <= lightgbm, "boosting does worse than LightGBM on flights.");
    return [
      rowCount.toLocaleString("en"),
      ...[...own, lightgbm].map((rmse) => (1 - rmse ** 2 / variance).toFixed(3)),
    ];
  });
  publish(
    "R² on flights",
    ["Rows", "Boosting, text", "Boosting, codes", "Forest, text", "Forest, codes", "LightGBM, text"],
    rows,
  );
}

if (process.env.COPPICE_DATA) await runSections({ suite, catboost, large, flights: airports, selection });
else console.log("COPPICE_DATA is not set, so the accuracy suite and the flights are left out.");
