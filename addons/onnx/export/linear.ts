// A linear model as standard operators. ONNX's own LinearRegressor and LinearClassifier hold only float32.

import type { Equation } from "../../../bindings/models/linear/equation.js";
import type { LinearOptions } from "../../../bindings/models/linear/options.js";
import { DataType } from "../format.js";
import { doubles, int64s } from "../tensors.js";
import type { GraphBuilder } from "./builder.js";
import { addInputs } from "./inputs.js";

type Missing = LinearOptions["missing"];

/** Adds the inputs and the scores of `equation`, and gives the scores. */
export function addEquation(graph: GraphBuilder, equation: Equation, missing: Missing): string {
  const { schema, coefficients, outputCount } = equation;
  const inputs = addInputs(graph, schema);
  const columns = Array.from(schema.fields.keys());
  const isText = (j: number): boolean => schema.fields[j].type === "text";
  const numeric = columns.filter((j) => !isText(j));
  const parts = columns.filter(isText).map((j) => addCategories(graph, equation, j, inputs[j], missing));
  if (numeric.length > 0) {
    const cells = parts.length > 0 ? graph.join(numeric.map((j) => inputs[j])) : inputs[0];
    parts.push(addNumbers(graph, equation, numeric, cells, missing));
  }
  const scores = graph.add("Add", [graph.add("Sum", parts), doubles(coefficients.subarray(-outputCount))]);
  return missing === "error" ? refuseMissing(graph, scores) : scores;
}

function addNumbers(
  graph: GraphBuilder,
  equation: Equation,
  columns: readonly number[],
  cells: string,
  missing: Missing,
): string {
  const { means, terms, outputCount } = equation;
  const centered = graph.add("Sub", [cells, doubles(columns.map((j) => means[j]))]);
  const filled =
    missing === "error" ? centered : graph.add("Where", [graph.add("IsNaN", [centered]), 0, centered]);
  const weights = new Float64Array(columns.length * outputCount);
  columns.forEach((j, row) => {
    weights.set(coefficientsOf(equation, terms.firstTerms[j], 1), row * outputCount);
  });
  return graph.add("MatMul", [filled, doubles(weights, [columns.length, outputCount])]);
}

/** Looks up a row of scores in a table of the column's categories, then any other text, then a missing value. */
function addCategories(
  graph: GraphBuilder,
  equation: Equation,
  j: number,
  cells: string,
  missing: Missing,
): string {
  const { schema, terms, outputCount } = equation;
  const { categories } = schema.fields[j];
  const [other, missingRow] = [categories.length, categories.length + 1];
  const [first, count] = [terms.firstTerms[j], terms.categoryCounts[j]];
  const table = new Float64Array((missingRow + 1) * outputCount);
  table.set(coefficientsOf(equation, first, count));
  if (missing === "error") table.fill(Number.NaN, missingRow * outputCount);
  else if (terms.missingTerms[j])
    table.set(coefficientsOf(equation, first + count, 1), missingRow * outputCount);
  const rows = graph.add("LabelEncoder", [graph.add("Squeeze", [cells, int64s([1])])], {
    keys_strings: { strings: [...categories, ""] },
    values_int64s: { ints: [...categories.keys(), missingRow] },
    default_int64: { int: other },
  });
  return graph.add("Gather", [doubles(table, [missingRow + 1, outputCount]), rows]);
}

function coefficientsOf(
  { coefficients, outputCount }: Equation,
  firstTerm: number,
  count: number,
): Float64Array {
  return coefficients.subarray(firstTerm * outputCount, (firstTerm + count) * outputCount);
}

/**
 * A missing value would give NaN scores and so the first class. ONNX cannot assert, but an index out of range is
 * an error.
 */
function refuseMissing(graph: GraphBuilder, scores: string): string {
  const index = graph.cast(graph.add("IsNaN", [scores]), DataType.int64);
  const zeros = graph.add(
    "Gather",
    [doubles([0]), index],
    {},
    "a cell is missing, and this model needs every cell",
  );
  return graph.add("Add", [scores, zeros]);
}
