import { plotBins } from "../../../addons/plot/index.js";
import { TreeBinner } from "../../../bindings/index.js";
import type { FitRequest, ShowRequest } from "../../shared/requests.js";
import { prepare } from "../data/study.js";
import { measureName } from "../data/target.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { type Outcome, whole } from "./outcome.js";

const latest = new Latest<TreeBinner>();

export async function fitSegment({ problem, settings }: FitRequest<"segment">, run: Run) {
  const study = await prepare(problem, run);
  const model = await latest.get([problem, settings], () => {
    run.step("Finding the bins");
    const { column, label, bins, leastPercent } = settings;
    const options = { task: problem.task, posLabel: label, nBins: bins, minBinShare: leastPercent / 100 };
    return new TreeBinner(options).fit(study.train.X.select(column ?? 0), study.train.y);
  });
  return { model, study };
}

export async function showSegment(request: ShowRequest<"segment">, run: Run): Promise<Outcome> {
  const { model, study } = await fitSegment(request, run);
  const { target, task } = request.problem;
  const yLabel =
    task === "regression" ? `Mean ${measureName(study.target)}` : `Share with ${target} “${model.posLabel}”`;
  return { tiles: [], figures: [plotBins(model, { ...whole(request.frame), yLabel })] };
}
