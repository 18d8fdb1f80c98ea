import { resolveOptions } from "../../bindings/base/options.js";
import { aFiniteNumber, arrayOf, aString } from "../../bindings/base/rules.js";
import type { PermutationImportances } from "../../bindings/inspection/permutation.js";
import type { Estimator } from "../../bindings/models/base/estimator.js";
import { FeatureSelector } from "../../bindings/workflows/selection/feature-selector.js";
import { innerWidth, render } from "./draw/figure.js";
import { boxKey, type Key } from "./draw/legend.js";
import { formatColumn, formatNumber } from "./draw/numbers.js";
import { type Bar, BEHIND_WHISKER, barChart, topNote, whiskerKey } from "./draw/rows.js";
import { aNumberList, hasFields, notDrawable } from "./input.js";
import { LIST_RULES, type ListOptions } from "./options.js";

/** A fitted tree model, the result of `permutationImportance`, a fitted selector, or its `ranking`. */
export type ImportanceSource =
  | (Estimator & { readonly featureImportances: Float64Array })
  | Omit<PermutationImportances, "importances">
  | FeatureSelector<Estimator>
  | readonly { readonly feature: string; readonly importance: number }[];

interface Wording {
  readonly title: string;
  readonly subtitle: string;
  readonly axis: string;
}

const IMPURITY: Wording = {
  title: "Impurity importance",
  subtitle: "Measured on the training rows. It favours columns with many values.",
  axis: "Share of the impurity removed",
};
const GAIN: Wording = { ...IMPURITY, title: "Gain importance", axis: "Share of the loss removed" };
const PERMUTATION: Wording = {
  title: "Permutation importance",
  subtitle: "How much worse the model does when one column is shuffled",
  axis: "Drop in score",
};
const OF_RANKER: Wording = {
  ...PERMUTATION,
  subtitle: "How much worse the ranker does on unseen rows when one column is shuffled",
};
const UNKNOWN: Wording = { title: "Feature importance", subtitle: "", axis: "Importance" };

/**
 * The most important columns, as bars. The titles say which kind of importance it is.
 *
 * @returns A standalone SVG.
 * @example plotImportances(permutationImportance(forest, XTest, yTest), { top: 10 });
 */
export function plotImportances(source: ImportanceSource, options?: ListOptions): string {
  const settings = resolveOptions("plotImportances", LIST_RULES, options);
  const { bars, wording, keys } = read(source);
  const shown = bars.sort((a, b) => b.value - a.value).slice(0, settings.top);
  const leaders = shown.slice(0, 5).map(({ name, value }) => `${name} (${formatNumber(value)})`);
  return render(settings, {
    ...wording,
    description: `Bars of ${wording.title.toLowerCase()}, led by ${leaders.join(", ")}.`,
    keys,
    body: barChart(shown, settings.xLabel ?? wording.axis, innerWidth(settings), figuresOf(shown)),
    note: topNote(shown.length, bars.length),
  });
}

/** One column often dwarfs the rest. A value that the shared decimals leave under two significant digits gets two. */
function figuresOf(bars: readonly Bar[]): string[] {
  const values = bars.map(({ value }) => value);
  return formatColumn(values).map((text, i) =>
    values[i] === 0 || /[1-9].*\d/.test(text) ? text : formatNumber(values[i], 2),
  );
}

function read(source: unknown): { bars: Bar[]; wording: Wording; keys?: Key[] } {
  if (source instanceof FeatureSelector) {
    const kept = new Set(source.selected);
    return {
      bars: read(source.ranking).bars.map((bar) => (kept.has(bar.name) ? bar : { ...bar, color: "rule" })),
      wording: source.options.importance === "impurity" ? wordingOf(source.options.ranker) : OF_RANKER,
      keys: [boxKey("Selected", { fill: "blue" }), boxKey("Left out", { fill: "rule" })],
    };
  }
  const isRanked = (entry: unknown) => hasFields(entry, { feature: aString, importance: aFiniteNumber });
  if (Array.isArray(source) && source.length > 0 && Array.from(source).every(isRanked)) {
    const bars = source.map(
      ({ feature, importance }): Bar => ({ name: feature, value: importance, color: "blue" }),
    );
    return { bars, wording: UNKNOWN };
  }
  const aNameList = arrayOf(aString);
  if (hasFields(source, { featureNamesIn: aNameList, featureImportances: aNumberList })) {
    const { featureNamesIn, featureImportances: values } = source;
    return {
      bars: featureNamesIn.map((name, j) => ({ name, value: values[j], color: "blue" })),
      wording: wordingOf(source),
    };
  }
  if (hasFields(source, { features: aNameList, importancesMean: aNumberList, importancesStd: aNumberList })) {
    const { features, importancesMean: means, importancesStd: spreads } = source;
    if (features.length > 0 && means.length === features.length && spreads.length === features.length) {
      return {
        bars: features.map((name, j) => ({
          name,
          value: means[j],
          interval: [means[j] - spreads[j], means[j] + spreads[j]],
          color: "blue",
        })),
        wording: PERMUTATION,
        keys: [
          boxKey("Mean over the shuffles", { fill: "blue", opacity: BEHIND_WHISKER }),
          whiskerKey("± 1 standard deviation"),
        ],
      };
    }
  }
  throw notDrawable(
    "plotImportances",
    "a tree model, a FeatureSelector, its ranking or the result of permutationImportance",
    source,
  );
}

/** Boosted and imported trees have gains, not impurities. */
function wordingOf(model: unknown): Wording {
  return hasFields(model, { kind: aString }) && /^(HistGradientBoosting|AutoBoost|Imported)/.test(model.kind)
    ? GAIN
    : IMPURITY;
}
