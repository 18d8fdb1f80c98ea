import { resolveOptions } from "../../bindings/base/options.js";
import { aFiniteNumber, oneOf, orNull, shape } from "../../bindings/base/rules.js";
import type { ImpurityCurve } from "../../bindings/inspection/splits.js";
import { type Area, chart, curve, heightFor, REFERENCE } from "./draw/chart.js";
import { innerWidth, render } from "./draw/figure.js";
import { dotKey, lineKey } from "./draw/legend.js";
import { extent, formatNumber, formatWithin } from "./draw/numbers.js";
import { type Attributes, type Content, circle, line } from "./draw/svg.js";
import { aNumberList, hasFields, notDrawable } from "./input.js";
import { AXES_RULES, type AxesOptions } from "./options.js";

const CRITERIA = { gini: "Gini impurity", entropy: "Entropy (bits)", squared_error: "Mean squared error" };
const FIELDS = {
  criterion: oneOf("gini", "entropy", "squared_error"),
  thresholds: aNumberList,
  impurities: aNumberList,
  baseline: aFiniteNumber,
  best: orNull(shape({ threshold: aFiniteNumber, impurity: aFiniteNumber })),
};

const CURVE: Attributes = { stroke: "blue", "stroke-width": 2 };
const BEST: Attributes = { fill: "orange", stroke: "ink", "stroke-width": 1.25 };
/** Up to this many thresholds, each gets a dot. */
const MAX_DOTS = 40;

/**
 * The impurity that each cut through one column would leave, and the best cut. Name the column with `xLabel`.
 *
 * @returns A standalone SVG.
 * @example plotImpurityCurve(impurityCurve(X.column("Fare"), y), { xLabel: "Fare" });
 */
export function plotImpurityCurve(result: ImpurityCurve, options?: AxesOptions): string {
  const settings = resolveOptions("plotImpurityCurve", AXES_RULES, options);
  if (!hasFields(result, FIELDS) || result.thresholds.length !== result.impurities.length)
    throw notDrawable("plotImpurityCurve", "the result of impurityCurve", result);
  const { criterion, thresholds, impurities, baseline, best } = result;
  const title = "Impurity after one cut";
  if (!best) {
    const subtitle = `The column has one value, so it cannot be cut. The impurity stays ${formatNumber(baseline, 4)}.`;
    return render(settings, { title, subtitle, description: subtitle, body: { height: 0, marks: [] } });
  }
  const at = Array.prototype.indexOf.call(thresholds, best.threshold);
  const spacings = [at - 1, at + 1].map(
    (i) => Math.abs(thresholds[i] - best.threshold) || Number.POSITIVE_INFINITY,
  );
  const cut = formatWithin(best.threshold, Math.min(...spacings, 1) / 100, 7);
  const verdict = `The best cut, at ${cut}, lowers it from ${formatNumber(baseline, 4)} to ${formatNumber(best.impurity, 4)}.`;

  const draw = (area: Area): Content => {
    const [x, y] = [area.x(best.threshold), area.y(best.impurity)];
    return [
      line([area.left, area.y(baseline)], [area.right, area.y(baseline)], REFERENCE),
      line([x, y], [x, area.bottom], { stroke: "orange", "stroke-width": 1.5 }),
      curve(area, thresholds, impurities, CURVE),
      Array.from(thresholds.length <= MAX_DOTS ? thresholds : [], (threshold, i) =>
        circle([area.x(threshold), area.y(impurities[i])], 3, { fill: "blue" }),
      ),
      circle([x, y], 5, BEST),
    ];
  };
  const width = innerWidth(settings);
  return render(settings, {
    title,
    subtitle: verdict,
    description: `${CRITERIA[criterion]} against the threshold. ${verdict}`,
    keys: [lineKey("After the cut", CURVE), lineKey("With no cut", REFERENCE), dotKey("Best cut", BEST, 5)],
    body: chart({
      x: { label: settings.xLabel ?? "Threshold", domain: extent(thresholds), isTight: true },
      y: { label: settings.yLabel ?? CRITERIA[criterion], domain: extent(impurities, [baseline]) },
      width,
      height: heightFor(width),
      draw,
    }),
  });
}
