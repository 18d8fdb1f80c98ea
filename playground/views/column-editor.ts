// One column's type, missing marks and notation, and its invalid cells.

import { counted, grouped } from "../../bindings/base/text.js";
import type { Page, Part } from "../page.js";
import { COLUMN_OPTIONS, type ColumnOption } from "../shared/options.js";
import { withColumnOption } from "../state.js";
import { element, hint, refill, whenChanged } from "../ui/dom.js";
import { selectField } from "../ui/fields.js";
import { readingFields } from "../ui/reading-fields.js";
import { cell } from "../ui/results.js";
import type { ColumnFacts, InvalidCells } from "../worker/data/columns.js";
import type { Summary } from "../worker/data/summary.js";

const NOTATIONS: Partial<Record<ColumnFacts["kind"], readonly ColumnOption[]>> = {
  number: ["decimal"],
  duration: ["durations"],
  date: ["dateOrder", "firstYear"],
};

export function columnEditor(page: Page): Part<[Summary | null, ColumnFacts | undefined]> {
  let name = "";
  const list = selectField<string>("Column to read", (openColumn) => page.choose({ openColumn }));
  const fields = readingFields(Object.keys(COLUMN_OPTIONS) as ColumnOption[], (option, value) =>
    page.choose({ openColumn: name, reading: withColumnOption(page.source.reading, [name], option, value) }),
  );
  const cells = element("div", { className: "stack" });
  const node = element(
    "section",
    { id: "column-editor", className: "card stack", tabIndex: -1, ariaLabel: "How a column is read" },
    list.node,
    fields.node,
    cells,
  );
  const present = whenChanged((invalid: InvalidCells) =>
    refill(cells, invalid.count > 0 ? invalidList(invalid) : []),
  );
  return {
    node,
    show(summary, column) {
      node.hidden = !summary || !column;
      if (!summary || !column) return;
      name = column.name;
      list.show(
        summary.columns.map((each) => [each.name, each.name]),
        name,
      );
      // A Parquet file declares its missing values and has no notation.
      const offered = ["types", ...(summary.isParquet ? [] : ["missing", ...(NOTATIONS[column.kind] ?? [])])];
      fields.show(page.source.reading.byColumn.get(name) ?? {}, column.fault, offered);
      present(column.invalid);
    },
  };
}

function invalidList({ count, listed }: InvalidCells): (HTMLElement | false)[] {
  const items = listed.map(({ text, count, rows }) => {
    const more = count > rows.length ? ` and ${grouped(count - rows.length)} more` : "";
    return element(
      "li",
      {},
      element("code", {}, cell(text)),
      ` in ${rows.length > 1 ? "rows" : "row"} ${rows.join(", ")}${more}`,
    );
  });
  const rest = listed.reduce((left, each) => left - each.count, count);
  return [
    element("h3", {}, counted(count, "invalid cell")),
    element("ul", { className: "cells", tabIndex: 0, ariaLabel: "The invalid cells" }, ...items),
    rest > 0 && hint(`And ${counted(rest, "more cell")}.`),
  ];
}
