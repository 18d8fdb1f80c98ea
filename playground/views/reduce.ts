import { FeatureSelector, SMOTE } from "coppice";
import { plotCoefficients, plotImportances, plotSelectionCurve } from "coppice/plot";
import { type Problem, scoring } from "../data/problem.js";
import { find } from "../ui/dom.js";
import { figures } from "../ui/figure.js";
import type { Panel } from "../ui/panel.js";
import { buttons, saving, tiles } from "../ui/results.js";

export function reduceView(
  panel: Panel,
  { task, XTrain, yTrain, XTest, yTest }: Problem,
  keepColumns: (names: readonly string[]) => void,
): void {
  const smote = find(HTMLInputElement, "#smote");
  smote.disabled = task === "regression";
  if (smote.disabled) smote.checked = false;
  const { name, format } = scoring(task);

  panel.runOnSubmit("fits", async (run) => {
    const selector = await new FeatureSelector({
      task,
      importance: find(HTMLSelectElement, "#importance").value === "impurity" ? "impurity" : "permutation",
      sampler: smote.checked ? new SMOTE() : null,
    }).fitAsync(XTrain, yTrain, run);
    return [
      tiles({
        "Columns kept": `${selector.selected.length} of ${XTrain.names.length}`,
        [`Held-out ${name}`]: format(selector.score(XTest, yTest)),
      }),
      figures((options) => plotSelectionCurve(selector, options)),
      figures(
        (options) => plotImportances(selector, options),
        (options) => plotCoefficients(selector, options),
      ),
      buttons({
        ...saving("selector", selector),
        "Grow a tree on these columns": () => keepColumns(selector.selected),
      }),
    ];
  });
}
