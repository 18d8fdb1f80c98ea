// Sets a fifth of the rows aside, fits on the rest and scores the fit.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, show } from "../../../bindings/base/text.js";
import { takeRows } from "../../../bindings/data/list.js";
import { readRelations, Timeline } from "../../../bindings/data/relations.js";
import type { Estimator } from "../../../bindings/index.js";
import { foldsFor } from "../../../bindings/models/folds/cv.js";
import { type Scores, scoreWithBaseline } from "../../study/scores.js";
import type { TargetValues } from "../../study/target.js";
import type { TrainingFlags } from "../flags.js";
import { decimals, figure, table } from "../output/text.js";
import type { Rows, Study } from "./study.js";

const FOLDS = 5;
const LEAST_ROWS = 10;

export interface Trial<M extends Estimator = Estimator> extends Scores {
  /** It has seen none of `test`. */
  readonly model: M;
  readonly test: Rows;
  /** Which rows were held out, in words that follow "scored on". */
  readonly heldOut: string;
}

export async function runTrial<M extends Estimator>(
  study: Study,
  flags: TrainingFlags,
  learn: (rows: Rows, label: string) => Promise<M>,
): Promise<Trial<M>> {
  const { train, test } = holdOut(study, flags.seed ?? 0);
  const model = await learn(train, `Fitting on ${counted(train.X.rowCount, "row")}`);
  const how = [
    flags.time !== undefined && `the latest by ${show(flags.time)}`,
    flags.groups !== undefined && `with no ${show(flags.groups)} in common with the fitted ones`,
  ];
  const heldOut = [counted(test.X.rowCount, "held-out row"), ...how.filter(Boolean)].join(", ");
  return { model, test, heldOut, ...scoreWithBaseline(model, train.y, test, study.classes) };
}

/** The latest rows, or else one of the library's own folds, which keep the class shares and whole groups. */
function holdOut(study: Study, seed: number): { train: Rows; test: Rows } {
  const { X, y, groups, time, task } = study;
  if (X.rowCount < LEAST_ROWS) {
    throw new CoppiceError(
      "TOO_FEW_ROWS",
      `The file has ${counted(X.rowCount, "row")} with a target. It takes ${LEAST_ROWS} to fit a model and score it.`,
    );
  }
  const relations = readRelations({ groups, time }, X.rowCount);
  if (time) {
    const timeline = Timeline.of(X.rowCount, relations);
    const cut = timeline.cutAt(X.rowCount - Math.round(X.rowCount / FOLDS));
    const test = timeline.rows(cut, X.rowCount);
    const train = timeline.rows(0, cut, test);
    if (train.length === 0) throw timeline.emptySide("Holding out the latest fifth", "Drop time.");
    return { train: subset(study, train), test: subset(study, test) };
  }
  const folds = groups ? Math.min(FOLDS, new Set(groups).size) : FOLDS;
  const { train, test } = foldsFor(folds, task, seed, relations).split(X, y, groups)[folds - 1];
  return { train: subset(study, train), test: subset(study, test) };
}

function subset({ X, y, groups, time }: Rows, rows: ArrayLike<number>): Rows {
  return {
    X: X.take(rows as number[]),
    y: takeRows(y, rows) as TargetValues,
    groups: groups && takeRows(groups, rows),
    time: time && takeRows(time, rows),
  };
}

export function formatTrial({ heldOut, model, guess, scores }: Trial): string {
  const rows = scores.map(({ key, name, model, baseline }) => [
    name,
    ...[model, baseline].map(key === "mae" || key === "rmse" ? figure : decimals),
  ]);
  const baseline =
    model.task === "regression"
      ? `the mean, ${figure(guess as number)}`
      : `${show(guess)}, and gives each class its share as its probability`;
  return `Scored on ${heldOut}:\n\n${table(["", "Model", "Baseline"], rows)}\n\nThe baseline always predicts ${baseline}.`;
}

/** The part of a command's JSON that has the scores. */
export function describeTrial({ test, scores }: Trial): object {
  const side = (whose: "model" | "baseline"): object =>
    Object.fromEntries(scores.map((score) => [score.key, score[whose]]));
  return { heldOutRows: test.X.rowCount, scores: side("model"), baseline: side("baseline") };
}
