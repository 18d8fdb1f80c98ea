import { area as areaBetween } from "d3-shape";
import { resolveOptions } from "../../bindings/base/options.js";
import { counted } from "../../bindings/base/text.js";
import type { Estimator } from "../../bindings/models/base/estimator.js";
import { Forest } from "../../bindings/models/ensembles/forest.js";
import { FeatureSelector } from "../../bindings/workflows/selection/feature-selector.js";
import { type Area, chart, curve, heightFor, REFERENCE } from "./draw/chart.js";
import { innerWidth, render } from "./draw/figure.js";
import { boxKey, lineKey } from "./draw/legend.js";
import { extent, formatScore } from "./draw/numbers.js";
import { type Attributes, type Content, circle, line, mark, tooltip } from "./draw/svg.js";
import { BODY, label, STRONG, sentences, shorten, textWidth } from "./draw/text.js";
import { notDrawable } from "./input.js";
import { AXES_RULES, type AxesOptions } from "./options.js";

const VALIDATION: Attributes = { stroke: "blue", "stroke-width": 2.25 };
const TRAINING: Attributes = { stroke: "orange", "stroke-width": 1.75 };
const BAND: Attributes = { fill: "blue", "fill-opacity": 0.18 };
/** Beyond this many columns the first few, which matter most, need a log scale to be seen. */
const MAX_LINEAR_COLUMNS = 50;
const LISTED_COLUMNS = 12;
const MAX_NAME_WIDTH = 180;
const SCORE_NAMES: Readonly<Record<string, string>> = {
  roc_auc: "ROC AUC",
  r2: "R²",
  accuracy: "Accuracy",
  custom: "Score",
};

/**
 * A selector's training and validation scores as columns are added, with the validation score's standard error,
 * the ranker's score on all columns, and the count that was chosen.
 *
 * @returns A standalone SVG.
 * @example plotSelectionCurve(new FeatureSelector().fit(X, y));
 */
export function plotSelectionCurve(selector: FeatureSelector<Estimator>, options?: AxesOptions): string {
  const settings = resolveOptions("plotSelectionCurve", AXES_RULES, options);
  if (!(selector instanceof FeatureSelector))
    throw notDrawable("plotSelectionCurve", "a fitted FeatureSelector", selector);
  const { curve: steps, baselineScore, selected, ranking, scoringName } = selector;
  const counts = steps.map(({ nFeatures }) => nFeatures);
  const training = steps.map(({ trainScore }) => trainScore);
  const validation = steps.map(({ validationScore }) => validationScore);
  const [lows, highs] = [-1, 1].map((sign) =>
    steps.map((step, i) => validation[i] + sign * step.standardError),
  );
  const hasBand = steps.some(({ standardError }) => standardError > 0);
  const chosen = counts.indexOf(selected.length);
  const width = innerWidth(settings);

  function draw(area: Area): Content {
    const { x, y, left, right, top, bottom } = area;
    const band = areaBetween<number>(
      (count) => x(count),
      (_, i) => y(lows[i]),
      (_, i) => y(highs[i]),
    ).digits(2);
    const flag = `${selected.length} kept`;
    const flagX = Math.min(x(selected.length), width - textWidth(flag, STRONG) / 2);
    const dotRadius = (right - left) / steps.length > 12 ? 3 : 1.5;
    return [
      hasBand && mark("path", { d: band(counts) ?? "", ...BAND }),
      line([left, y(baselineScore)], [right, y(baselineScore)], REFERENCE),
      line([x(selected.length), top], [x(selected.length), bottom], { stroke: "ink" }),
      label(flag, [flagX, top - 10], STRONG, { anchor: "middle" }),
      curve(area, counts, training, TRAINING),
      steps.length === 1 && circle([x(counts[0]), y(training[0])], 3, { fill: "orange" }),
      curve(area, counts, validation, VALIDATION),
      steps.map(({ nFeatures, feature, validationScore }, i) =>
        circle(
          [x(nFeatures), y(validationScore)],
          i === chosen ? 5.5 : dotRadius,
          i === chosen ? { fill: "paper", ...VALIDATION } : { fill: "blue" },
          tooltip(`${counted(nFeatures, "column")}, up to ${feature}: ${formatScore(validationScore)}`),
        ),
      ),
    ];
  }

  const score = SCORE_NAMES[scoringName] ?? `Score (${scoringName})`;
  const ranker = selector.options.ranker;
  const baseline = ranker === null || ranker instanceof Forest ? "Forest" : "Ranker";
  const kept = `${selected.length} of ${counted(ranking.length, "column")}`;
  const names = selected.slice(0, LISTED_COLUMNS).map((name) => shorten(name, MAX_NAME_WIDTH, BODY));
  const subtitle = sentences(
    `Keeps ${kept}${chosen < 0 ? "" : `, for a validation score of ${formatScore(validation[chosen])}`}.`,
    `${selected.length > 1 ? "They are" : "It is"}: ${names.join(", ")}${selected.length > names.length ? ` and ${selected.length - names.length} more` : ""}.`,
  );
  const isLong = counts[counts.length - 1] > MAX_LINEAR_COLUMNS;
  return render(settings, {
    title: "Score as columns are added",
    subtitle,
    description: `${score} against the number of columns. ${subtitle} The baseline is ${formatScore(baselineScore)}.`,
    keys: [
      lineKey("Validation", VALIDATION),
      hasBand && boxKey("± 1 standard error", BAND),
      lineKey("Training", TRAINING),
      lineKey(`${baseline} on all columns (${formatScore(baselineScore)})`, REFERENCE),
    ],
    body: chart({
      x: {
        label: settings.xLabel ?? `Columns, in the order added${isLong ? " (log scale)" : ""}`,
        domain: extent(counts),
        kind: isLong ? "log" : "count",
        isTight: true,
      },
      y: { label: settings.yLabel ?? score, domain: extent(training, lows, highs, [baselineScore]) },
      width,
      height: heightFor(width),
      top: 20,
      draw,
    }),
  });
}
