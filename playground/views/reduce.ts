import { grouped } from "../../bindings/base/text.js";
import type { Page } from "../page.js";
import type { FitRequest, Settings } from "../shared/requests.js";
import { button, element, hint } from "../ui/dom.js";
import { type Choices, checkField, selectField } from "../ui/fields.js";
import { figures, scoreTiles } from "../ui/results.js";
import type { ReduceOutcome } from "../worker/models/reduce.js";
import { downloads } from "./downloads.js";
import { openView } from "./notice.js";
import { predictions } from "./predictions.js";
import { resultView, type View } from "./result-view.js";

type Importance = Settings["reduce"]["importance"];

const RANKINGS: Choices<Importance> = [
  ["permutation", "Permutation"],
  ["impurity", "Impurity"],
];

export function reduceView(page: Page): View {
  const importance = selectField<Importance>("Rank by", (importance) => page.set("reduce", { importance }));
  const smote = checkField("Balance the classes with SMOTE", (smote) => page.set("reduce", { smote }));
  const worker = page.fittingWorker;
  return resultView(page, {
    name: "reduce",
    heading: "Find the few columns that matter",
    about:
      "A forest shortlists the columns. A linear model then adds the one that helps most, again and again. The fewest that score about as well as any number are kept.",
    worker,
    action: "Select columns",
    live: ["count"],
    fields: [importance, smote],
    settle(settings, { problem }) {
      importance.show(RANKINGS, settings.importance);
      smote.show(settings.smote);
      smote.node.hidden = problem.task === "regression";
      const count = settings.count && Math.min(settings.count, problem.columns.length);
      return { ...settings, smote: settings.smote && !smote.node.hidden, count };
    },
    present: (answer, request) => [
      keptColumns(page, answer, request),
      ...scoreTiles(answer),
      figures("reduce", answer.figures),
    ],
    extras: [downloads(page, worker, ["report", "model"]), predictions(page, worker)],
  });
}

function keptColumns(
  page: Page,
  { kept }: ReduceOutcome,
  { problem, settings }: FitRequest<"reduce">,
): HTMLElement {
  const names = new Set(kept.map(({ feature }) => feature));
  const others = problem.columns.filter((name) => !names.has(name));
  const items = kept.map(({ feature, share }) =>
    element("li", {}, element("b", {}, feature), hint(`in ${Math.round(100 * share)}% of trials`)),
  );
  const keep = (id: string, name: string, count: number | null, isPossible: boolean): HTMLElement =>
    button(name, () => isPossible && page.set("reduce", { count }), {
      id,
      ariaDisabled: String(!isPossible),
    });
  function growTree(): void {
    page.set("tree", { only: problem.columns.filter((name) => names.has(name)), branch: [] });
    openView(page, "tree");
  }
  return element(
    "section",
    { className: "card stack" },
    element("h3", {}, `${grouped(kept.length)} of ${grouped(problem.columns.length)} columns kept`),
    element("ol", { className: "kept" }, ...items),
    hint(
      "Each trial repeats the search on a part of the rows. A column that few trials choose may be a chance find, or have a near-copy.",
    ),
    element(
      "div",
      { className: "actions" },
      keep("keep-fewer", "Keep fewer", kept.length - 1, kept.length > 1),
      keep("keep-more", "Keep more", kept.length + 1, others.length > 0),
      keep("keep-automatic", "Keep the suggested number", null, settings.count !== null),
    ),
    element(
      "div",
      { className: "actions" },
      button("Grow a tree on these columns", growTree),
      button("Untick the other columns", () => page.tick(others, false), { hidden: others.length === 0 }),
    ),
  );
}
