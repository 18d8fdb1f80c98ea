// Joins the side panel to the views. A view starts when its tab is first shown, and afresh when the data changes.

import { Chooser } from "./data/chooser.js";
import type { Problem } from "./data/problem.js";
import { find } from "./ui/dom.js";
import { Panel } from "./ui/panel.js";
import { setUpTabs } from "./ui/tabs.js";
import { benchmarkView } from "./views/benchmark.js";
import { forestView } from "./views/forest.js";
import { reduceView } from "./views/reduce.js";
import { segmentView } from "./views/segment.js";
import { tableView } from "./views/table.js";
import { treeView } from "./views/tree.js";

const VIEWS: Readonly<Record<string, (panel: Panel, problem: Problem) => void>> = {
  table: tableView,
  tree: treeView,
  forest: forestView,
  reduce: (panel, problem) => reduceView(panel, problem, keepColumns),
  segment: segmentView,
  benchmark: benchmarkView,
};

const panels = new Map<string, Panel>();
let problem: Problem | null = null;
let shown = "";

function refresh(): void {
  find(HTMLElement, "#not-ready").hidden = problem !== null;
  for (const [id, view] of Object.entries(VIEWS)) {
    const section = find(HTMLElement, `#${id}`);
    section.hidden = id !== shown || problem === null;
    if (id !== shown || problem === null || panels.has(id)) continue;
    const panel = new Panel(section);
    panels.set(id, panel);
    view(panel, problem);
  }
}

/** Goes on to a tree of just these columns. */
function keepColumns(names: readonly string[]): void {
  chooser.keep(names);
  const tab = find(HTMLElement, "#tree-tab");
  tab.focus();
  tab.click();
}

const chooser = new Chooser((next) => {
  problem = next;
  for (const panel of panels.values()) panel.close();
  panels.clear();
  refresh();
});

setUpTabs(find(HTMLElement, "[role=tablist]"), (id) => {
  shown = id;
  refresh();
});
