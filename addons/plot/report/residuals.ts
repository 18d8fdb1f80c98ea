import { allRows } from "../../../bindings/base/arrays.js";
import { takeValues } from "../../../bindings/data/column.js";
import { chart, curve, REFERENCE } from "../draw/chart.js";
import { innerWidth, render } from "../draw/figure.js";
import { lineKey } from "../draw/legend.js";
import { extent, formatNumber } from "../draw/numbers.js";
import { type Attributes, circle, line, mark } from "../draw/svg.js";
import { sentences } from "../draw/text.js";
import { thinnedRows, thinningNote } from "../thinning.js";
import { quantileOf } from "./findings.js";

const MAX_GROUPS = 10;
const ROWS_PER_GROUP = 30;
/** The share of the errors at each end that is not drawn, so that outliers do not stretch the axis. */
const TAIL = 0.005;
const MIDDLE: Attributes = { stroke: "red", "stroke-width": 2.5 };
const EDGE: Attributes = { stroke: "red", "stroke-width": 1.25 };
/** About what the vertical axis takes of the width, so that the area is as square as that of `plotPredictions`. */
const AXIS_ROOM = 66;

/** Residuals against predictions, with their quantiles in groups of rising predictions. */
export function plotResiduals(
  predicted: Float64Array,
  residuals: Float64Array,
  width: number,
  maxDots: number,
): string {
  const order = allRows(predicted.length).sort((a, b) => predicted[a] - predicted[b]);
  const count = Math.min(Math.floor(order.length / ROWS_PER_GROUP), MAX_GROUPS);
  const groups = Array.from({ length: count > 1 ? count : 0 }, (_, i) =>
    order.subarray((i * order.length) / count, ((i + 1) * order.length) / count),
  );
  const xs = groups.map((rows) => predicted[rows[rows.length >> 1]]);
  const sorted = groups.map((rows) => takeValues(residuals, rows).sort());
  const [low, middle, high] = [0.1, 0.5, 0.9].map((share) => sorted.map((own) => quantileOf(own, share)));
  const all = residuals.toSorted();
  const [least, most] = [quantileOf(all, TAIL), quantileOf(all, 1 - TAIL)];
  const drawn = thinnedRows(order.length, maxDots);
  const dots = drawn.filter((row) => residuals[row] >= least && residuals[row] <= most);
  const domain = extent(takeValues(residuals, dots), low, high, [0]);
  const inner = innerWidth({ width });
  return render(
    { title: null, subtitle: null, theme: "auto", width },
    {
      title: "Errors by the size of the prediction",
      subtitle: "Above 0, the prediction was too low.",
      description: `Errors against predictions, from ${domain.map((end) => formatNumber(end)).join(" to ")}.`,
      keys: groups.length > 0 ? [lineKey("Median", MIDDLE), lineKey("Middle 80% of the errors", EDGE)] : [],
      body: chart({
        x: { label: "Predicted", domain: extent(takeValues(predicted, dots), xs), isTight: true },
        y: { label: "Actual minus predicted", domain, isTight: true },
        width: inner,
        height: inner - AXIS_ROOM,
        draw: (area) => [
          mark(
            "g",
            { fill: "blue", "fill-opacity": 0.35 },
            dots.map((row) => circle([area.x(predicted[row]), area.y(residuals[row])], 2, {})),
          ),
          line([area.left, area.y(0)], [area.right, area.y(0)], REFERENCE),
          groups.length > 0 && [
            curve(area, xs, low, EDGE),
            curve(area, xs, high, EDGE),
            curve(area, xs, middle, MIDDLE),
          ],
        ],
      }),
      note: sentences(
        thinningNote(drawn.length, order.length, "the lines"),
        dots.length < drawn.length && "The most extreme errors, up to 1% of them, are not drawn.",
      ),
    },
  );
}
