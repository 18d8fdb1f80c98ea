// The forest and AutoBoost, which are scored and drawn alike.

import { SERIES } from "../../../addons/plot/draw/colors.js";
import { type ChartOptions, plotImportances, plotPredictions, plotRoc } from "../../../addons/plot/index.js";
import {
  AutoBoostClassifier,
  AutoBoostRegressor,
  type Classifier,
  type Estimator,
  type Label,
  RandomForestClassifier,
  RandomForestRegressor,
  rocCurve,
} from "../../../bindings/index.js";
import { formatTime } from "../../shared/format.js";
import type { FitRequest, Frame, Problem, ShowRequest } from "../../shared/requests.js";
import { commonestFirst, prepare, type Study } from "../data/study.js";
import { measureName } from "../data/target.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { evaluate, half, type Outcome } from "./outcome.js";

type Ensemble = Estimator & { readonly featureImportances: Float64Array };
type Plot = (options: ChartOptions) => string;

interface Fitted {
  readonly model: Ensemble;
  readonly study: Study;
  show(frame: Frame): Outcome;
}

const latest = { Forest: new Latest<Fitted>(), AutoBoost: new Latest<Fitted>() };

export function fitForest({ problem, settings }: FitRequest<"forest">, run: Run): Promise<Fitted> {
  const Forest = problem.task === "regression" ? RandomForestRegressor : RandomForestClassifier;
  const forest = new Forest({ nEstimators: settings.trees, minSamplesLeaf: settings.leafRows ?? 1 });
  return fitAndEvaluate(forest, "Forest", problem, run);
}

export function fitBoost({ problem }: FitRequest<"boost">, run: Run): Promise<Fitted> {
  const model = problem.task === "regression" ? new AutoBoostRegressor() : new AutoBoostClassifier();
  return fitAndEvaluate(model, "AutoBoost", problem, run);
}

export async function showForest(request: ShowRequest<"forest">, run: Run): Promise<Outcome> {
  return (await fitForest(request, run)).show(request.frame);
}

export async function showBoost(request: ShowRequest<"boost">, run: Run): Promise<Outcome> {
  return (await fitBoost(request, run)).show(request.frame);
}

function fitAndEvaluate(
  model: Ensemble,
  name: keyof typeof latest,
  problem: Problem,
  run: Run,
): Promise<Fitted> {
  return latest[name].get([problem, model.options], async () => {
    const study = await prepare(problem, run);
    const started = performance.now();
    await model.fitAsync(study.train.X, study.train.y, run.step("Fitting"));
    const time = { name: "Time to fit", value: formatTime(performance.now() - started) };
    run.step("Scoring");
    const { tiles, warning } = evaluate(model, study);
    const plots: Plot[] = [...heldOutPlots(model, name, study), (options) => plotImportances(model, options)];
    const show = (frame: Frame): Outcome => ({
      tiles: [...tiles, time],
      warning,
      figures: plots.map((plot) => plot(half(frame))),
    });
    return { model, study, show };
  });
}

function heldOutPlots(model: Estimator, name: string, { target, test }: Study): Plot[] {
  if (target.task === "regression") {
    const predicted = { [name]: model.predict(test.X) as Float64Array };
    const subtitle = `${measureName(target)}, on the held-out rows`;
    return [(options) => plotPredictions(test.y, predicted, { ...options, subtitle })];
  }
  const probabilities = (model as Classifier).predictProba(test.X);
  const present = commonestFirst(test.y as Label[]).filter((label) => probabilities.classes.includes(label));
  if (present.length < 2) return [];
  // Of two classes, the rarer one's curve says it all. Of many, each curve needs a colour.
  const shown = target.classes.length === 2 ? present.slice(1) : present.slice(0, SERIES.length);
  const curves = shown.map((label) => [label, rocCurve(test.y, probabilities.forClass(label))]);
  const subtitle =
    present.length > SERIES.length
      ? `On the held-out rows, for the ${shown.length} commonest of ${target.classes.length} classes`
      : "On the held-out rows";
  return [(options) => plotRoc(Object.fromEntries(curves), { ...options, subtitle })];
}
