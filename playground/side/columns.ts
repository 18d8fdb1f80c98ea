// The choice of the columns to predict from.

import { leakNotes } from "../../addons/study/leaks.js";
import type { Note } from "../../addons/study/notes.js";
import { counted, grouped } from "../../bindings/base/text.js";
import type { Page, Part } from "../page.js";
import { button, element, errorLine, hint, refill, setText, whenChanged } from "../ui/dom.js";
import type { ColumnFacts } from "../worker/data/columns.js";
import type { Summary } from "../worker/data/summary.js";
import { notesPart } from "./notes.js";

/** A longer list would hold the page up. */
const LISTED_COLUMNS = 1000;

export function columnsPart(page: Page): Part {
  const count = element("span", { className: "hint" });
  const list = element("ul", { id: "columns" });
  const tickAll = (isTicked: boolean) => () =>
    page.tick(
      page.candidates.map(({ name }) => name),
      isTicked,
    );
  const picker = element(
    "details",
    // On a phone, the list would push the views far down the page.
    { open: matchMedia("(width >= 60rem)").matches },
    element("summary", {}, "Columns ", count),
    element(
      "div",
      { className: "actions" },
      button("All", tickAll(true), { className: "small" }),
      button("None", tickAll(false), { className: "small" }),
    ),
    list,
  );
  const error = errorLine();
  const notes = notesPart(page);
  const node = element("div", { className: "stack" }, notes.node, picker, error);

  let boxes: HTMLInputElement[] = [];
  const fill = whenChanged((_: Summary) => {
    const { candidates } = page;
    const listed = candidates.slice(0, LISTED_COLUMNS);
    boxes = listed.map(({ name, kind, fault }, j) => {
      const box = element("input", {
        id: `column-${j}`,
        type: "checkbox",
        value: name,
        disabled: !!fault || kind === "empty",
      });
      box.onchange = () => page.tick([name], box.checked);
      return box;
    });
    const rest = candidates.length - listed.length;
    refill(list, [
      ...listed.map((column, j) => item(column, boxes[j])),
      rest > 0 && element("li", {}, hint(`All and None also reach ${counted(rest, "more column")}.`)),
    ]);
  });

  return {
    node,
    show() {
      const { summary, candidates, columns } = page;
      node.hidden = !summary;
      if (!summary) return;
      fill(summary);
      boxes.forEach((box, j) => {
        box.checked = page.isTicked(candidates[j]);
      });
      setText(count, `${grouped(columns.length)} of ${grouped(candidates.length)}`);
      const canTick = candidates.some(({ kind, fault }) => !fault && kind !== "empty");
      setText(error, canTick && columns.length === 0 ? "Tick at least one column." : "");
      notes.show(notesOn(page, summary));
    },
  };
}

export function describeKind({ kind, missing, fault }: ColumnFacts): string {
  if (fault) return "needs an answer";
  const name = kind === "boolean" ? "true or false" : kind;
  return missing > 0 && kind !== "empty" ? `${name}, ${grouped(missing)} missing` : name;
}

function item(column: ColumnFacts, box: HTMLInputElement): HTMLElement {
  const name = element("span", { className: "name" }, column.name);
  const kind = element("span", { className: "hint" }, describeKind(column));
  return element("li", {}, element("label", { className: "check" }, box, name, kind));
}

/** A note goes once the user has acted on it. */
function notesOn(page: Page, { facts, target }: Summary): Note[] {
  const used = new Set(page.columns);
  const leaks = typeof facts === "string" ? [] : facts.leaks.filter(({ column }) => used.has(column));
  const ids = page.candidates.flatMap(({ name, id }) =>
    id && (id.isLeftOut ? !used.has(name) && !page.source.ticks.has(name) : used.has(name)) ? id : [],
  );
  return [...leakNotes(leaks, target), ...ids];
}
