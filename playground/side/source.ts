// The choice of a data set, and the place to add one.

import { counted } from "../../bindings/base/text.js";
import type { Page, Part } from "../page.js";
import type { DataFile } from "../shared/requests.js";
import { newSource } from "../state.js";
import { element, hint, setText } from "../ui/dom.js";
import { dropZone } from "../ui/drop-zone.js";
import { selectField } from "../ui/fields.js";
import { statusLine } from "../ui/status.js";

export function sourcePart(page: Page): Part {
  const list = selectField<number>("Data set", (chosen) => page.change({ chosen }));
  const about = hint();
  const status = statusLine(page.summaryJob);

  function add(name: string, file: DataFile): void {
    const { sources } = page.state;
    let free = name;
    for (let copy = 2; sources.some((source) => source.name === free); copy++) free = `${name} (${copy})`;
    page.change({ sources: [...sources, newSource(free, file)], chosen: sources.length, view: "table" });
  }

  // The whole page takes a drop, since a miss would make the browser leave it for the file.
  const zone = dropZone("a CSV or Parquet file", add, document.documentElement);
  return {
    node: element("div", { className: "stack" }, list.node, about, zone, status.node),
    show() {
      const { state, summary, source } = page;
      list.show(
        state.sources.map(({ name }, i) => [i, name]),
        state.chosen,
      );
      const size = summary
        ? `${counted(summary.rowCount, "row")}, ${counted(summary.columns.length, "column")}. `
        : "";
      setText(about, size + source.credit);
      status.show();
    },
  };
}
