// Takes a second file, and shows what a view's model predicts for its rows.

import { counted } from "../../bindings/base/text.js";
import type { Result } from "../calls/job.js";
import type { WorkerQueue } from "../calls/worker-queue.js";
import type { Page, Part } from "../page.js";
import { formatBytes } from "../shared/format.js";
import { READING_OPTIONS, type ReadingOption } from "../shared/options.js";
import type { FitRequest } from "../shared/requests.js";
import { withOption } from "../state.js";
import { button, element, hint, refill, whenChanged } from "../ui/dom.js";
import { dropZone } from "../ui/drop-zone.js";
import { readingFields } from "../ui/reading-fields.js";
import { download, grid } from "../ui/results.js";
import { statusLine } from "../ui/status.js";

/** The model knows each column's type and missing marks. */
const OPTIONS = Object.keys(READING_OPTIONS).filter(
  (name) => name !== "types" && name !== "missing",
) as ReadingOption[];

export function predictions(page: Page, worker: WorkerQueue): Part<[FitRequest | null, boolean]> {
  const job = page.job("predict", worker);
  const node = element("section", { className: "extra stack" });
  const zone = dropZone(
    "a file of rows to predict",
    (name, file) => page.choose({ newRows: { name, file, options: {} } }),
    node,
  );
  const fields = readingFields(OPTIONS, (name, value) => {
    const { newRows } = page.source;
    if (newRows) page.choose({ newRows: { ...newRows, options: withOption(newRows.options, name, value) } });
  });
  const status = statusLine(job);
  const results = element("div", { className: "stack" });
  node.append(
    element("h3", {}, "Predict new rows"),
    hint("The file needs the columns that the model uses. It need not have the target."),
    zone,
    status.node,
    fields.node,
    results,
  );
  const present = whenChanged((result: Result<"predict"> | null, name: string) =>
    refill(results, result ? preview(result, name) : []),
  );
  return {
    node,
    show(request, isShown) {
      const { newRows } = page.source;
      if (request && newRows) job.ensure({ ...request, file: newRows.file, options: newRows.options });
      else if (isShown || job.isRunning) job.clear();
      if (!isShown) return;
      node.hidden = !request;
      status.show();
      fields.show(newRows?.options ?? {}, job.fault, []);
      present(job.status.is === "done" ? job.result : null, newRows?.name ?? "");
    },
  };
}

function preview({ request, answer: { rowCount, preview, csv } }: Result<"predict">, source: string): Node[] {
  const name = `${source.replace(/(\.\w+)?(\.gz)?$/, "")}-predictions.csv`;
  const columns = preview.map(({ name: heading, cells }, j) => ({
    heading,
    cells,
    className: j === 0 ? "marked" : "",
  }));
  return [
    element(
      "div",
      { className: "actions" },
      button(`Download ${counted(rowCount, "prediction")}`, () => download(name, csv), {
        className: "primary",
      }),
      hint(`${name}, ${formatBytes(csv.size)}`),
    ),
    grid(`${request.view}-predictions`, "The first predictions", columns),
  ];
}
