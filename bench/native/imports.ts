// Models that LightGBM and XGBoost trained, predicting in Coppice and in their own library.

import { figure, geometricMean, publish, ratio } from "../report.js";
import { fromFile, sixSets } from "../sets.js";
import { closeAll, publishVersions, race, startAll, turnsOf } from "./contender.js";
import { atLeast } from "./scorecard.js";

/** In the order of own.ts's `IMPORTS`. */
const PEERS = [
  ["lightgbm", "LightGBM"],
  ["xgboost", "XGBoost"],
] as const;
const TARGET = 3;

export async function imports(): Promise<void> {
  const sets = [...sixSets(), ...fromFile("adult", { keepText: true })];
  for (const [index, [library, name]] of PEERS.entries()) {
    const rows: string[][] = [];
    const ratios: number[] = [];
    for (const set of sets) {
      const pair = await startAll(["coppice", library], "boosting", set);
      const [own, peer] = pair;
      await peer.ask("fit");
      await peer.ask("saveForImport");
      const opening = await own.ask("import", index);
      const [ours, theirs] = await race(turnsOf("predict", pair), 1, 3);
      const error = await own.ask("importError");
      closeAll(pair);
      ratios.push(theirs / ours);
      rows.push([
        set.name,
        figure(ours),
        `${figure(theirs)} (${ratio(theirs / ours)})`,
        figure(opening),
        error.toExponential(0),
      ]);
    }
    const [mean, least] = [geometricMean(ratios), Math.min(...ratios)];
    publish(
      `Imported from ${name}`,
      ["", "Coppice", name, "Opening the file", "Largest difference"],
      [
        ...rows,
        ["**Geometric mean**", "", `**${ratio(mean)}**`, "", ""],
        ["Target", "", `${atLeast(TARGET, mean)}; every set ${atLeast(TARGET, least)}`, "", ""],
      ],
    );
  }
  publishVersions("Imported versions", ["lightgbm", "xgboost"]);
}
