// The choice of what to predict.

import { counted, grouped } from "../../bindings/base/text.js";
import type { Task } from "../../bindings/index.js";
import type { Page, Part } from "../page.js";
import { element, errorLine, hint, setText } from "../ui/dom.js";
import { selectField } from "../ui/fields.js";
import { notesPart } from "./notes.js";

const TASKS: readonly (readonly [Task, string])[] = [
  ["classification", "classes"],
  ["regression", "numbers"],
];

export function targetPart(page: Page): Part {
  const list = selectField<string>("Target", (target) => page.choose({ target, task: null }));
  const radios = TASKS.map(([task]) =>
    element("input", {
      type: "radio",
      name: "task",
      onclick: () => page.choose({ target: page.source.target ?? page.summary?.target, task }),
    }),
  );
  const choices = element(
    "fieldset",
    { className: "choices" },
    element("legend", {}, "Predict"),
    ...radios.map((radio, i) => element("label", {}, radio, TASKS[i][1])),
  );
  const error = errorLine();
  const notes = notesPart(page);
  const split = hint();
  const node = element(
    "div",
    { id: "target", className: "stack" },
    list.node,
    choices,
    error,
    notes.node,
    split,
  );
  return {
    node,
    show() {
      const { summary, source } = page;
      node.hidden = !summary;
      if (!summary) return;
      const facts = typeof summary.facts === "string" ? null : summary.facts;
      list.show(
        summary.columns.map(({ name }) => [name, name]),
        source.target ?? summary.target,
      );
      radios.forEach((radio, i) => {
        radio.checked = TASKS[i][0] === (source.task ?? facts?.task);
      });
      setText(error, facts ? "" : String(summary.facts));
      notes.show(facts?.notes ?? []);
      setText(
        split,
        facts
          ? `Models learn from ${counted(facts.trainCount, "row")}, and are scored on ${grouped(facts.testCount)} that are held out.`
          : "",
      );
    },
  };
}
