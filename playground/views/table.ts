import type { Cell } from "coppice";
import type { Problem } from "../data/problem.js";
import { element } from "../ui/dom.js";
import { count } from "../ui/format.js";
import type { Panel } from "../ui/panel.js";
import { hint } from "../ui/results.js";

const SHOWN_ROWS = 12;
const SHOWN_COLUMNS = 60;

export function tableView(panel: Panel, { table, target }: Problem): void {
  const names = [target, ...table.names.filter((name) => name !== target)].slice(0, SHOWN_COLUMNS);
  const rows = Array.from({ length: Math.min(table.rowCount, SHOWN_ROWS) }, (_, row) => row);
  const corner = table.select(names).take(rows);
  const columns = corner.describe();

  const headings = columns.map(({ name, type }) => {
    const note = element("span", { className: "hint" }, name === target ? `${type}, target` : type);
    return element("th", { scope: "col", className: type }, name, note);
  });
  const lines = corner
    .toRecords()
    .map((record) =>
      element(
        "tr",
        {},
        ...columns.map(({ name, type }) => element("td", { className: type }, cellContent(record[name]))),
      ),
    );
  const grid = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...headings)),
    element("tbody", {}, ...lines),
  );
  panel.runLive(() => [
    element("div", { className: "sheet", tabIndex: 0, role: "region", ariaLabel: "The first rows" }, grid),
    hint(
      `${rows.length} of ${count(table.rowCount, "row")}, and ${names.length} of ${count(table.names.length, "column")}.`,
    ),
  ]);
}

function cellContent(cell: Cell): Node | string {
  if (cell === null) return element("i", { className: "hint" }, "missing");
  return cell instanceof Date ? cell.toISOString().replace("T00:00:00.000Z", "") : String(cell);
}
