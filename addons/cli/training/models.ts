// The models that `--model` names, and how the command fits any model.

import type { AsyncOptions } from "../../../bindings/base/progress.js";
import * as coppice from "../../../bindings/index.js";
import { type Learner, OWN_FIT_RULES } from "../../../bindings/models/base/learner.js";
import { queueExecutor } from "../../queue/executor.js";
import type { ModelName, Settings, TrainingFlags } from "../flags.js";
import { withProgress } from "../output/progress.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import type { Rows } from "./study.js";

type ModelClass = new (options: Settings) => coppice.Estimator;

const CLASSES: Readonly<Record<ModelName, readonly [classifier: ModelClass, regressor?: ModelClass]>> = {
  auto: [coppice.AutoBoostClassifier, coppice.AutoBoostRegressor],
  boosting: [coppice.HistGradientBoostingClassifier, coppice.HistGradientBoostingRegressor],
  forest: [coppice.RandomForestClassifier, coppice.RandomForestRegressor],
  tree: [coppice.DecisionTreeClassifier, coppice.DecisionTreeRegressor],
  linear: [coppice.LogisticRegression, coppice.LinearRegression],
  adaboost: [coppice.AdaBoostClassifier],
  scorecard: [coppice.Scorecard],
};

/** What a model needs in order to take a file as it comes, where it has these options. */
const FOR_RAW_DATA: Settings = { missing: "impute", standardize: true };

export function makeModel(
  name: ModelName,
  task: coppice.Task,
  seed?: number,
  set?: Settings,
): coppice.Estimator {
  const Model = CLASSES[name][task === "classification" ? 0 : 1];
  if (!Model) throw misuse(`--model ${name} predicts classes, but the target holds amounts.`);
  const { options } = new Model({});
  const own = Object.entries({ ...FOR_RAW_DATA, randomState: seed }).filter(([option]) => option in options);
  return new Model({ ...Object.fromEntries(own), ...set });
}

/** Fits a copy of `model` under a progress bar. A model that makes no splits of its own has no use for groups and time. */
export function fitCopy<M extends Learner<object, unknown, coppice.FitOptions, never> | coppice.Estimator>(
  model: M,
  { X, y, groups, time }: Rows,
  label: string,
  { threads, redis }: Pick<TrainingFlags, "threads" | "redis">,
  terminal: Terminal,
): Promise<M> {
  const copy = model.clone() as Learner;
  const relations = "groups" in copy[OWN_FIT_RULES] ? { groups, time } : {};
  const executor = redis === undefined ? null : queueExecutor({ url: redis });
  return withProgress(terminal, label, async (onProgress) => {
    await copy.fitAsync(X, y, { ...relations, threads, executor, onProgress } as AsyncOptions);
    return copy as M;
  });
}
