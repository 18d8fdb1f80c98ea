import { type OptionRules, type Resolved, resolveOptions } from "../../bindings/base/options.js";
import { arrayOf, aString, oneOf, orNull, rule, wholeNumber } from "../../bindings/base/rules.js";
import { counted, grouped } from "../../bindings/base/text.js";
import { aLabel } from "../../bindings/data/labels.js";
import { checkLimit } from "../../bindings/data/limits.js";
import { isList } from "../../bindings/data/list.js";
import type { PartialDependence } from "../../bindings/inspection/partial-dependence.js";
import { OUTPUT_UNITS } from "../../bindings/inspection/units.js";
import { chart, curve, heightFor } from "./draw/chart.js";
import { type Figure, innerWidth, render } from "./draw/figure.js";
import { heatmap, shadeKey } from "./draw/heatmap.js";
import { dotKey, lineKey } from "./draw/legend.js";
import { extent, formatColumn, formatInstant, formatWithin, rangeFormat } from "./draw/numbers.js";
import { rowChart } from "./draw/rows.js";
import { type Attributes, circle } from "./draw/svg.js";
import { aNumberList, hasFields, notDrawable } from "./input.js";
import { outputName } from "./names.js";
import { AXES_RULES, type AxesOptions } from "./options.js";
import { thinnedRows } from "./thinning.js";

export interface PlotPartialDependenceOptions extends AxesOptions {
  /** With `kind: "both"`, the most individual curves to draw. They are sampled at random. Default 50. */
  maxRows?: number;
}

type Settings = Resolved<PlotPartialDependenceOptions>;
type Drawing = Pick<Figure, "keys" | "body">;
type GridValue = number | string | boolean | Date | null;

const RULES: OptionRules<PlotPartialDependenceOptions> = {
  ...AXES_RULES,
  maxRows: [wholeNumber(0, 1000), 50],
};

const FIELDS = {
  features: arrayOf(aString),
  gridValues: arrayOf(
    rule<ArrayLike<GridValue>>(
      "a list of values",
      (value) => isList(value) && value.length > 0 && Array.from(value).every(isGridValue),
    ),
  ),
  average: aNumberList,
};

const MEAN: Attributes = { stroke: "blue", "stroke-width": 2.5 };
const ONE_ROW: Attributes = { stroke: "rule", "stroke-width": 1, opacity: 0.5 };
const MEAN_DOT: Attributes = { fill: "blue", stroke: "paper" };
const ROW_DOT: Attributes = { fill: "rule", opacity: 0.5 };
/** Up to this many values, each gets a dot on the line. */
const MAX_DOTS = 20;
const MAX_POINTS = 40_000;

/**
 * The mean prediction as one column varies: a line for numbers and dates, and a row for each value otherwise. A pair of
 * columns gets a shaded grid.
 *
 * @returns A standalone SVG.
 * @example plotPartialDependence(partialDependence(forest, X, "Age", { kind: "both" }));
 */
export function plotPartialDependence(
  result: PartialDependence,
  options?: PlotPartialDependenceOptions,
): string {
  const settings = resolveOptions("plotPartialDependence", RULES, options);
  if (!isResult(result))
    throw notDrawable("plotPartialDependence", "the result of partialDependence", result);
  const { features, gridValues, average, individual } = result;
  checkLimit("points", average.length, MAX_POINTS, "Lower gridResolution.");
  const grids = gridValues.map((values) => Array.from<GridValue>(values));
  const curves = grids.length === 1 && individual ? individual.data : new Float64Array();
  const rowCount = curves.length / average.length;
  const rows = thinnedRows(rowCount, settings.maxRows).map((row) =>
    curves.slice(row * average.length, (row + 1) * average.length),
  );
  const draw = grids[0].every(isOnAxis) ? asLine : asRows;
  const [least, greatest] = formatEnds(average);
  return render(settings, {
    title: `Partial dependence on ${features.join(" and ")}`,
    subtitle: "",
    description: `As ${features.join(" and ")} ${grids.length > 1 ? "vary" : "varies"}, the mean prediction runs from ${least} to ${greatest}.`,
    ...(grids.length > 1 ? asGrid(result, grids, settings) : draw(result, grids[0], rows, settings)),
    note:
      rows.length > 0 &&
      rows.length < rowCount &&
      `A random ${grouped(rows.length)} of ${counted(rowCount, "row")} are drawn; the mean uses all.`,
  });
}

function outputLabel({ unit = "target", class: label = null }: PartialDependence, isMean: boolean): string {
  const name = unit === "target" ? "prediction" : outputName(unit, label);
  return isMean ? `Mean ${name}` : name[0].toUpperCase() + name.slice(1);
}

function isGridValue(value: unknown): boolean {
  return (
    value === null || isOnAxis(value) || Number.isNaN(value) || ["string", "boolean"].includes(typeof value)
  );
}

function isOnAxis(value: unknown): boolean {
  return Number.isFinite(value instanceof Date ? value.getTime() : value);
}

function isResult(value: unknown): boolean {
  if (!hasFields(value, FIELDS)) return false;
  const { features, gridValues, average } = value;
  const { individual, unit = "target", class: label = null } = value as Record<string, unknown>;
  return (
    oneOf(...OUTPUT_UNITS).accepts(unit) &&
    orNull(aLabel).accepts(label) &&
    [1, 2].includes(features.length) &&
    gridValues.length === features.length &&
    average.length === gridValues.reduce((count, { length }) => count * length, 1) &&
    (!individual ||
      (hasFields(individual, { data: aNumberList }) && individual.data.length % average.length === 0))
  );
}

function asLine(
  result: PartialDependence,
  grid: GridValue[],
  rows: Float64Array[],
  settings: Settings,
): Drawing {
  const { features, average } = result;
  // Custom values come in any order.
  const order = [...grid.keys()].sort((a, b) => Number(grid[a]) - Number(grid[b]));
  const xs = order.map((i) => Number(grid[i]));
  const [mean, ...own] = [average, ...rows].map((values) => order.map((i) => values[i]));
  const width = innerWidth(settings);
  const kind = grid[0] instanceof Date ? "date" : xs.every(Number.isInteger) ? "count" : "number";
  return {
    keys: rows.length > 0 ? [lineKey("Mean", MEAN), lineKey("One row", ONE_ROW)] : [],
    body: chart({
      x: { label: settings.xLabel ?? features[0], domain: extent(xs), kind, isTight: true },
      y: {
        label: settings.yLabel ?? outputLabel(result, rows.length === 0),
        domain: extent(mean, ...own),
      },
      width,
      height: heightFor(width),
      draw: (area) => [
        own.map((ys) => curve(area, xs, ys, ONE_ROW)),
        curve(area, xs, mean, MEAN),
        xs.length <= MAX_DOTS && xs.map((x, i) => circle([area.x(x), area.y(mean[i])], 4, MEAN_DOT)),
      ],
    }),
  };
}

function asRows(
  result: PartialDependence,
  grid: GridValue[],
  rows: Float64Array[],
  settings: Settings,
): Drawing {
  const { average } = result;
  const figures = formatColumn(Array.from(average));
  const lines = namesOf(grid).map((name, i) => ({
    name,
    figure: figures[i],
    draw: (x: (value: number) => number) => [
      rows.map((values) => circle([x(values[i]), 0], 2.5, ROW_DOT)),
      circle([x(average[i]), 0], 5.5, MEAN_DOT),
    ],
  }));
  const label = settings.xLabel ?? outputLabel(result, rows.length === 0);
  return {
    keys: rows.length > 0 ? [dotKey("Mean", MEAN_DOT, 5), dotKey("One row", ROW_DOT, 2.5)] : [],
    body: rowChart(lines, { label, domain: extent(average, ...rows) }, { width: innerWidth(settings) }),
  };
}

/** The first column runs from left to right, and the second upwards. */
function asGrid(result: PartialDependence, [along, up]: GridValue[][], settings: Settings): Drawing {
  const { features, average } = result;
  const [least, greatest] = extent(average);
  const figures = formatColumn(Array.from(average));
  const cells = figures.map((_, cell) => {
    // Cells come row after row from the top, whereas in `average` the second column varies fastest.
    const at = (cell % along.length) * up.length + up.length - 1 - Math.floor(cell / along.length);
    return { shade: (average[at] - least) / (greatest - least || 1), text: figures[at] };
  });
  return {
    keys: [shadeKey(outputLabel(result, true), formatEnds(average))],
    body: heatmap(
      { label: settings.xLabel ?? features[0], names: namesOf(along) },
      { label: settings.yLabel ?? features[1], names: namesOf(up).reverse() },
      cells,
      innerWidth(settings),
    ),
  };
}

function formatEnds(values: ArrayLike<number>): [least: string, greatest: string] {
  const ends = extent(values);
  const format = rangeFormat(ends);
  return [format(ends[0]), format(ends[1])];
}

function namesOf(grid: readonly GridValue[]): string[] {
  const [least, greatest] = extent(grid.filter(isOnAxis).map(Number));
  return grid.map((point) => {
    if (point === null || Number.isNaN(point)) return "missing";
    if (point instanceof Date) return formatInstant(point.getTime());
    return typeof point === "number"
      ? formatWithin(point, (greatest - least) / (4 * grid.length))
      : String(point);
  });
}
