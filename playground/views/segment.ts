import { LabelEncoder, TreeBinner } from "coppice";
import { plotBins } from "coppice/plot";
import type { Problem } from "../data/problem.js";
import { find, listOptions } from "../ui/dom.js";
import { figures } from "../ui/figure.js";
import type { Panel } from "../ui/panel.js";
import { buttons, saving } from "../ui/results.js";

/** Beyond this many different values, a column of numbers makes a good first example. */
const FEW_VALUES = 12;

export function segmentView(panel: Panel, { task, target, XTrain, yTrain }: Problem): void {
  const variable = find(HTMLSelectElement, "#variable");
  const earlier = XTrain.names.indexOf(variable.selectedOptions[0]?.textContent ?? "");
  const continuous = XTrain.describe().findIndex(
    ({ name, type }) => type === "number" && new Set(XTrain.numbers(name)).size > FEW_VALUES,
  );
  listOptions(variable, XTrain.names, earlier >= 0 ? earlier : Math.max(continuous, 0));

  const shown = find(HTMLSelectElement, "#bin-class");
  const classes = task === "regression" ? [] : new LabelEncoder().fit(yTrain).classes;
  listOptions(shown, classes.map(String), classes.length - 1);
  find(HTMLElement, "#bin-class-field").hidden = classes.length === 0;

  panel.runLive(() => {
    const binner = new TreeBinner({
      task,
      posLabel: classes[shown.selectedIndex] ?? null,
      nBins: find(HTMLInputElement, "#bins").valueAsNumber,
      minBinShare: find(HTMLInputElement, "#bin-share").valueAsNumber / 100,
    }).fit(XTrain.select(variable.selectedIndex), yTrain);
    const yLabel = task === "regression" ? `Mean ${target}` : `Share with ${target} “${binner.posLabel}”`;
    return [figures((options) => plotBins(binner, { ...options, yLabel })), buttons(saving("bins", binner))];
  });
}
