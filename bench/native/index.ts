// Coppice beside the native libraries. `npm run bench:native -- [section…] [--write]`

import { Comparison, runSections } from "../report.js";
import { type BenchSet, fromFile, sixSets, sparse, tall, wide } from "../sets.js";
import { askAll, closeAll, publishVersions, race, startAll, turnsOf } from "./contender.js";
import { forests, oneRow } from "./forests.js";
import { imports } from "./imports.js";
import { Scorecard } from "./scorecard.js";
import { searches } from "./searches.js";
import { firstFits, scaling, threads } from "./threads.js";
import { dependence, workflows } from "./workflows.js";

async function trees(): Promise<void> {
  const fit = new Comparison("Tree fit", ["scikit-learn"]);
  for (const set of sixSets()) {
    const fitters = await startAll(["coppice", "sklearn"], "tree", set);
    fit.add(set.name, await race(turnsOf("fit", fitters), 2, 2), await askAll("score", fitters));
    closeAll(fitters);
  }
  fit.publish();
}

async function boosting(): Promise<void> {
  const peers = ["LightGBM", "XGBoost"];
  const fit = new Scorecard("Boosting fit", peers, { LightGBM: { mean: 1.9, leastOfAll: 1.1 } });
  const predict = new Scorecard("Boosting prediction", peers, { XGBoost: { mean: 5 } });
  async function measure(list: "rows" | "furtherRows", set: BenchSet, rounds = 100): Promise<void> {
    const fitters = await startAll(["coppice", "lightgbm", "xgboost"], "boosting", set, rounds);
    const name = list === "rows" ? set.name : `${set.name}, ${rounds} rounds`;
    const costs = await race(turnsOf("fit", fitters), 5);
    fit[list].push({ name, costs, scores: await askAll("score", fitters) });
    predict[list].push({ name, costs: await race(turnsOf("predict", fitters), 1, 2) });
    closeAll(fitters);
  }
  for (const set of sixSets()) await measure("rows", set);
  for (const set of [...fromFile("adult", { keepText: true }), tall(), sparse()])
    await measure("furtherRows", set);
  await measure("furtherRows", wide(), 20);
  fit.publish();
  predict.publish(peers);
  publishVersions("Boosting versions", ["lightgbm", "xgboost"]);
}

await runSections({
  forests,
  oneRow,
  trees,
  boosting,
  imports,
  threads,
  firstFits,
  scaling,
  workflows,
  dependence,
  searches,
});
