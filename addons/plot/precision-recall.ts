import { aFiniteNumber } from "../../bindings/base/rules.js";
import type { PrecisionRecallCurve } from "../../bindings/metrics/ranking.js";
import { type Area, curve, REFERENCE } from "./draw/chart.js";
import { render } from "./draw/figure.js";
import { lineKey } from "./draw/legend.js";
import { formatScore, formatShare } from "./draw/numbers.js";
import { type Attributes, line, type Mark } from "./draw/svg.js";
import { aNumberList, hasFields } from "./input.js";
import type { AxesOptions } from "./options.js";
import type { Named } from "./series.js";
import { type CurveKind, readCurves, squareChart } from "./unit-square.js";

const PRECISION_RECALL: CurveKind<PrecisionRecallCurve> = {
  plot: "plotPrecisionRecall",
  metric: "precisionRecallCurve",
  isResult: (value): value is PrecisionRecallCurve =>
    hasFields(value, { precision: aNumberList, recall: aNumberList, averagePrecision: aFiniteNumber }) &&
    value.precision.length === value.recall.length &&
    value.recall.length > 1,
  score: ({ averagePrecision }) => `AP ${formatScore(averagePrecision)}`,
};

/**
 * Precision against recall, for one result or an object of named results. The area under the steps is the average
 * precision. A line shows chance, if all results have the same share of positive rows. The default `width` is 520.
 *
 * @returns A standalone SVG.
 * @example plotPrecisionRecall(precisionRecallCurve(yTest, forest.predictProba(XTest).forClass("fraud")));
 */
export function plotPrecisionRecall(curves: Named<PrecisionRecallCurve>, options?: AxesOptions): string {
  const { settings, series, summary } = readCurves(PRECISION_RECALL, curves, options);
  // The lowest threshold takes every row.
  const [chance, ...others] = series.map(({ result }) => result.precision[0]);
  const isShared = others.every((other) => Math.abs(other - chance) <= 1e-9 * chance);
  return render(settings, {
    title: "Precision against recall",
    subtitle: "",
    description: `Precision against recall, with the average precision: ${summary}.`,
    keys: [
      ...series.map(({ key }) => key),
      isShared && lineKey(`Chance (${formatShare(chance)})`, REFERENCE),
    ],
    body: squareChart(settings, ["Recall", "Precision"], (area) => [
      isShared && line([area.x(0), area.y(chance)], [area.x(1), area.y(chance)], REFERENCE),
      series.toReversed().map(({ result, style }) => steps(area, result, style)),
    ]),
  });
}

/** Each threshold's precision holds from the recall of the one above it to its own. */
function steps(area: Area, { precision, recall }: PrecisionRecallCurve, style: Attributes): Mark {
  // The curve comes in order of falling recall. Each step takes two points, so point `i` is on step `i >> 1`.
  const last = recall.length - 1;
  const xs = new Float64Array(2 * last).map((_, i) => recall[last - ((i + 1) >> 1)]);
  const ys = xs.map((_, i) => precision[last - 1 - (i >> 1)]);
  return curve(area, xs, ys, style);
}
