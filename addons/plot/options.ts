import { CoppiceError } from "../../bindings/base/errors.js";
import type { OptionRules } from "../../bindings/base/options.js";
import { arrayOf, aString, oneOf, orNull, type Rule, rule, wholeNumber } from "../../bindings/base/rules.js";
import { counted, show, showList } from "../../bindings/base/text.js";
import type { Label } from "../../bindings/data/labels.js";
import { isList } from "../../bindings/data/list.js";
import { innerModelHint } from "../../bindings/models/base/estimator.js";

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

/** A bare number or boolean would not read as the name of a class. */
export function className(label: Label): string {
  return typeof label === "string" ? label : `class ${label}`;
}

export function nameClasses(
  owner: string,
  classes: readonly Label[],
  given: readonly string[] | null,
): readonly string[] {
  if (given === null) return classes.map(className);
  if (given.length === classes.length) return given;
  const known = classes.length > 0 ? `the classes are ${showList(classes)}` : "the target has no classes";
  throw new CoppiceError(
    "INVALID_OPTION",
    `${owner}: classNames has ${counted(given.length, "name")}, but ${known}.`,
  );
}

/** The error for a first argument that is not what `owner` draws. */
export function notDrawable(owner: string, expected: string, value: unknown): CoppiceError {
  return new CoppiceError(
    "INVALID_INPUT",
    `${owner} takes ${expected}, but got ${show(value)}.${innerModelHint(value)}`,
  );
}

/** An array or a typed array, as a result has them before and after a trip through a worker. */
export const aNumberList: Rule<ArrayLike<number>> = rule(
  "a list of finite numbers",
  (value) => isList(value) && Array.prototype.every.call(value, Number.isFinite),
);

/** Whether `value` has these fields, whatever else it has. */
export function hasFields<T>(value: unknown, fields: { [K in keyof T]: Rule<T[K]> }): value is T {
  return (
    typeof value === "object" &&
    value !== null &&
    Object.entries<Rule<unknown>>(fields).every(([key, each]) => each.accepts(Reflect.get(value, key)))
  );
}
