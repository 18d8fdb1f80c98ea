// The tabs and their views.

import type { Page, Part } from "../page.js";
import type { ViewName } from "../state.js";
import { element, hint } from "../ui/dom.js";
import { tabs } from "../ui/tabs.js";
import { benchmarkView } from "./benchmark.js";
import { boostView, forestView } from "./ensembles.js";
import { noticePart } from "./notice.js";
import { reduceView } from "./reduce.js";
import type { View } from "./result-view.js";
import { segmentView } from "./segment.js";
import { tableView } from "./table.js";
import { treeView } from "./tree.js";

const DARKNESS = matchMedia("(prefers-color-scheme: dark)");
/** The two borders of a plot's sheet, and a pixel for a width that was rounded up. */
const SHEET_EDGES = 3;

export function viewsPart(page: Page): Part {
  const views: readonly (readonly [ViewName, string, View])[] = [
    ["table", "Table", tableView(page)],
    ["tree", "Tree", treeView(page)],
    ["forest", "Forest", forestView(page)],
    ["boost", "AutoBoost", boostView(page)],
    ["reduce", "Reduce", reduceView(page)],
    ["segment", "Segment", segmentView(page)],
    ["benchmark", "Benchmark", benchmarkView(page)],
  ];
  const list = tabs(
    views.map(([key, name]) => [key, name]),
    (view) => page.change({ view }),
  );
  const notice = noticePart(page);
  const panels = views.map(([id, , { heading, about, node }]) => {
    const panel = element("section", { id, role: "tabpanel" }, element("h2", {}, heading), hint(about), node);
    panel.setAttribute("aria-labelledby", `${id}-tab`);
    return panel;
  });
  const node = element("div", {}, list.node, notice.node, ...panels);

  let width = 0;
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (width === node.clientWidth) return;
      width = node.clientWidth;
      page.refresh();
    }),
  ).observe(node);
  DARKNESS.addEventListener("change", () => page.refresh());

  return {
    node,
    show() {
      const { view: shown } = page.state;
      width ||= node.clientWidth;
      const frame = { width: width - SHEET_EDGES, theme: DARKNESS.matches ? "dark" : "light" } as const;
      list.show(shown);
      notice.show();
      views.forEach(([name, , view], i) => {
        panels[i].hidden = name !== shown;
        view.show(name === shown, frame);
      });
    },
  };
}
