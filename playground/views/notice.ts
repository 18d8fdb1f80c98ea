import { counted } from "../../bindings/base/text.js";
import type { Page, Part } from "../page.js";
import { button, element, find, setText } from "../ui/dom.js";

/** Tells the views of models what stops them, or what they have to do without. */
export function noticePart(page: Page): Part {
  const text = element("span");
  const link = button("Open the table", () => openView(page, "table"), { className: "link" });
  const node = element("p", { id: "notice", className: "note" }, text, " ", link);
  return {
    node,
    show() {
      const [words, isAboutTable] = noticeOf(page);
      node.hidden = page.state.view === "table" || words === "";
      link.hidden = !isAboutTable;
      setText(text, words);
    },
  };
}

/** Takes the focus along, as the control that had it is about to be hidden. */
export function openView(page: Page, view: Page["state"]["view"]): void {
  find(HTMLElement, `#${view}-tab`).focus();
  page.change({ view });
}

function noticeOf({ summary, summaryJob, columns }: Page): [words: string, isAboutTable: boolean] {
  if (summaryJob.fault) return ["The file could not be read.", true];
  if (summaryJob.status.is === "cancelled")
    return ["Reading was cancelled. Press “Start again” to go on.", false];
  if (!summary) return ["", false];
  const faulty = summary.columns.filter(({ fault }) => fault);
  if (typeof summary.facts === "string") return [summary.facts, summary.facts.includes("Table view")];
  const waiting = counted(faulty.length, "column needs an answer, and is", "columns need an answer, and are");
  if (faulty.length > 0) return [`${waiting} left out until then.`, true];
  return [columns.length === 0 ? "There is no column to predict from. Tick one under Columns." : "", false];
}
