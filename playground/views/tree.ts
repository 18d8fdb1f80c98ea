import { DecisionTreeClassifier, DecisionTreeRegressor } from "coppice";
import { toOnnx } from "coppice/onnx";
import { plotTree } from "coppice/plot";
import { type Problem, scoring } from "../data/problem.js";
import { find } from "../ui/dom.js";
import { figures } from "../ui/figure.js";
import type { Panel } from "../ui/panel.js";
import { buttons, download, hint, saving, tiles } from "../ui/results.js";

export function treeView(panel: Panel, { task, target, XTrain, yTrain, XTest, yTest }: Problem): void {
  const depth = find(HTMLInputElement, "#depth");
  const followed = find(HTMLInputElement, "#followed");
  followed.max = String(XTest.rowCount);
  if (!followed.validity.valid) followed.value = "";
  const Tree = task === "classification" ? DecisionTreeClassifier : DecisionTreeRegressor;
  const { name, format } = scoring(task);

  panel.runLive(async ({ signal }) => {
    const row = followed.value === "" ? null : followed.valueAsNumber - 1;
    const highlight = row === null ? null : XTest.take([row]);
    const tree = await new Tree({ maxDepth: depth.valueAsNumber }).fitAsync(XTrain, yTrain, { signal });
    return [
      tiles({
        [`Held-out ${name}`]: format(tree.score(XTest, yTest)),
        [`Training ${name}`]: format(tree.score(XTrain, yTrain)),
        Leaves: tree.getNLeaves().toLocaleString("en"),
      }),
      figures(({ width, theme }) => {
        // Beside a long path, more of the tree is folded, so that the path stays in sight.
        const maxDepth = highlight && tree.getDepth() > 3 ? 1 : "auto";
        const options = { title: `A tree for ${target}`, theme, highlight, maxDepth } as const;
        const downward = plotTree(tree, options);
        const sideways = plotTree(tree, { ...options, direction: "right" });
        return widthOf(downward) <= Math.max(width, widthOf(sideways)) ? downward : sideways;
      }),
      ...(row === null ? [] : [hint(`The actual ${target} of held-out row ${row + 1} is ${yTest[row]}.`)]),
      buttons({ ...saving("tree", tree), "Download as ONNX": () => download("tree.onnx", toOnnx(tree)) }),
    ];
  });
}

function widthOf(svg: string): number {
  return Number(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.getAttribute("width"));
}
