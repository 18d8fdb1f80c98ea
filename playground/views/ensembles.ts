// The views of the forest and of AutoBoost.

import type { Page } from "../page.js";
import { numberField } from "../ui/fields.js";
import { figures, scoreTiles } from "../ui/results.js";
import { downloads } from "./downloads.js";
import { predictions } from "./predictions.js";
import { resultView, type View } from "./result-view.js";

/** By default, leaves are large enough that a tree has no more than this. Full trees on a million rows take gigabytes. */
const MOST_LEAVES = 50_000;

export function forestView(page: Page): View {
  const trees = numberField("Trees", (count) => page.set("forest", { trees: count ?? Number.NaN }));
  const leafRows = numberField("Smallest leaf", (leafRows) => page.set("forest", { leafRows }));
  return resultView(page, {
    name: "forest",
    heading: "Fit a forest",
    about: "Many trees, each grown on its own draw of the rows, vote together.",
    worker: page.fittingWorker,
    action: "Fit the forest",
    fields: [trees, leafRows],
    settle(given, { facts }) {
      const settings = { ...given, leafRows: given.leafRows ?? Math.ceil(facts.trainCount / MOST_LEAVES) };
      trees.show(settings.trees, { min: 1, max: 20_000 });
      leafRows.show(settings.leafRows, { min: 1, max: 1_000_000 });
      return settings;
    },
    present: (answer) => [...scoreTiles(answer), figures("forest", answer.figures)],
    extras: extras(page),
  });
}

export function boostView(page: Page): View {
  return resultView(page, {
    name: "boost",
    heading: "Let AutoBoost tune itself",
    about:
      "Small trees are added in turn, each to mend the mistakes so far. It needs no settings, and is usually the most accurate model here.",
    worker: page.fittingWorker,
    action: "Fit AutoBoost",
    fields: [],
    settle: (settings) => settings,
    present: (answer) => [...scoreTiles(answer), figures("boost", answer.figures)],
    extras: extras(page),
  });
}

function extras(page: Page) {
  const worker = page.fittingWorker;
  return [downloads(page, worker, ["report", "model", "compact", "onnx"]), predictions(page, worker)];
}
