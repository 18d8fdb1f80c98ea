// The columns that matter, and how each moves the prediction.

import { sum } from "../../../bindings/base/arrays.js";
import { counted } from "../../../bindings/base/text.js";
import { type Cell, type Column, type ColumnValues, columnValues } from "../../../bindings/data/column.js";
import type { Label } from "../../../bindings/data/labels.js";
import { takeRows } from "../../../bindings/data/list.js";
import { columnsOf, type Table } from "../../../bindings/data/table.js";
import { partialDependence } from "../../../bindings/inspection/partial-dependence.js";
import type { Classifier } from "../../../bindings/models/base/mixins.js";
import { linearModelOf, plotCoefficients } from "../coefficients.js";
import { innerWidth, render } from "../draw/figure.js";
import { extent, formatAlike, formatShare } from "../draw/numbers.js";
import { type Bar, barChart, topNote } from "../draw/rows.js";
import { plotPartialDependence } from "../partial-dependence.js";
import { thinnedRows } from "../thinning.js";
import { commonest, formatCell } from "./data.js";
import { quantileOf, type Subject, type Verdict } from "./findings.js";
import { figures, type Html, type Part, paragraph, plot, quoted, section } from "./html.js";
import { type Importance, shuffled } from "./importance.js";

const MAX_BARS = 12;
const MAX_EFFECTS = 6;
/** A column with a smaller share of the importance gets no plot of its own. */
const LEAST_SHARE = 0.01;
const EFFECT_ROWS = 400;
const GRID_POINTS = 20;
const MAX_CATEGORIES = 10;
/** What a model says of a rarer category rests on too few rows to show. */
const LEAST_CATEGORY_SHARE = 0.005;

export function columnSections(
  subject: Subject,
  { ranked, rowCount, shortlisted }: Importance,
  verdict: Verdict,
): Part {
  const { X } = subject;
  if (ranked.length === 0)
    return section(
      "The columns that matter",
      paragraph("Shuffling no single column makes the predictions worse."),
    );
  const sample = X.take(thinnedRows(X.rowCount, EFFECT_ROWS));
  const leaders = ranked.slice(0, MAX_EFFECTS).filter(({ share }) => share >= LEAST_SHARE);
  const bars = ranked
    .slice(0, MAX_BARS)
    .map(({ column, share }): Bar => ({ name: X.names[column], value: 100 * share, color: "blue" }));
  const method = paragraph(
    `Each column was shuffled in turn, in ${counted(rowCount, "row")}, to see how much worse the predictions get.`,
    shortlisted !== null &&
      `The shares are among the ${shortlisted} columns that did most harm when shuffled in blocks.`,
    "Columns that can stand in for each other may both look small.",
    (verdict === "unclear" || verdict === "worse") &&
      "As the model is not clearly better than a guess, this order may be chance.",
  );
  const [shares, linear] = [plot((width) => plotShares(bars, X.names.length, width)), coefficients(subject)];
  return [
    section("The columns that matter", linear ? [method, figures(shares, linear)] : figures(method, shares)),
    section(
      "How they move the prediction",
      paragraph(
        "Each plot sets one column to a range of values, leaves the others as they are, and averages the predictions.",
        "It shows what the model has learned, which need not be cause and effect. The plots’ scales differ.",
        subject.classes.length > 0 &&
          subject.focus === null &&
          "Each follows the class that its column moves most.",
      ),
      figures(leaders.map(({ column }) => effect(subject, sample, column))),
    ),
  ];
}

function plotShares(bars: readonly Bar[], columnCount: number, width: number): string {
  const shares = bars.map(({ value }) => `${value.toFixed(1)}%`);
  return render(
    { title: null, subtitle: null, theme: "auto", width },
    {
      title: "What the model relies on",
      subtitle: "",
      description: `Bars of importance: ${bars.map(({ name }, i) => `${name} ${shares[i]}`).join(", ")}.`,
      body: barChart(bars, "Share of the added squared error, in %", innerWidth({ width }), shares),
      note: topNote(bars.length, columnCount),
    },
  );
}

function coefficients({ model, classes, focus, nameOf }: Subject): Part {
  const linear = linearModelOf(model);
  if (!linear) return false;
  const standardize = linear.coefficients.some(({ perStandardDeviation }) => perStandardDeviation !== null);
  const classNames = classes.length > 0 ? classes.map(nameOf) : null;
  return plot((width) =>
    plotCoefficients(linear, { width, standardize, classNames, class: focus, top: MAX_BARS }),
  );
}

function effect(subject: Subject, sample: Table, j: number): Html {
  const { model, X, target, classes, focus, nameOf } = subject;
  const column = columnsOf(X)[j];
  const label = classes.length === 0 ? null : (focus ?? mostMovedClass(subject, sample, j));
  const values = columnValues({ ...column, values: gridOf(column) }) as ArrayLike<Cell>;
  const result = partialDependence(model, sample, j, {
    class: label,
    customValues: { [column.name]: values },
  });
  const ends = extent(result.average);
  const [low, high] =
    label === null ? formatAlike(ends, (ends[1] - ends[0] || 1) / 100) : ends.map(formatShare);
  const [lowAt, highAt] = ends.map((end) => formatCell(values[result.average.indexOf(end)]));
  const output = label === null ? `Predicted value of ${target}` : `Chance of ${quoted(nameOf(label))}, in %`;
  const isOnAxis = column.type === "number" || column.type === "date";
  const order = Array.from(result.average.keys());
  if (!isOnAxis) order.sort((a, b) => result.average[b] - result.average[a]);
  const average = Float64Array.from(order, (i) => (label === null ? 1 : 100) * result.average[i]);
  const isCut = column.type === "text" && commonest(column).length > values.length;
  return plot((width) =>
    plotPartialDependence(
      { ...result, average, gridValues: [takeRows(values, order) as ColumnValues] },
      {
        width,
        title: column.name,
        subtitle:
          ends[0] === ends[1]
            ? `About ${low} throughout.`
            : `Lowest at ${lowAt} (${low}), highest at ${highAt} (${high})${isCut ? `, of the ${values.length} commonest values` : ""}.`,
        [isOnAxis ? "yLabel" : "xLabel"]: output,
      },
    ),
  );
}

/** Values that rows really have, so that a count stays whole, and without the outliers that would take up the axis. */
function gridOf(column: Column): Float64Array {
  if (column.type === "text") {
    const least = column.values.length * LEAST_CATEGORY_SHARE;
    const usual = commonest(column).filter(
      ({ count }, rank) => rank < 2 || (rank < MAX_CATEGORIES && count >= least),
    );
    return Float64Array.from(usual, ({ code }) => code);
  }
  const sorted = column.values.filter((value) => !Number.isNaN(value)).sort();
  const distinct = (values: Float64Array): Float64Array =>
    values.filter((value, i) => value !== values[i - 1]);
  const spreadOver = (values: Float64Array): Float64Array =>
    distinct(
      Float64Array.from({ length: GRID_POINTS }, (_, i) => quantileOf(values, (i + 0.5) / GRID_POINTS)),
    );
  const byRows = spreadOver(sorted);
  // A column that is mostly one value, such as 0, would otherwise show little else.
  return byRows.length >= GRID_POINTS / 2
    ? byRows
    : distinct(Float64Array.of(...byRows, ...spreadOver(distinct(sorted))).sort());
}

/** The class whose probabilities change most when column `j` is shuffled. */
function mostMovedClass({ model, classes }: Subject, sample: Table, j: number): Label {
  const [before, after] = [sample, shuffled(sample, [j])].map((rows) =>
    (model as Classifier).predictProba(rows),
  );
  const moves = classes.map((_, k) => {
    const changed = after.column(k);
    return sum(before.column(k).map((probability, row) => Math.abs(probability - changed[row])));
  });
  return classes[moves.indexOf(extent(moves)[1])];
}
