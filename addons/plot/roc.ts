import { aFiniteNumber } from "../../bindings/base/rules.js";
import type { RocCurve } from "../../bindings/metrics/ranking.js";
import { curve, REFERENCE } from "./draw/chart.js";
import { render } from "./draw/figure.js";
import { lineKey } from "./draw/legend.js";
import { formatScore } from "./draw/numbers.js";
import { line } from "./draw/svg.js";
import { aNumberList, hasFields } from "./input.js";
import type { AxesOptions } from "./options.js";
import type { Named } from "./series.js";
import { type CurveKind, readCurves, squareChart } from "./unit-square.js";

const ROC: CurveKind<RocCurve> = {
  plot: "plotRoc",
  metric: "rocCurve",
  isResult: (value): value is RocCurve =>
    hasFields(value, { fpr: aNumberList, tpr: aNumberList, auc: aFiniteNumber }) &&
    value.fpr.length === value.tpr.length,
  score: ({ auc }) => `AUC ${formatScore(auc)}`,
};

/**
 * One ROC curve, or several by name, against the diagonal of chance. The default `width` is 520.
 *
 * @returns A standalone SVG.
 * @example plotRoc({ Forest: rocCurve(yTest, forest.predictProba(XTest)), Tree: rocCurve(yTest, tree.predictProba(XTest)) });
 */
export function plotRoc(curves: Named<RocCurve>, options?: AxesOptions): string {
  const { settings, series, summary } = readCurves(ROC, curves, options);
  return render(settings, {
    title: series.length > 1 ? "ROC curves" : "ROC curve",
    subtitle: "",
    description: `The true against the false positive rate: ${summary}.`,
    keys: [...series.map(({ key }) => key), lineKey("Chance", REFERENCE)],
    body: squareChart(settings, ["False positive rate", "True positive rate"], (area) => [
      line([area.x(0), area.y(0)], [area.x(1), area.y(1)], REFERENCE),
      // The first curve lies on top.
      series.toReversed().map(({ result, style }) => curve(area, result.fpr, result.tpr, style)),
    ]),
  });
}
