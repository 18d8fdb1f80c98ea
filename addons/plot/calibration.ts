import { aFiniteNumber } from "../../bindings/base/rules.js";
import type { CalibrationCurve } from "../../bindings/metrics/calibration.js";
import { type Area, curve, REFERENCE } from "./draw/chart.js";
import { render } from "./draw/figure.js";
import { lineKey } from "./draw/legend.js";
import { extent, formatNumber, formatScore, formatShare } from "./draw/numbers.js";
import { type Content, circle, line, tooltip } from "./draw/svg.js";
import { aNumberList, hasFields } from "./input.js";
import type { AxesOptions } from "./options.js";
import type { Named } from "./series.js";
import { type CurveKind, readCurves, type Series, squareChart } from "./unit-square.js";

const CALIBRATION: CurveKind<CalibrationCurve> = {
  plot: "plotCalibration",
  metric: "calibrationCurve",
  isResult: (value): value is CalibrationCurve =>
    hasFields(value, {
      probTrue: aNumberList,
      probPred: aNumberList,
      counts: aNumberList,
      brierScore: aFiniteNumber,
    }) &&
    [value.probTrue, value.probPred].every(({ length }) => length === value.counts.length) &&
    extent(value.counts)[0] > 0,
  score: ({ brierScore }) => `Brier ${formatScore(brierScore)}`,
};

const LEAST_RADIUS = 2.5;
const MOST_RADIUS = 8;
/** Where every point lies below this, as for a rare class, the axes end near the highest. */
const ZOOM_BELOW = 0.5;

/**
 * Observed against predicted probabilities, for one result or an object of named results. A well calibrated model lies
 * on the diagonal. The default `width` is 520.
 *
 * @returns A standalone SVG.
 * @example plotCalibration(calibrationCurve(yTest, model.predictProba(XTest), { nBins: 10 }));
 */
export function plotCalibration(curves: Named<CalibrationCurve>, options?: AxesOptions): string {
  const { settings, series, summary } = readCurves(CALIBRATION, curves, options);
  const [, highest] = extent(...series.flatMap(({ result }) => [result.probPred, result.probTrue]));
  const most = highest > 0 && highest < ZOOM_BELOW ? highest : 1;
  const [, fullest] = extent(...series.map(({ result }) => result.counts));
  const draw = (area: Area): Content => [
    line([area.x(0), area.y(0)], [area.x(most), area.y(most)], REFERENCE),
    series.toReversed().map((each) => points(area, each, fullest)),
  ];
  return render(settings, {
    title: "Calibration",
    subtitle: "",
    description: `The share of rows in the class against their predicted probability: ${summary}.`,
    keys: [...series.map(({ key }) => key), lineKey("Perfect calibration", REFERENCE)],
    body: squareChart(settings, ["Predicted probability", "Share of rows in the class"], draw, most),
    note: "A larger dot has more rows.",
  });
}

function points(area: Area, { result, style }: Series<CalibrationCurve>, fullest: number): Content {
  const { probPred, probTrue, counts } = result;
  const dots = Array.from(counts, (count, i) =>
    circle(
      [area.x(probPred[i]), area.y(probTrue[i])],
      Math.max(MOST_RADIUS * Math.sqrt(count / fullest), LEAST_RADIUS),
      { fill: style.stroke, stroke: "paper" },
      tooltip(
        `Predicted ${formatShare(probPred[i])}, found ${formatShare(probTrue[i])} of ${formatNumber(count)}`,
      ),
    ),
  );
  return [curve(area, probPred, probTrue, style), dots];
}
