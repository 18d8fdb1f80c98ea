import { CoppiceError } from "../../bindings/base/errors.js";
import { type OptionRules, resolveOptions } from "../../bindings/base/options.js";
import { wholeNumber } from "../../bindings/base/rules.js";
import { show } from "../../bindings/base/text.js";
import type { Target } from "../../bindings/data/labels.js";
import { readNumbers } from "../../bindings/data/numbers.js";
import { meanSquaredError, r2Score } from "../../bindings/metrics/regression.js";
import type { Axis } from "./draw/axis.js";
import { chart, leftAxis, REFERENCE } from "./draw/chart.js";
import { SERIES } from "./draw/colors.js";
import { innerWidth, render, stack } from "./draw/figure.js";
import { lineKey } from "./draw/legend.js";
import { extent, formatNumber, formatScore } from "./draw/numbers.js";
import { type Block, circle, line, mark, shifted } from "./draw/svg.js";
import { label, SMALL, STRONG } from "./draw/text.js";
import { AXES_RULES, type AxesOptions } from "./options.js";
import { entriesOf, type Named } from "./series.js";
import { thinnedRows, thinningNote } from "./thinning.js";

export interface PlotPredictionsOptions extends AxesOptions {
  /** The most rows to draw for each model. More are thinned at random, the same for all. Default 2000. */
  maxPoints?: number;
}

const RULES: OptionRules<PlotPredictionsOptions> = {
  ...AXES_RULES,
  maxPoints: [wholeNumber(1, 100_000), 2_000],
};

const MIN_PANEL_WIDTH = 170;
const PANEL_GAP = 28;
const MAX_PANEL_HEIGHT = 440;

/**
 * Predicted against actual numbers. Several models, by name, get a panel each on the same scales.
 *
 * @returns A standalone SVG.
 * @example plotPredictions(yTest, { Forest: forest.predict(XTest), Line: linear.predict(XTest) });
 */
export function plotPredictions(
  truth: Target,
  predicted: Named<Target>,
  options?: PlotPredictionsOptions,
): string {
  const settings = resolveOptions("plotPredictions", RULES, options);
  const actual = readNumbers(truth, undefined, "truth");
  if (actual.length === 0)
    throw new CoppiceError("TOO_FEW_ROWS", "plotPredictions got no rows. Pass at least one.");
  const models = entriesOf("plotPredictions", predicted, () => false).map(([name, result]) => {
    const values = readNumbers(
      result,
      actual.length,
      name === null ? "predicted" : `predicted[${show(name)}]`,
    );
    const error = Math.sqrt(meanSquaredError(actual, values));
    return {
      name,
      values,
      scores: `R² ${formatScore(r2Score(actual, values))}, RMSE ${formatNumber(error)}`,
    };
  });
  const rows = thinnedRows(actual.length, settings.maxPoints);
  const domain = extent(actual, ...models.map(({ values }) => values));
  const isSparse = rows.length <= 500;

  const xAxis: Axis = { label: settings.xLabel ?? "Actual", domain, isTight: true };
  const yAxis: Axis = { ...xAxis, label: settings.yLabel ?? "Predicted" };
  const { perLine, height, panelWidth, axisWidth } = grid(models.length, yAxis, innerWidth(settings));
  const panels = models.map(({ name, values, scores }, i) =>
    chart({
      x: xAxis,
      y: yAxis,
      sharesY: i % perLine > 0,
      width: panelWidth + (i % perLine > 0 ? 0 : axisWidth),
      height,
      top: name === null ? undefined : 40,
      draw: ({ x, y, left }) => [
        name !== null && [
          label(name, [left, 10], STRONG, { maxWidth: panelWidth }),
          label(scores, [left, 26], SMALL, { maxWidth: panelWidth }),
        ],
        mark(
          "g",
          { fill: SERIES[i % SERIES.length], "fill-opacity": isSparse ? 0.7 : 0.35 },
          rows.map((row) => circle([x(actual[row]), y(values[row])], isSparse ? 3 : 2, {})),
        ),
        line([x(domain[0]), y(domain[0])], [x(domain[1]), y(domain[1])], REFERENCE),
      ],
    }),
  );
  const lines = Array.from({ length: Math.ceil(models.length / perLine) }, (_, i): [number, Block] => {
    const own = panels.slice(i * perLine, (i + 1) * perLine);
    const marks = own.map((panel, k) =>
      shifted(k > 0 ? axisWidth + k * (panelWidth + PANEL_GAP) : 0, 0, panel.marks),
    );
    return [14, { height: Math.max(...own.map((panel) => panel.height)), marks }];
  });
  const summaries = models.map(({ name, scores }) => (name === null ? scores : `${name}: ${scores}`));
  return render(settings, {
    title: "Predicted against actual",
    subtitle: models[0].name === null ? summaries[0] : "",
    description: `Predicted against actual values. ${summaries.join("; ")}.`,
    keys: [lineKey("Perfect prediction", REFERENCE)],
    body: stack(lines),
    note: thinningNote(rows.length, actual.length, "the scores and axes"),
  });
}

/** Panels that are about square, in lines of even length. The first of each line has the vertical axis. */
function grid(
  count: number,
  axis: Axis,
  width: number,
): Record<"perLine" | "height" | "panelWidth" | "axisWidth", number> {
  // The axis's width depends a little on the height, which depends on the room that the axis leaves.
  const roughRoom = width - leftAxis(axis, MIN_PANEL_WIDTH).width + PANEL_GAP;
  const most = Math.max(Math.floor(roughRoom / (MIN_PANEL_WIDTH + PANEL_GAP)), 1);
  const perLine = Math.ceil(count / Math.ceil(count / most));
  const height = Math.min(roughRoom / perLine - PANEL_GAP, MAX_PANEL_HEIGHT);
  const axisWidth = leftAxis(axis, height).width;
  return { perLine, height, axisWidth, panelWidth: (width - axisWidth + PANEL_GAP) / perLine - PANEL_GAP };
}
