// The pieces that results are made of.

import type { Outcome, Tile } from "../worker/models/outcome.js";
import { element } from "./dom.js";

export interface GridColumn {
  readonly heading: Node | string;
  /** `null` is a missing value. */
  readonly cells: readonly (string | null)[];
  readonly className?: string;
}

/** Headline figures, the most important first. */
export function tiles(list: readonly Tile[]): HTMLElement | false {
  const entries = list.map(({ name, value, detail }) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", {}, value),
      ...(detail ? [element("dd", { className: "hint" }, detail)] : []),
    ),
  );
  return list.length > 0 && element("dl", { className: "tiles" }, ...entries);
}

export function scoreTiles(outcome: Outcome): (HTMLElement | false)[] {
  return [tiles(outcome.tiles), !!outcome.warning && element("p", { className: "note" }, outcome.warning)];
}

/** Plots, side by side where there is room. `id` lets each keep its scroll when it is drawn again. */
export function figures(id: string, svgs: readonly string[]): HTMLElement {
  const sheets = svgs.map((innerHTML, i) =>
    element("div", { id: `${id}-figure-${i}`, className: "sheet", innerHTML }),
  );
  return element("div", { className: "figures" }, ...sheets);
}

export function grid(id: string, ariaLabel: string, columns: readonly GridColumn[]): HTMLElement {
  const headings = columns.map(({ heading, className = "" }) =>
    element("th", { scope: "col", className }, heading),
  );
  const rows = (columns[0]?.cells ?? []).map((_, row) =>
    element(
      "tr",
      {},
      ...columns.map(({ cells, className = "" }) => element("td", { className }, cell(cells[row]))),
    ),
  );
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...rows),
  );
  return element("div", { id, className: "sheet", tabIndex: 0, role: "region", ariaLabel }, table);
}

const CELL_CHARACTERS = 200;

export function cell(text: string | null): Node | string {
  if (text === null) return element("i", { className: "hint" }, "missing");
  return text.length > CELL_CHARACTERS ? `${text.slice(0, CELL_CHARACTERS)}…` : text;
}

export function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  // Some browsers open the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
