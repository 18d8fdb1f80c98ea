// What the default selector keeps of real tables, what that costs in score, and how long its forward search takes.

import {
  FeatureSelector,
  LinearRegression,
  LogisticRegression,
  r2Score,
  rocAucScore,
  type Task,
} from "coppice";
import { figure, gate, progress, publish, ratio } from "../report.js";
import { shuffled } from "./problems.js";

const MOST_LOSS = 0.015;
const MOST_SLOWDOWN = 2;

const SETS: readonly { name: string; file: string; task: Task; most?: number; rounds?: number }[] = [
  { name: "breast cancer", file: "breast_cancer.csv", task: "classification", rounds: 10 },
  { name: "Adult", file: "adult.csv.gz", task: "classification", most: 8 },
  { name: "diamonds", file: "diamonds.csv.gz", task: "regression", most: 5 },
  { name: "MNIST", file: "mnist_10k.csv.gz", task: "classification" },
];

function secondsOf(call: () => unknown): number {
  const start = performance.now();
  call();
  return (performance.now() - start) / 1000;
}

export async function selection(): Promise<void> {
  const rows = SETS.map(({ name, file, task, most, rounds = 1 }) => {
    progress(`FeatureSelector, ${name}`);
    const { X, y, folds } = shuffled(file);
    const [train, test] = [folds[0].train, folds[0].test].map((part) => ({
      X: X.take(part),
      y: part.map((row) => y[row]),
    }));
    const [forward, ranking] = (["forward", "ranking"] as const).map(
      (search) => new FeatureSelector({ task, search }),
    );
    const runs = Array.from({ length: rounds }, () =>
      [forward, ranking].map((selector) => secondsOf(() => selector.fit(train.X, train.y))),
    );
    const [own, plain] = [0, 1].map((side) => Math.min(...runs.map((run) => run[side])));
    const [few, all] =
      task === "regression"
        ? [forward, new LinearRegression({ missing: "impute" }).fit(train.X, train.y)].map((model) =>
            r2Score(test.y, model.predict(test.X)),
          )
        : [
            forward,
            new LogisticRegression({ standardize: true, missing: "impute" }).fit(train.X, train.y),
          ].map((model) => rocAucScore(test.y, model.predictProba(test.X)));
    const count = forward.selected.length;
    gate(
      most === undefined || (count <= most && few >= (1 - MOST_LOSS) * all),
      `the selector keeps too many columns of ${name}, or loses too much.`,
    );
    gate(own <= MOST_SLOWDOWN * plain, `the forward search is too slow on ${name}.`);
    return [
      name,
      `${count} of ${X.names.length}`,
      few.toFixed(4),
      all.toFixed(4),
      figure(own),
      `${figure(plain)} (${ratio(plain / own)})`,
    ];
  });
  publish("Feature selection", ["", "Kept", "Their score", "All columns", "Forward, s", "Ranking, s"], rows);
}
