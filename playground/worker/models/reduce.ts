import { plotCoefficients, plotImportances, plotSelectionCurve } from "../../../addons/plot/index.js";
import { counted, show } from "../../../bindings/base/text.js";
import { FeatureSelector, type Label, SMOTE } from "../../../bindings/index.js";
import type { FitRequest, ShowRequest } from "../../shared/requests.js";
import { commonestFirst, prepare, type Study } from "../data/study.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { type Evaluation, evaluate, half, type Outcome, whole } from "./outcome.js";

export interface ReduceOutcome extends Outcome {
  /** Each with the share of the folds that chose it too. */
  readonly kept: readonly { readonly feature: string; readonly share: number }[];
}

/** Two to score in each of the five folds. */
const LEAST_ROWS = 10;
/** Each of the five folds then leaves a row with the five neighbours that SMOTE blends it with. */
const SMOTE_ROWS = 8;

const latestSearch = new Latest<FeatureSelector>();
const latest = new Latest<{ model: FeatureSelector; study: Study; evaluation: Evaluation }>();

export function fitReduce({ problem, settings }: FitRequest<"reduce">, run: Run) {
  return latest.get([problem, settings], async () => {
    const study = await prepare(problem, run);
    const { X, y } = study.train;
    const { importance, smote, count } = settings;
    const search = await latestSearch.get([problem, importance, smote], () => {
      if (y.length < LEAST_ROWS)
        throw new Error(`Reduce needs ${LEAST_ROWS} training rows, and there are ${y.length}.`);
      if (smote) checkRarest(y as Label[]);
      const selector = new FeatureSelector({
        task: problem.task,
        importance,
        sampler: smote ? new SMOTE() : null,
      });
      return selector.fitAsync(X, y, run.step("Trying columns"));
    });
    run.step("Scoring");
    const model = count === null ? search : search.withCount(count, X, y);
    return { model, study, evaluation: evaluate(model, study) };
  });
}

function checkRarest(labels: readonly Label[]): void {
  const rarest = commonestFirst(labels).at(-1);
  const count = labels.filter((label) => label === rarest).length;
  if (count >= SMOTE_ROWS) return;
  throw new Error(
    `Class ${show(rarest)} has ${counted(count, "training row")}, and SMOTE needs ${SMOTE_ROWS}. Untick “Balance the classes with SMOTE”.`,
  );
}

export async function showReduce(request: ShowRequest<"reduce">, run: Run): Promise<ReduceOutcome> {
  const { model, evaluation } = await fitReduce(request, run);
  const { frame } = request;
  return {
    ...evaluation,
    kept: model.stability.slice(0, model.selected.length),
    figures: [
      // The subtitle names the kept columns, which the view lists above the plot.
      plotSelectionCurve(model, { ...whole(frame), subtitle: "" }),
      plotImportances(model, half(frame)),
      plotCoefficients(model, { ...half(frame), standardize: true }),
    ],
  };
}
