import { CoppiceError } from "../../bindings/base/errors.js";
import { type OptionRules, resolveOptions } from "../../bindings/base/options.js";
import { aBoolean } from "../../bindings/base/rules.js";
import { counted } from "../../bindings/base/text.js";
import type { Label } from "../../bindings/data/labels.js";
import { targetKindOf } from "../../bindings/data/target.js";
import { CLASS, chosenClass } from "../../bindings/inspection/chosen-class.js";
import { unwrap } from "../../bindings/inspection/unwrap.js";
import type { Estimator } from "../../bindings/models/base/estimator.js";
import { LinearRegression } from "../../bindings/models/linear/linear-regression.js";
import { LogisticRegression } from "../../bindings/models/linear/logistic-regression.js";
import type { Coefficient } from "../../bindings/models/linear/terms.js";
import { FeatureSelector } from "../../bindings/workflows/selection/feature-selector.js";
import { innerWidth, render } from "./draw/figure.js";
import { boxKey } from "./draw/legend.js";
import { extent, formatSigned } from "./draw/numbers.js";
import { type Bar, barChart, whiskerKey } from "./draw/rows.js";
import { sentences } from "./draw/text.js";
import { notDrawable } from "./input.js";
import { nameClasses, outputName } from "./names.js";
import { CLASS_NAMES, type ClassNameOptions, LIST_RULES, type ListOptions } from "./options.js";

export interface PlotCoefficientsOptions extends ListOptions, ClassNameOptions {
  /** The class whose coefficients to draw. Default `null`: the second of two classes, or all if there are more. */
  class?: Label | null;
  /**
   * Draws numeric coefficients per standard deviation of their columns, so that bars are comparable. Default `false`.
   */
  standardize?: boolean;
}

const RULES: OptionRules<PlotCoefficientsOptions> = {
  ...LIST_RULES,
  class: CLASS,
  classNames: CLASS_NAMES,
  standardize: [aBoolean, false],
};

/**
 * The largest coefficients of a linear model, or of the one in a pipeline, search or selector, as bars with their 95%
 * intervals.
 *
 * @returns A standalone SVG.
 * @example plotCoefficients(new LogisticRegression().fit(X, y), { classNames: ["benign", "malignant"] });
 */
export function plotCoefficients(model: Estimator, options?: PlotCoefficientsOptions): string {
  const settings = resolveOptions("plotCoefficients", RULES, options);
  const linear = linearModelOf(model);
  if (!linear)
    throw notDrawable(
      "plotCoefficients",
      "a linear model, or a pipeline or selector that ends in one",
      model,
    );
  const classes: readonly Label[] = linear instanceof LogisticRegression ? linear.classes : [];
  const names = nameClasses("plotCoefficients", classes, settings.classNames);
  const isMulticlass = targetKindOf(classes.length) === "multiclass";
  const showsAll = isMulticlass && settings.class === null;
  const chosen = showsAll ? null : chosenClass("plotCoefficients", classes, settings.class);

  const all: readonly Coefficient[] = linear.coefficients;
  const listed = isMulticlass && chosen !== null ? all.filter((each) => each.class === classes[chosen]) : all;
  // Two classes share one set of coefficients, which is that of the second.
  const sign = classes.length === 2 && chosen === 0 ? -1 : 1;
  const bars = listed
    .map((each): Bar => {
      const { name, feature, coef, lower, upper, class: label } = each;
      const category = name.slice(feature.length).replace("=", "= ");
      const factor = sign * (settings.standardize ? deviationOf(each) : 1);
      return {
        name: feature,
        detail: showsAll ? `${category} for ${names[classes.indexOf(label as Label)]}`.trim() : category,
        value: factor * coef,
        color: factor * coef > 0 ? "orange" : "blue",
        interval: lower === null || upper === null ? undefined : extent([factor * lower, factor * upper]),
      };
    })
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .slice(0, settings.top);
  const withInterval = bars.filter(({ interval }) => interval).length;
  const figures = bars.map(({ value }) => formatSigned(value));

  let output = classes.length === 0 ? outputName("target", null) : "class’s score";
  if (classes.length > 0 && chosen !== null)
    output = outputName(classes.length === 2 ? "log odds" : "score", names[chosen]);
  const leaders = bars.slice(0, 5).map(({ name, detail }, i) => `${name} ${detail} (${figures[i]})`);
  return render(settings, {
    title: "Coefficients",
    subtitle: settings.standardize
      ? "Numeric columns are per standard deviation. A category is compared with the average category."
      : "Each is in its own column’s units, so a longer bar need not matter more.",
    description: `Bars of a linear model's coefficients, led by ${leaders.join(", ")}.`,
    keys: [
      boxKey("Positive", { fill: "orange" }),
      boxKey("Negative", { fill: "blue" }),
      withInterval > 0 && whiskerKey("95% interval"),
    ],
    body: barChart(
      bars,
      settings.xLabel ?? `Change ${settings.standardize ? "" : "per unit "}in the ${output}`,
      innerWidth(settings),
      figures,
    ),
    note: sentences(
      bars.length < listed.length &&
        `The largest ${bars.length} of ${counted(listed.length, "coefficient")}.`,
      withInterval < bars.length && "No interval is drawn where it would mislead.",
    ),
  });
}

/** The linear model behind `model`'s predictions, if there is one. */
export function linearModelOf(model: object): LinearRegression | LogisticRegression | null {
  // A selector that corrects its model's probabilities has the same coefficients.
  const { estimator } = unwrap(model);
  const last = estimator instanceof FeatureSelector ? estimator.estimator : estimator;
  return last instanceof LinearRegression || last instanceof LogisticRegression ? last : null;
}

/** The standard deviation of a coefficient's column, or 1 for a category. */
function deviationOf({ name, feature, coef, perStandardDeviation }: Coefficient): number {
  if (perStandardDeviation !== null) return perStandardDeviation / coef || 0;
  if (name !== feature) return 1;
  throw new CoppiceError(
    "UNSUPPORTED",
    "plotCoefficients: standardize needs the columns' deviations, which a model saved in format 1 lacks. Fit it again.",
  );
}
