import type { Note, Remedy } from "../../addons/study/notes.js";
import type { Page, Part } from "../page.js";
import { withColumnOption } from "../state.js";
import { button, element, refill, whenUnequal } from "../ui/dom.js";

/** What was found in the data, each with a button where the page can act on it. */
export function notesPart(page: Page): Part<[readonly Note[]]> {
  const node = element("div", { className: "stack" });
  const line = ({ finding, remedy }: Note): HTMLElement =>
    element("p", { className: "note" }, finding, ...(remedy ? offer(page, remedy) : []));
  return { node, show: whenUnequal((notes) => refill(node, notes.map(line))) };
}

function offer(page: Page, { when, action, columns }: Remedy): (Node | string)[] {
  const link = (words: string, act: () => void) => [
    ` ${when}, `,
    button(words, act, { className: "link" }),
    ".",
  ];
  switch (action) {
    case "keep":
      return link("tick it", () => page.tick(columns, true));
    case "drop":
      return link(columns.length > 1 ? "leave them out" : "leave it out", () => page.tick(columns, false));
    case "text":
      return link("keep those rows", () =>
        page.choose({ reading: withColumnOption(page.source.reading, columns, "types", "text") }),
      );
    case "classification":
      return [` ${when}, choose “classes”.`];
    case "regression":
      return [` ${when}, choose “numbers”.`];
    default:
      return [];
  }
}
