import type { WorkerQueue } from "../calls/worker-queue.js";
import type { Page, Part } from "../page.js";
import { formatBytes } from "../shared/format.js";
import { type FitRequest, keyOf } from "../shared/requests.js";
import { button, element, errorLine, setText } from "../ui/dom.js";
import { download } from "../ui/results.js";
import { statusLine } from "../ui/status.js";
import type { Format, SaveRequest } from "../worker/models/save.js";

const FORMATS: Readonly<Record<Format, { name: string; ending: string; about: string }>> = {
  report: { name: "Report", ending: "-report.html", about: "A page for readers who know no statistics" },
  model: { name: "Model", ending: ".coppice", about: "For loadModel and the command" },
  compact: { name: "Compact model", ending: "-compact.coppice", about: "Smaller, and only for predicting" },
  onnx: { name: "ONNX", ending: ".onnx", about: "For other languages" },
};

/** A larger file waits for a second press, with its size in sight. */
const UNASKED_BYTES = 10_000_000;

export function downloads(
  page: Page,
  worker: WorkerQueue,
  formats: readonly Format[],
): Part<[FitRequest | null, boolean]> {
  const job = page.job("save", worker);
  let current: FitRequest | null = null;
  const fileName = ({ view, format }: SaveRequest): string => view + FORMATS[format].ending;

  async function save(format: Format): Promise<void> {
    if (!current) return;
    const request = { ...current, format };
    const file = await job.start(request);
    if (file && file.size <= UNASKED_BYTES) download(fileName(request), file);
  }

  const choices = formats.map((format) => {
    const choice = button(FORMATS[format].name, () => save(format), { className: "choice" });
    choice.append(element("span", { className: "hint" }, FORMATS[format].about));
    return choice;
  });
  const status = statusLine(job, () => job.request && save(job.request.format));
  const confirm = button("", () => job.result && download(fileName(job.result.request), job.result.answer), {
    className: "primary",
  });
  const error = errorLine();
  const node = element(
    "section",
    { className: "extra" },
    element("h3", {}, "Download"),
    element("div", { className: "actions" }, ...choices),
    element("div", { className: "actions" }, confirm, status.node),
    error,
  );
  return {
    node,
    show(request, isShown) {
      if (!isShown) return;
      if (keyOf(request) !== keyOf(current)) job.clear();
      current = request;
      node.hidden = !request;
      const saved = job.status.is === "done" ? job.result : null;
      const size = formatBytes(saved?.answer.size ?? 0);
      status.show(saved ? `${fileName(saved.request)} is ${size}.` : "");
      confirm.hidden = !saved || saved.answer.size <= UNASKED_BYTES;
      setText(confirm, `Download ${size}`);
      setText(error, job.fault?.message ?? "");
    },
  };
}
