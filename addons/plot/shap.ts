import { midRanks } from "../../bindings/base/arrays.js";
import { CoppiceError } from "../../bindings/base/errors.js";
import { check, type OptionRules, type Resolved, resolveOptions } from "../../bindings/base/options.js";
import {
  aFiniteNumber,
  arrayOf,
  aString,
  instanceOf,
  oneOf,
  orNull,
  wholeNumber,
} from "../../bindings/base/rules.js";
import { counted } from "../../bindings/base/text.js";
import { type Column, cellAt } from "../../bindings/data/column.js";
import { aLabel } from "../../bindings/data/labels.js";
import { Matrix } from "../../bindings/data/matrix.js";
import { columnsOf, Table } from "../../bindings/data/table.js";
import type { ShapValues } from "../../bindings/inspection/shap.js";
import { OUTPUT_UNITS } from "../../bindings/inspection/units.js";
import { type Color, RAMP } from "./draw/colors.js";
import { type Figure, innerWidth, render } from "./draw/figure.js";
import { boxKey, dotKey, rampKey } from "./draw/legend.js";
import {
  extent,
  formatColumn,
  formatInstant,
  formatNumber,
  formatSigned,
  formatWithin,
} from "./draw/numbers.js";
import { type Row, rowChart, topNote } from "./draw/rows.js";
import { type Content, circle, line, rectangle } from "./draw/svg.js";
import { sentences } from "./draw/text.js";
import { hasFields, notDrawable } from "./input.js";
import { outputName } from "./names.js";
import { LIST_RULES, type ListOptions } from "./options.js";
import { thinnedRows, thinningNote } from "./thinning.js";

export interface PlotShapOptions extends ListOptions {
  /** The one row to explain, counted from 0. Default `null`: all rows. */
  row?: number | null;
  /** The most rows to draw as dots. More are thinned at random. Default 400. */
  maxPoints?: number;
}

type Settings = Resolved<PlotShapOptions>;

const RULES: OptionRules<PlotShapOptions> = {
  ...LIST_RULES,
  row: [orNull(wholeNumber(0)), null],
  maxPoints: [wholeNumber(1, 10_000), 400],
};
const FIELDS = {
  values: instanceOf(Matrix, "a Matrix"),
  baseValue: aFiniteNumber,
  unit: oneOf(...OUTPUT_UNITS),
  class: orNull(aLabel),
  features: arrayOf(aString),
  data: instanceOf(Table, "a Table"),
};

const SWARM_HEIGHT = 30;
const DOT_RADIUS = 2.25;
const STEP_HEIGHT = 26;
/** How far the line from the first or last step reaches into the next row, to meet its dot. */
const TO_LEVEL = 9;
const UNORDERED: Color = "rule";

/**
 * SHAP values. Many rows become a swarm of dots for each column, coloured by the column's value. One row becomes
 * the steps that lead from the base value to its prediction.
 *
 * @returns A standalone SVG.
 * @example plotShap(shapValues(forest, XTest), { row: 0 });
 */
export function plotShap(result: ShapValues, options?: PlotShapOptions): string {
  const settings = resolveOptions("plotShap", RULES, options);
  if (!hasFields(result, FIELDS) || !isAligned(result))
    throw notDrawable("plotShap", "the result of shapValues", result);
  const { rowCount } = result.data;
  if (rowCount === 0) throw new CoppiceError("TOO_FEW_ROWS", "plotShap got no rows. Explain at least one.");
  if (settings.row === null && rowCount > 1) return render(settings, swarms(result, settings));
  const row = check("plotShap", "row", wholeNumber(0, rowCount - 1), settings.row ?? 0);
  return render(settings, waterfall(result, row, settings));
}

function isAligned({ values: { shape }, features, data }: ShapValues): boolean {
  return (
    shape[0] === data.rowCount &&
    shape[1] > 0 &&
    shape[1] === features.length &&
    shape[1] === data.names.length
  );
}

function swarms(result: ShapValues, settings: Settings): Figure {
  const { values, features, data } = result;
  const [rowCount, width] = values.shape;
  const sizes = new Float64Array(width);
  for (let at = 0; at < values.data.length; at++) sizes[at % width] += Math.abs(values.data[at]) / rowCount;
  const shown = largestFirst(sizes).slice(0, settings.top);
  const columns = columnsOf(data);
  const picked = thinnedRows(rowCount, settings.maxPoints);
  const effects = shown.map((j) => picked.map((row) => values.data[row * width + j]));
  const colors = shown.map((j) => colorsByRank(columns[j], picked));
  const figures = formatColumn(shown.map((j) => sizes[j]));
  const rows = shown.map(
    (j, i): Row => ({
      name: features[j],
      detail: columns[j].categories.length === 2 ? `high: ${columns[j].categories[1]}` : undefined,
      figure: figures[i],
      draw: (x) =>
        swarm(
          effects[i].map((effect) => x(effect)),
          colors[i],
        ),
    }),
  );
  const axis = {
    label: settings.xLabel ?? `SHAP value: the effect on the ${outputName(result.unit, result.class)}`,
    domain: extent(...effects, [0]),
    isTight: true,
  };
  const leaders = shown.slice(0, 5).map((j) => features[j]);
  return {
    title: "How each column moves the predictions",
    subtitle: "A dot for each row. At the right, the mean absolute SHAP value.",
    description: `SHAP values of ${counted(rowCount, "row")}, led by ${leaders.join(", ")}.`,
    keys: [
      colors.flat().some((color) => color !== UNORDERED) &&
        rampKey(
          "Column’s value",
          ["low", "high"],
          RAMP.map((fill) => ({ fill })),
        ),
      colors.flat().includes(UNORDERED) && dotKey("Text or missing", { fill: UNORDERED }),
    ],
    body: rowChart(rows, axis, { width: innerWidth(settings), rowHeight: SWARM_HEIGHT, origin: 0 }),
    note: sentences(
      topNote(shown.length, width),
      thinningNote(picked.length, rowCount, "the order and the means"),
    ),
  };
}

/** Dots that would cover each other pile up on both sides of the row's middle, squeezed to fit its height. */
function swarm(positions: readonly number[], colors: readonly Color[]): Content {
  const piles = new Map<number, number>();
  const levels = positions.map((position) => {
    const slot = Math.round(position / (2 * DOT_RADIUS));
    const count = piles.get(slot) ?? 0;
    piles.set(slot, count + 1);
    return Math.ceil(count / 2) * (count % 2 ? 1 : -1);
  });
  const step = Math.min((SWARM_HEIGHT / 2 - DOT_RADIUS - 1) / Math.max(extent(levels)[1], 1), DOT_RADIUS);
  return positions.map((x, i) => circle([x, levels[i] * step], DOT_RADIUS, { fill: colors[i] }));
}

/**
 * By rank, so that one outlier does not take the whole ramp. Text has no order, but two categories can stand for low
 * and high.
 */
function colorsByRank({ categories, values }: Column, rows: readonly number[]): Color[] {
  const own = rows.map((row) => (categories.length > 2 ? Number.NaN : values[row]));
  const ranks = midRanks(Float64Array.from(own));
  const [lowest, highest] = extent(ranks);
  return Array.from(ranks, (rank) => {
    if (Number.isNaN(rank)) return UNORDERED;
    const position = highest > lowest ? (rank - lowest) / (highest - lowest) : 0.5;
    return RAMP[Math.round((RAMP.length - 1) * position)];
  });
}

function waterfall(result: ShapValues, row: number, settings: Settings): Figure {
  const { values, baseValue, features, data } = result;
  const effects = values.row(row);
  const order = largestFirst(effects.map(Math.abs));
  const rest = order.splice(settings.top);
  const steps: { name: string; detail?: string; effect: number }[] = order.map((j) => ({
    name: features[j],
    detail: cellText(columnsOf(data)[j], row),
    effect: effects[j],
  }));
  if (rest.length > 0)
    steps.push({
      name: counted(rest.length, "other column"),
      effect: rest.reduce((sum, j) => sum + effects[j], 0),
    });
  const levels = [baseValue];
  for (const { effect } of steps) levels.push(levels[levels.length - 1] + effect);
  const output = levels[steps.length];

  const format = (value: number): string => formatWithin(value, Math.abs(steps[0].effect) / 100);
  const figures = formatColumn(steps.map(({ effect }) => effect));
  const level = (name: string, value: number): Row => ({
    name,
    figure: format(value),
    draw: (x) => circle([x(value), 0], 4.5, { fill: "ink" }),
  });
  const rows = steps.map(
    ({ name, detail, effect }, i): Row => ({
      name,
      detail,
      figure: `${effect > 0 ? "+" : ""}${figures[i]}`,
      draw: (x, height) => [
        line([x(levels[i]), -height / 2 - (i > 0 ? 0 : TO_LEVEL)], [x(levels[i]), 8], { stroke: "muted" }),
        line([x(levels[i + 1]), 8], [x(levels[i + 1]), height / 2 + (i < steps.length - 1 ? 0 : TO_LEVEL)], {
          stroke: "muted",
        }),
        rectangle([x(levels[i]), -8], [x(levels[i + 1]), 8], { fill: effect > 0 ? "orange" : "blue" }),
      ],
    }),
  );
  const leaders = steps.slice(0, 5).map(({ name, effect }) => `${name} (${formatSigned(effect)})`);
  const subtitle = `From the base value of ${format(baseValue)} to this row’s ${format(output)}`;
  return {
    title: "What makes up one prediction",
    subtitle,
    description: `${subtitle}, led by ${leaders.join(", ")}.`,
    keys: [boxKey("Raises the output", { fill: "orange" }), boxKey("Lowers it", { fill: "blue" })],
    body: rowChart(
      [level("Base value", baseValue), ...rows, level("This row", output)],
      {
        label: settings.xLabel ?? `The ${outputName(result.unit, result.class)}`,
        domain: extent(levels),
        isTight: true,
      },
      { width: innerWidth(settings), rowHeight: STEP_HEIGHT },
    ),
  };
}

function largestFirst(sizes: Float64Array): number[] {
  return Array.from(sizes.keys()).sort((a, b) => sizes[b] - sizes[a]);
}

function cellText(column: Column, row: number): string {
  const cell = cellAt(column, row);
  if (cell === null) return "is missing";
  if (cell instanceof Date) return `= ${formatInstant(cell.getTime())}`;
  return `= ${typeof cell === "number" ? formatNumber(cell, 5) : cell}`;
}
