import { grouped } from "../../../bindings/base/text.js";
import { DecisionTreeClassifier, DecisionTreeRegressor } from "../../../bindings/index.js";
import type { FitRequest, ShowRequest } from "../../shared/requests.js";
import { prepare, type Study } from "../data/study.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { type FollowedRow, followRow } from "./followed-row.js";
import { type Evaluation, evaluate, formatScore, type Outcome } from "./outcome.js";
import { drawTree, type Tree, type TreePicture } from "./tree-picture.js";

export interface TreeOutcome extends Outcome, TreePicture {
  readonly followed: FollowedRow | null;
}

const latest = new Latest<{ model: Tree; study: Study; evaluation: Evaluation }>();

export function fitTree({ problem, settings: { depth, only } }: FitRequest<"tree">, run: Run) {
  return latest.get([problem, depth, only], async () => {
    const study = await prepare({ ...problem, columns: only ?? problem.columns }, run);
    const { X, y } = study.train;
    const isRegression = problem.task === "regression";
    const model = new (isRegression ? DecisionTreeRegressor : DecisionTreeClassifier)({ maxDepth: depth });
    await model.fitAsync(X, y, { signal: run.step("Growing the tree").signal });
    const { tiles, warning } = evaluate(model, study);
    const own = [
      {
        name: isRegression ? "Training R²" : "Training accuracy",
        value: formatScore(isRegression ? "r2" : "accuracy", model.score(X, y)),
        detail: "On rows it has seen",
      },
      { name: "Leaves", value: grouped(model.getNLeaves()) },
    ];
    return { model, study, evaluation: { tiles: [...tiles, ...own], warning } };
  });
}

export async function showTree(request: ShowRequest<"tree">, run: Run): Promise<TreeOutcome> {
  const { model, study, evaluation } = await fitTree(request, run);
  const { row, branch } = request.settings;
  const followed = row === null ? null : followRow(model, study, row);
  const highlight = row === null ? null : study.table.take([row - 1]);
  return { ...evaluation, ...drawTree(model, study.target, { branch, highlight }, request.frame), followed };
}
