import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { Features } from "../data/features.js";
import { Matrix } from "../data/matrix.js";
import { BATCH_CELLS, type Equation } from "../models/linear/equation.js";
import { allocateResults } from "../predictor/predict.js";
import { withExtras } from "../runtime/extras.js";
import { view } from "../runtime/memory.js";

/** The SHAP values of one output, [row][column]: what each cell adds to it, less what its column adds on average. */
export function linearShap(
  equation: Equation,
  output: number,
  features: Features,
  background: Features | null,
): { values: Float64Array; baseValue: number } {
  const { terms, coefficients, outputCount } = equation;
  const coef = equation.coef().subarray(output * terms.count, (output + 1) * terms.count);
  const centers = background
    ? backgroundCenters(equation, coef, background)
    : trainingCenters(equation, coef);
  return {
    values: contributions(equation, coef, centers, features),
    baseValue: coefficients[terms.count * outputCount + output] + sum(centers),
  };
}

/** Numbers are measured from their training means, so only categories add anything on average. */
function trainingCenters({ terms, statistics }: Equation, coef: Float64Array): Float64Array {
  if (!statistics && terms.categoryCounts.some((count) => count >= 0)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      "shapValues needs the option background: this model was saved in format 1, without its categories' shares.",
    );
  }
  const centers = new Float64Array(terms.categoryCounts.length);
  statistics?.shares.forEach((share, term) => {
    centers[terms.columns[term]] += share * coef[term];
  });
  return centers;
}

function backgroundCenters(equation: Equation, coef: Float64Array, background: Features): Float64Array {
  const { rowCount, names } = background;
  const zeros = new Float64Array(names.length);
  const added = new Matrix(contributions(equation, coef, zeros, background), [rowCount, names.length]);
  return zeros.map((_, j) => sum(added.column(j)) / rowCount);
}

function contributions(
  { terms, means }: Equation,
  coef: Float64Array,
  centers: Float64Array,
  features: Features,
): Float64Array {
  const [rowCount, width] = [features.rowCount, centers.length];
  const values = allocateResults(rowCount, width);
  const batch = Math.ceil(BATCH_CELLS / width);
  withExtras((space, { contributeCells }) => {
    const cells = space.reserve(8 * batch * width);
    const [firstTerms, categoryCounts] = [space.put(terms.firstTerms), space.put(terms.categoryCounts)];
    const numbers = [space.put(means), space.put(coef), space.put(centers)] as const;
    for (let start = 0; start < rowCount; start += batch) {
      const count = Math.min(batch, rowCount - start);
      features.writeRows(cells, start, start + count);
      contributeCells(cells, count, width, firstTerms, categoryCounts, ...numbers);
      values.set(view(Float64Array, cells, count * width), start * width);
    }
  });
  return values;
}
