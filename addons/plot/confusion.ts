import { sum } from "../../bindings/base/arrays.js";
import { type OptionRules, resolveOptions } from "../../bindings/base/options.js";
import { arrayOf } from "../../bindings/base/rules.js";
import { aLabel } from "../../bindings/data/labels.js";
import { checkLimit } from "../../bindings/data/limits.js";
import { isList } from "../../bindings/data/list.js";
import type { ConfusionMatrix } from "../../bindings/metrics/confusion.js";
import { innerWidth, render } from "./draw/figure.js";
import { heatmap, shadeKey } from "./draw/heatmap.js";
import { extent, formatNumber } from "./draw/numbers.js";
import { aNumberList, hasFields, notDrawable } from "./input.js";
import { nameClasses } from "./names.js";
import { AXES_RULES, type AxesOptions, CLASS_NAMES, type ClassNameOptions } from "./options.js";

export interface PlotConfusionOptions extends AxesOptions, ClassNameOptions {}

const RULES: OptionRules<PlotConfusionOptions> = { ...AXES_RULES, classNames: CLASS_NAMES };

const EXPECTED = "the result of confusionMatrix";
const MAX_CLASSES = 100;

/**
 * How often each class was predicted as each class. A cell is shaded by its share of its row, so the errors on a rare
 * class show as clearly as those on a common one.
 *
 * @returns A standalone SVG.
 * @example plotConfusion(confusionMatrix(yTest, model.predict(XTest)));
 */
export function plotConfusion(matrix: ConfusionMatrix, options?: PlotConfusionOptions): string {
  // Labels and predictions in place of a matrix would otherwise be reported as bad options.
  if (isList(matrix)) throw notDrawable("plotConfusion", EXPECTED, matrix);
  const settings = resolveOptions("plotConfusion", RULES, options);
  if (
    !hasFields(matrix, { data: aNumberList, classes: arrayOf(aLabel) }) ||
    matrix.classes.length === 0 ||
    matrix.data.length !== matrix.classes.length ** 2 ||
    extent(matrix.data)[0] < 0
  )
    throw notDrawable("plotConfusion", EXPECTED, matrix);
  const size = matrix.classes.length;
  checkLimit("classes", size, MAX_CLASSES, "Choose some with the option labels of confusionMatrix.");
  const names = nameClasses("plotConfusion", matrix.classes, settings.classNames);
  const values = Array.from(matrix.data);
  const totals = names.map((_, i) => sum(values.slice(i * size, (i + 1) * size)));
  const areShares = values.every((value) => value <= 1) && !values.every(Number.isInteger);
  const cells = values.map((value, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    return {
      shade: value / (totals[i] || 1),
      text: areShares ? value.toFixed(2) : formatNumber(value),
      tooltip: value > 0 ? `${names[i]}, predicted as ${names[j]}: ${formatNumber(value)}` : undefined,
    };
  });
  const hits = names.map(
    (name, i) => `${name} ${formatNumber(values[i * size + i])} of ${formatNumber(totals[i])}`,
  );
  return render(settings, {
    title: "Confusion matrix",
    subtitle: "",
    description: `True against predicted classes. Predicted correctly: ${hits.join(", ")}.`,
    keys: [shadeKey("Share of the true class", ["0%", "100%"])],
    body: heatmap(
      { label: settings.xLabel ?? "Predicted class", names },
      { label: settings.yLabel ?? "True class", names },
      cells,
      innerWidth(settings),
    ),
  });
}
