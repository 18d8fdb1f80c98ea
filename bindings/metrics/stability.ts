// Compares two tables column by column, to tell whether a model's input has drifted.

import { allRows, sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { type OptionRules, resolveOptions } from "../base/options.js";
import { wholeNumber } from "../base/rules.js";
import { type Column, recode } from "../data/column.js";
import { conform } from "../data/conform.js";
import { checkFinite } from "../data/features.js";
import { withPresentRows } from "../data/present.js";
import { type Field, learnSchema, trainingSource } from "../data/schema.js";
import { SOURCE } from "../data/source.js";
import { columnsOf, type Table, type TableInput } from "../data/table.js";
import { SAMPLE_WEIGHT, type Weights } from "../data/weights.js";
import { allKernels } from "../runtime/extras.js";
import { kernelArray } from "../runtime/kernel-array.js";
import { quantileEdges } from "./quantile-edges.js";

export interface StabilityOptions {
  /** How many bins a numeric or date column is cut into, at the quantiles of `expected`. Default 10. */
  nBins?: number;
  /** How much each row of that table counts. A row of weight 0 is ignored. */
  expectedWeight?: Weights | null;
  actualWeight?: Weights | null;
}

/** How far one column has moved. */
export interface ColumnStability {
  feature: string;
  /** 0 for equal shares. By custom, below 0.1 is stable and above 0.25 a large shift. */
  psi: number;
  /** The categories of `actual` that `expected` never had, the commonest first. */
  unseenCategories: string[];
  /** How many rows of `actual` have one of those. */
  unseenCount: number;
}

interface WeightedTable {
  readonly columns: readonly Column[];
  readonly weights: Float64Array;
}

const RULES: OptionRules<StabilityOptions> = {
  nBins: [wholeNumber(2, 10_000), 10],
  expectedWeight: SAMPLE_WEIGHT,
  actualWeight: SAMPLE_WEIGHT,
};

/**
 * Measures drift: how far each column's distribution in `actual` differs from that in `expected`. `actual` is read as a
 * model fitted on `expected` would read it. Missing values have their own bin. Print the result with `console.table`.
 *
 * @example populationStabilityIndex(XTrain, XThisMonth).filter(({ psi }) => psi > 0.25);
 */
export function populationStabilityIndex(
  expected: TableInput,
  actual: TableInput,
  options?: StabilityOptions,
): ColumnStability[] {
  const { nBins, expectedWeight, actualWeight } = resolveOptions("populationStabilityIndex", RULES, options);
  const { schema, ...before } = withPresentRows(expected, expectedWeight, (rows, { weights }) => {
    const source = trainingSource(rows);
    const { schema } = learnSchema(source);
    return { schema, ...weighted(conform(schema, { [SOURCE]: source }), weights) };
  });
  const after = withPresentRows(actual, actualWeight, (rows, { weights }) =>
    weighted(conform(schema, rows), weights),
  );
  return schema.fields.map((field, j) => {
    const edges = field.type === "text" ? null : edgesOf(before.columns[j], before.weights, nBins);
    const [from, to] = [before, after].map(({ columns, weights }) => {
      const totals = edges
        ? sumBins(columns[j].values, weights, edges)
        : sumCategories(columns[j], weights, field);
      const total = sum(totals);
      return totals.map((each) => each / total);
    });
    const terms = from.map((share, bin) => {
      const [p, q] = [filled(share, to[bin], before), filled(to[bin], share, after)];
      return p === q ? 0 : (q - p) * allKernels().logRatio(q, p);
    });
    return { feature: field.name, psi: sum(terms), ...unseenIn(after.columns[j], before.columns[j]) };
  });
}

function weighted(table: Table, weights: Float64Array | null): WeightedTable {
  if (table.rowCount === 0)
    throw new CoppiceError("TOO_FEW_ROWS", "populationStabilityIndex got no rows. Pass at least one.");
  const columns = columnsOf(table);
  for (const { name, values } of columns) checkFinite(name, values);
  return { columns, weights: weights ?? new Float64Array(table.rowCount).fill(1) };
}

/** An empty bin, whose term would be infinite, gets half a row, but never more than its share in the other table. */
function filled(share: number, other: number, { weights }: WeightedTable): number {
  return share || Math.min(0.5 / weights.length, other);
}

/** The categories that a model would pool, and unseen ones, share the last bin. */
function sumCategories(column: Column, weights: Float64Array, { categories }: Field): Float64Array {
  const bins = new Map(categories.map((text, bin) => [text, bin]));
  const own = column.categories.map((text) => bins.get(text) ?? bins.size);
  return sumBins(recode(column.values, own), weights, new Float64Array(allRows(bins.size)));
}

function edgesOf({ values }: Column, weights: Float64Array, nBins: number): Float64Array {
  const isPresent = (_: number, row: number): boolean => !Number.isNaN(values[row]);
  const present = values.filter(isPresent);
  return present.length > 0 ? quantileEdges(present, weights.filter(isPresent), nBins) : present;
}

/** A value that fills more than a bin gets one to itself, so that a move to either side of it shows. */
function sumBins(values: Float64Array, weights: Float64Array, edges: Float64Array): Float64Array {
  return kernelArray(Float64Array, edges.length + 2, (into, space, { sumBinWeights }) =>
    sumBinWeights(space.put(values), space.put(weights), values.length, space.put(edges), edges.length, into),
  );
}

function unseenIn(
  actual: Column,
  expected: Column,
): Pick<ColumnStability, "unseenCategories" | "unseenCount"> {
  const known = rowsByCategory(expected);
  const unseen = [...rowsByCategory(actual)].filter(([text]) => !known.has(text)).sort((a, b) => b[1] - a[1]);
  return {
    unseenCategories: unseen.map(([text]) => text),
    unseenCount: sum(unseen.map(([, count]) => count)),
  };
}

/** Only those that some row has: a table that was cut from a larger one keeps that one's categories. */
function rowsByCategory({ type, values, categories }: Column): Map<string, number> {
  const counts = new Int32Array(categories.length);
  if (type === "text") for (const index of values) if (!Number.isNaN(index)) counts[index]++;
  return new Map(categories.map((text, k) => [text, counts[k]] as const).filter(([, count]) => count > 0));
}
