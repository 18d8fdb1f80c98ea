import type { OptionRules } from "../../bindings/base/options.js";
import { arrayOf, aString, oneOf, orNull, wholeNumber } from "../../bindings/base/rules.js";

/** The options of every plot. */
export interface PlotOptions {
  /** The heading, which is also the picture's accessible name. `""` draws none. Default `null`: the plot's own. */
  title?: string | null;
  /** The line below the heading. `""` draws none. Default `null`: the plot's own. */
  subtitle?: string | null;
  /** `"auto"` is dark on a page whose `color-scheme` is dark, and light elsewhere. Default `"auto"`. */
  theme?: "auto" | "light" | "dark";
}

/** The options of every plot but the tree, whose size follows from its nodes. */
export interface ChartOptions extends PlotOptions {
  /** In pixels, from 300. The height follows from the content. Default 720. */
  width?: number;
  /** The label of the horizontal axis. Default `null`: the plot's own. */
  xLabel?: string | null;
}

/** The options of a plot with two axes. */
export interface AxesOptions extends ChartOptions {
  /** The label of the vertical axis. Default `null`: the plot's own. */
  yLabel?: string | null;
}

/** The options of a plot that lists columns. */
export interface ListOptions extends ChartOptions {
  /** How many to list, the largest first. Default 20. */
  top?: number;
}

export interface ClassNameOptions {
  /** What to call each class, in the order of the model's `classes`. Default `null`: the labels. */
  classNames?: readonly string[] | null;
}

const TEXT = [orNull(aString), null] as const;

export const PLOT_RULES: OptionRules<PlotOptions> = {
  title: TEXT,
  subtitle: TEXT,
  theme: [oneOf("auto", "light", "dark"), "auto"],
};
const CHART_RULES: OptionRules<ChartOptions> = {
  ...PLOT_RULES,
  width: [wholeNumber(300, 10_000), 720],
  xLabel: TEXT,
};
export const AXES_RULES: OptionRules<AxesOptions> = { ...CHART_RULES, yLabel: TEXT };
export const LIST_RULES: OptionRules<ListOptions> = { ...CHART_RULES, top: [wholeNumber(1, 10_000), 20] };
export const CLASS_NAMES = [orNull(arrayOf(aString)), null] as const;
