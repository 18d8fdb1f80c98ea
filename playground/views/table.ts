// The first rows, and all that can be said about how to read them.

import { counted, grouped, showList } from "../../bindings/base/text.js";
import type { Page } from "../page.js";
import { LAYOUT_OPTIONS, type ReadingOption } from "../shared/options.js";
import { describeKind } from "../side/columns.js";
import { withColumnOption, withOption } from "../state.js";
import { button, element, hint, refill, whenChanged } from "../ui/dom.js";
import { readingFields } from "../ui/reading-fields.js";
import { type GridColumn, grid } from "../ui/results.js";
import type { ColumnFacts } from "../worker/data/columns.js";
import type { Summary } from "../worker/data/summary.js";
import { columnEditor } from "./column-editor.js";
import type { View } from "./result-view.js";

const LAYOUT = Object.keys(LAYOUT_OPTIONS) as ReadingOption[];
/** The grid has the block of this many columns that holds the open one. */
const SHOWN_COLUMNS = 40;
const LISTED_FAULTS = 12;

export function tableView(page: Page): View {
  const editor = columnEditor(page);
  const layoutFields = readingFields(LAYOUT, (name, value) => {
    const { reading } = page.source;
    page.choose({ reading: { ...reading, options: withOption(reading.options, name, value) } });
  });
  const layout = element(
    "details",
    { className: "card" },
    element("summary", {}, "How the file is laid out"),
    layoutFields.node,
  );
  const results = element("div", { className: "results" });

  function open(openColumn: string): void {
    page.choose({ openColumn });
    editor.node.focus();
  }
  const present = whenChanged((summary: Summary | null, opened: ColumnFacts | undefined) =>
    refill(
      results,
      summary && opened ? [faultsNote(page, summary, open), ...firstRows(summary, opened, open)] : [],
    ),
  );
  const revealFault = whenChanged((fault: unknown) => {
    if (fault) layout.open = true;
  });

  return {
    heading: "Check the table",
    about:
      "Press a column’s name to change how it is read. Then choose the target, and open Tree or another model. Text and missing values need no preparing.",
    node: element("div", { className: "stack loose" }, results, editor.node, layout),
    show(isShown) {
      if (!isShown) return;
      const { summary, summaryJob, source } = page;
      const columns = summary?.columns ?? [];
      const opened =
        columns.find(({ name }) => name === source.openColumn) ??
        columns.find(({ fault }) => fault) ??
        columns[0];
      present(summary, opened);
      results.ariaBusy = String(summaryJob.isRunning);
      editor.show(summary, opened);
      layout.hidden = summary
        ? summary.isParquet
        : summaryJob.isRunning && Object.keys(source.reading.options).length === 0;
      layoutFields.show(source.reading.options, summaryJob.fault, LAYOUT);
      revealFault(summaryJob.fault);
    },
  };
}

function faultsNote(page: Page, { columns }: Summary, onOpen: (name: string) => void): HTMLElement | false {
  const faulty = columns.filter(({ fault }) => fault);
  const links = faulty
    .slice(0, LISTED_FAULTS)
    .map(({ name }) => button(name, () => onOpen(name), { className: "small" }));
  const invalid = faulty.filter(({ invalid }) => invalid.count > 0);
  const cellCount = invalid.reduce((sum, column) => sum + column.invalid.count, 0);
  function allowAll(): void {
    const names = invalid.map(({ name }) => name);
    page.choose({ reading: withColumnOption(page.source.reading, names, "onInvalid", "missing") });
  }
  return (
    faulty.length > 0 &&
    element(
      "div",
      { className: "note stack" },
      element(
        "p",
        {},
        `${counted(faulty.length, "column needs", "columns need")} an answer before models can use ${faulty.length > 1 ? "them" : "it"}:`,
      ),
      element("div", { className: "actions" }, ...links, faulty.length > LISTED_FAULTS ? "and more" : ""),
      invalid.length > 1
        ? element(
            "p",
            {},
            button(`Read all ${grouped(cellCount)} invalid cells as missing`, allowAll, {
              className: "link",
            }),
          )
        : "",
    )
  );
}

function firstRows(summary: Summary, opened: ColumnFacts, onOpen: (name: string) => void): HTMLElement[] {
  const { columns, target, rowCount, nested } = summary;
  const start = Math.floor(columns.indexOf(opened) / SHOWN_COLUMNS) * SHOWN_COLUMNS;
  const shown = columns.slice(start, start + SHOWN_COLUMNS).map((column, j): GridColumn => {
    const { name, kind, cells, fault } = column;
    const heading = button(name, () => onOpen(name), {
      id: `heading-${j}`,
      ariaPressed: String(column === opened),
    });
    const words = describeKind(column) + (name === target ? ", target" : "");
    heading.append(element("span", { className: fault ? "hint fault" : "hint" }, words));
    return { heading, cells, className: `${kind} ${column === opened ? "open" : ""}` };
  });
  const part =
    shown.length < columns.length
      ? `, and columns ${start + 1} to ${start + shown.length} of ${grouped(columns.length)}. Choose a column below to see others`
      : "";
  const lacking =
    nested.length > 0 ? ` Left out ${showList(nested)}, as a table cannot hold lists, maps or the like.` : "";
  return [
    grid("first-rows", "The first rows", shown),
    hint(`${opened.cells.length} of ${counted(rowCount, "row")}${part}.${lacking}`),
  ];
}
