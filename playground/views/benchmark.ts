import { counted } from "../../bindings/base/text.js";
import { WorkerQueue } from "../calls/worker-queue.js";
import type { Page } from "../page.js";
import { formatTime } from "../shared/format.js";
import type { FitRequest } from "../shared/requests.js";
import { element, hint } from "../ui/dom.js";
import { type Choices, numberField, selectField } from "../ui/fields.js";
import { tiles } from "../ui/results.js";
import type { Timings } from "../worker/benchmark/timings.js";
import { resultView, type View } from "./result-view.js";

const ROWS: Choices<boolean> = [
  [true, "Generated, 10,000 × 20"],
  [false, "The chosen data set"],
];

export function benchmarkView(page: Page): View {
  const rows = selectField<boolean>("Rows", (isGenerated) => page.set("benchmark", { isGenerated }));
  const trees = numberField("Trees", (count) => page.set("benchmark", { trees: count ?? Number.NaN }));
  return resultView(page, {
    name: "benchmark",
    heading: "Race plain JavaScript",
    about:
      "Coppice and a carefully written JavaScript forest grow the same number of full trees on the same rows, in this browser.",
    // Only ending its worker stops the plain forest, and that would cost the other views their models.
    worker: new WorkerQueue(),
    action: "Run the benchmark",
    hasPlots: false,
    fields: [rows, trees],
    settle(settings) {
      rows.show(ROWS, settings.isGenerated);
      trees.show(settings.trees, { min: 1, max: 1000 });
      return settings;
    },
    present,
  });
}

function present(timings: Timings, { problem, settings }: FitRequest<"benchmark">): (Node | false)[] {
  const { plain, coppice, fitOnAllCores, scoreName, trainShape, testCount } = timings;
  const [rowCount, columnCount] = trainShape;
  const leftOut = settings.isGenerated ? 0 : problem.columns.length - columnCount;
  const fitting = `Fitting ${counted(settings.trees, "tree")} on ${counted(rowCount, "row")} of ${counted(columnCount, "column")}`;
  return [
    tiles([
      { name: "Fitting speed-up", value: `${(plain.fit / coppice.fit).toFixed(1)}×` },
      { name: "Predicting speed-up", value: `${(plain.predict / coppice.predict).toFixed(1)}×` },
    ]),
    element(
      "div",
      { className: "figures" },
      bars(fitting, plain.fit, {
        Coppice: coppice.fit,
        [`Coppice on ${counted(navigator.hardwareConcurrency, "core")}`]: fitOnAllCores,
      }),
      bars(`Predicting ${counted(testCount, "row")}`, plain.predict, { Coppice: coppice.predict }),
    ),
    hint(
      "Speed-ups are on one thread, and each time is the median of three rounds. " +
        `Held-out ${scoreName}: ${coppice.score} for Coppice and ${plain.score} for plain JavaScript.` +
        (leftOut > 0 ? ` Both left out ${counted(leftOut, "column")} with text or missing values.` : ""),
    ),
  ];
}

function bars(title: string, plain: number, ours: Readonly<Record<string, number>>): HTMLElement {
  const times: [string, number][] = [["Plain JavaScript", plain], ...Object.entries(ours)];
  const longest = Math.max(...times.map(([, time]) => time));
  const rows = times.flatMap(([name, time], i) => {
    const bar = element("div", { className: i === 0 ? "bar rival" : "bar" });
    bar.style.width = `${(100 * time) / longest}%`;
    return [element("p", {}, name, element("b", {}, formatTime(time))), bar];
  });
  return element("div", { className: "card timings" }, element("h3", {}, title), ...rows);
}
