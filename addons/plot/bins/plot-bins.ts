import { sum } from "../../../bindings/base/arrays.js";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { type OptionRules, resolveOptions } from "../../../bindings/base/options.js";
import { counted } from "../../../bindings/base/text.js";
import { findClass, type Label } from "../../../bindings/data/labels.js";
import { POS_LABEL } from "../../../bindings/metrics/options.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import type { Binning } from "../../../bindings/models/binning/binning.js";
import { describeBins, describeProfile } from "../../../bindings/models/binning/report.js";
import { TreeBinner } from "../../../bindings/models/binning/tree-binner.js";
import { OTHER } from "../../../bindings/models/trees/conditions.js";
import { REFERENCE } from "../draw/chart.js";
import { innerWidth, render } from "../draw/figure.js";
import { boxKey, dotKey, lineKey } from "../draw/legend.js";
import { extent, formatNumber, formatShare, rangeFormat } from "../draw/numbers.js";
import { circle, tooltip } from "../draw/svg.js";
import { notDrawable } from "../input.js";
import { nameClasses } from "../names.js";
import { AXES_RULES, type AxesOptions, CLASS_NAMES, type ClassNameOptions } from "../options.js";
import { groups } from "./groups.js";
import { ranges } from "./ranges.js";
import { DOT, INTERVAL, intervalOf, MEAN, type Scene } from "./scene.js";

export interface PlotBinsOptions extends AxesOptions, ClassNameOptions {
  /** The class whose share is drawn. Default `null`: the binner's `posLabel`. */
  class?: Label | null;
}

const RULES: OptionRules<PlotBinsOptions> = { ...AXES_RULES, classNames: CLASS_NAMES, class: POS_LABEL };

const DESCRIBED_BINS = 12;

/**
 * The target against a binned variable, with the cuts and each bin's mean and its interval. Groups of categories get a
 * row each; `yLabel` names the target in both forms.
 *
 * @returns A standalone SVG.
 * @example plotBins(new TreeBinner({ nBins: 4 }).fit(X.select("Age"), y), { classNames: ["died", "survived"] });
 */
export function plotBins(binner: TreeBinner, options?: PlotBinsOptions): string {
  const settings = resolveOptions("plotBins", RULES, options);
  if (!(binner instanceof TreeBinner)) throw notDrawable("plotBins", "a fitted TreeBinner", binner);
  const { binning } = stateOf(binner);
  const { field, range, cuts } = binning;
  const shown = shownClass(binning, settings.class);
  const name = nameClasses("plotBins", binning.classes, settings.classNames)[shown];
  const targetLabel = settings.yLabel ?? (name === undefined ? "Mean of the target" : `Share of ${name}`);
  const scene = sceneOf(binning, shown, targetLabel, innerWidth(settings));

  const variable = settings.xLabel ?? binner.featureName ?? "Value";
  const hasRanges = field.type !== "boolean" && range[0] < range[1];
  const filled = scene.bins.filter(({ count }) => count > 0);
  const missingBins = filled.filter(({ isMissing }) => isMissing).length;
  const rowCount = sum(filled.map(({ count }) => count));
  const means = filled.slice(0, DESCRIBED_BINS).map((bin) => `${bin.label}: ${scene.format(bin.mean)}`);
  const { informationValue } = binner;
  const hasPool = binning.commonest.includes(field.categories.length);
  return render(settings, {
    title: `${variable} in ${counted(filled.length - missingBins, "bin")}${missingBins ? ", and one for missing values" : ""}`,
    subtitle:
      counted(rowCount, "row") +
      (informationValue === null ? "" : `, information value ${formatNumber(informationValue)}`),
    description: `${targetLabel} by ${variable}. ${means.join("; ")}.`,
    keys: [
      lineKey("Whole bin", MEAN),
      filled.some(intervalOf) && boxKey("Its 95% interval", INTERVAL),
      scene.profile.length > 0 &&
        dotKey(`${field.type === "text" ? "Category" : "Slice"}, sized by its rows`, DOT),
      hasRanges && cuts.length > 0 && lineKey("Cut", REFERENCE),
    ],
    body: hasRanges ? ranges(scene, variable) : groups(scene),
    note:
      hasPool &&
      `${OTHER} is the pool of rare categories. The column has many, and these have too few rows to be told apart.`,
  });
}

function shownClass({ classes, positive }: Binning, wanted: Label | null): number {
  if (wanted === null) return positive;
  if (classes.length > 0) return findClass(classes, wanted);
  throw new CoppiceError(
    "INVALID_OPTION",
    "plotBins: class names a class, but this binner read y as numbers. Drop it.",
  );
}

function sceneOf(binning: Binning, shown: number, label: string, width: number): Scene {
  const bins = describeBins(binning, shown);
  const profile = describeProfile(binning, shown);
  const filled = bins.filter(({ count }) => count > 0);
  const isShare = binning.classes.length > 0;
  const format = isShare ? formatShare : rangeFormat(extent(filled.map(({ mean }) => mean)));
  const domain = extent(
    [...filled, ...profile].map(({ mean }) => mean),
    filled.flatMap((bin) => intervalOf(bin) ?? []),
    isShare ? [0] : [],
  );
  const [, most] = extent(profile.map(({ count }) => count));
  return {
    binning,
    bins,
    profile,
    format,
    width,
    target: { label, domain, kind: isShare ? "share" : "number" },
    dot({ category, count, mean }, at) {
      const text = `${category === null ? "" : `${category}: `}${format(mean)} in ${counted(count, "row")}`;
      return circle(at, Math.max(5.5 * Math.sqrt(count / most), 1.5), DOT, tooltip(text));
    },
  };
}
