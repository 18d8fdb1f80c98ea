// How each of the most important columns affects the prediction: its partial dependence.

import { sum } from "../../../bindings/base/arrays.js";
import { type Cell, type Column, type ColumnValues, columnValues } from "../../../bindings/data/column.js";
import { summarise } from "../../../bindings/data/describe.js";
import type { Label } from "../../../bindings/data/labels.js";
import { takeRows } from "../../../bindings/data/list.js";
import { columnsOf, type Table } from "../../../bindings/data/table.js";
import { partialDependence } from "../../../bindings/inspection/partial-dependence.js";
import type { Classifier } from "../../../bindings/models/base/mixins.js";
import { extent, formatShare, rangeFormat } from "../draw/numbers.js";
import { sentences } from "../draw/text.js";
import { plotPartialDependence } from "../partial-dependence.js";
import { thinnedRows } from "../thinning.js";
import { commonest, formatCell } from "./data.js";
import { quantileOf, type Subject } from "./findings.js";
import { figures, type Html, type Part, paragraph, plot, quoted, section } from "./html.js";
import { type Importance, shuffled } from "./importance.js";

const MAX_EFFECTS = 6;
/** A column with a smaller share of the importance gets no plot. */
const LEAST_IMPORTANCE = 0.01;
const SAMPLE_ROWS = 400;
const GRID_POINTS = 20;
const MAX_CATEGORIES = 10;
/** What a model says of a rarer category, or of rarer missing values, rests on too few rows to show. */
const LEAST_SHARE = 0.005;

export function effectsSection(subject: Subject, { ranked }: Importance): Part {
  if (ranked.length === 0) return false;
  const { X, classes, focus } = subject;
  const sample = X.take(thinnedRows(X.rowCount, SAMPLE_ROWS));
  const leaders = ranked.slice(0, MAX_EFFECTS).filter(({ share }) => share >= LEAST_IMPORTANCE);
  return section(
    "How each column affects the prediction",
    paragraph(
      "Each plot sets one column to a range of values, leaves the others as they are, and averages the predictions.",
      "It shows what the model has learned, which need not be cause and effect. The plots’ scales differ.",
      classes.length > 0 && focus === null && "Each shows the class that its column affects most.",
    ),
    figures(leaders.map(({ column }) => effect(subject, sample, column))),
  );
}

function effect(subject: Subject, sample: Table, j: number): Html {
  const { model, X, target, classes, focus, nameOf } = subject;
  const column = columnsOf(X)[j];
  const label = classes.length === 0 ? null : (focus ?? mostAffectedClass(subject, sample, j));
  const grid = gridOf(column);
  // A column with one value, such as a tick or a blank, can matter only by being missing.
  const hasMissing = summarise(column).missing >= (grid.length > 1 ? LEAST_SHARE * X.rowCount : 1);
  const tried = hasMissing ? Float64Array.of(...grid, Number.NaN) : grid;
  const cells = columnValues({ ...column, values: tried }) as ArrayLike<Cell>;
  const result = partialDependence(model, sample, j, {
    class: label,
    customValues: { [column.name]: cells },
  });
  const { average } = result;

  // A line has no place for the missing value, so the subtitle gives it. Otherwise each value gets a row.
  const isLine = (column.type === "number" || column.type === "date") && (grid.length > 1 || !hasMissing);
  const drawn = isLine ? [...grid.keys()] : [...tried.keys()].sort((a, b) => average[b] - average[a]);
  const ends = extent(drawn.map((i) => average[i]));
  const format = label === null ? rangeFormat(ends) : formatShare;
  const [lowest, highest] = ends.map((end) => {
    const i = average.indexOf(end);
    return `${i < grid.length ? `at ${formatCell(cells[i])}` : "when missing"} (${format(end)})`;
  });
  const subtitle = sentences(
    format(ends[0]) === format(ends[1])
      ? `About ${format(ends[0])} throughout.`
      : `Lowest ${lowest}, highest ${highest}.`,
    isLine && hasMissing && `When missing: ${format(average[grid.length])}.`,
    column.type === "text" && commonest(column).length > grid.length && "Rarer values are not shown.",
  );
  const output =
    label === null ? `Predicted value of ${target}` : `Probability of ${quoted(nameOf(label))}, in %`;
  const shown = {
    ...result,
    average: Float64Array.from(drawn, (i) => (label === null ? 1 : 100) * average[i]),
    gridValues: [takeRows(cells, drawn) as ColumnValues],
  };
  return plot((width) =>
    plotPartialDependence(shown, {
      width,
      title: column.name,
      subtitle,
      [isLine ? "yLabel" : "xLabel"]: output,
    }),
  );
}

/** Values that rows really have, so that a count stays whole, and without the outliers that would take up the axis. */
function gridOf(column: Column): Float64Array {
  if (column.type === "text") {
    const least = column.values.length * LEAST_SHARE;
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
function mostAffectedClass({ model, classes }: Subject, sample: Table, j: number): Label {
  const [before, after] = [sample, shuffled(sample, [j])].map((rows) =>
    (model as Classifier).predictProba(rows),
  );
  const moves = classes.map((_, k) => {
    const changed = after.column(k);
    return sum(before.column(k).map((probability, row) => Math.abs(probability - changed[row])));
  });
  return classes[moves.indexOf(extent(moves)[1])];
}
