import type { Label } from "../../bindings/index.js";
import type { Page } from "../page.js";
import { numberField, selectField, sliderField } from "../ui/fields.js";
import { figures } from "../ui/results.js";
import { downloads } from "./downloads.js";
import { resultView, type View } from "./result-view.js";

export function segmentView(page: Page): View {
  const column = selectField<string>("Column", (column) => page.set("segment", { column }));
  const label = selectField<Label | null>("Class to show", (label) => page.set("segment", { label }));
  const bins = sliderField("Most bins", (bins) => page.set("segment", { bins }));
  const least = numberField("Smallest bin, in % of rows", (percent) =>
    page.set("segment", { leastPercent: percent ?? Number.NaN }),
  );
  const worker = page.quickWorker;
  return resultView(page, {
    name: "segment",
    heading: "Segment a column",
    about:
      "A tree on one column cuts it into the ranges, or groups of categories, that best tell the target apart.",
    worker,
    fields: [column, label, bins, least],
    settle(given, { problem: { columns }, summary, facts: { classes } }) {
      const used = new Set(columns);
      const example = summary.columns.find(({ name, isContinuous }) => isContinuous && used.has(name))?.name;
      const settings = {
        ...given,
        column: columns.find((name) => name === given.column) ?? example ?? columns[0],
        // Of two classes, the rarer is usually the one of interest.
        label: classes.find((each) => each === given.label) ?? classes[classes.length === 2 ? 1 : 0] ?? null,
      };
      column.show(
        columns.map((name) => [name, name]),
        settings.column,
      );
      label.show(
        classes.map((each) => [each, String(each)]),
        settings.label,
      );
      label.node.hidden = classes.length === 0;
      bins.show(settings.bins, { min: 2, max: 12 });
      least.show(settings.leastPercent, { min: 0, max: 50, allowsFractions: true });
      return settings;
    },
    present: (answer) => [figures("segment", answer.figures)],
    extras: [downloads(page, worker, ["model"])],
  });
}
