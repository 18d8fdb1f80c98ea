// The solvers work on parameters: the coefficients of centred, scaled columns, on which every column is equally well
// conditioned. This file goes from a table to those, and from those back to an equation in the table's own units.
//
// Parameters are laid out [output][slot]. Slot 0 is the intercept, then come the numeric columns, then the categories.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { DenseFeatures, type Features } from "../../data/features.js";
import { learnSchema, type Schema } from "../../data/schema.js";
import type { Source } from "../../data/source.js";
import { Equation } from "./equation.js";
import { measureColumns, rowShares } from "./moments.js";
import { type LinearOptions, missingValueError } from "./options.js";
import type { Statistics } from "./statistics.js";
import { Terms } from "./terms.js";

/** The penalty is `strength / 2` times the squared coefficients, against the weighted sum of the rows' losses. */
export interface Penalty {
  readonly strength: number;
  /** Whether a coefficient is measured per standard deviation of its column, instead of per unit. */
  readonly standardize: boolean;
}

/** Any stronger penalty gives the same coefficients of 0, and could overflow. */
const MAX_STRENGTH = 1e200;

export class Scaling {
  features: Features;
  readonly terms: Terms;
  readonly hasIntercept: boolean;
  readonly isPenalized: boolean;
  /** The rows' weights, which sum to 1. */
  readonly shares: Float64Array;
  readonly totalWeight: number;
  /** Per column; 0 for text. */
  readonly means: Float64Array;
  readonly deviations: Float64Array;
  /** Each term's slot. */
  readonly slots: Int32Array;
  /** The count of slots before the first category. */
  readonly denseCount: number;
  /** Per slot, what its column is divided by. */
  readonly scales: Float64Array;
  /** Per slot, about the mean square of its scaled column. */
  readonly variances: Float64Array;
  /** Per slot, the factor from a parameter to the coefficient that is penalised or kept small; 0 for the intercept. */
  readonly units: Float64Array;
  /** Per slot, the penalty's second derivative. */
  readonly ridge: Float64Array;
  readonly #schema: Schema;

  constructor(
    source: Source,
    weights: Float64Array | null,
    options: Resolved<LinearOptions>,
    penalty: Penalty,
  ) {
    const { schema, features } = learnSchema(source, options.categorical, weights);
    const { means, deviations, firstMissingRows } = measureColumns(features, weights);
    const incomplete = firstMissingRows.findIndex((row) => row >= 0);
    if (incomplete >= 0 && options.missing === "error")
      throw missingValueError(schema.names[incomplete], firstMissingRows[incomplete]);
    const isText = schema.fields.map(({ type }) => type === "text");
    const terms = new Terms(
      schema,
      Uint8Array.from(firstMissingRows, (row, j) => Number(row >= 0 && isText[j])),
    );
    const { shares, total } = rowShares(weights, features.rowCount);
    const root = Math.sqrt(Math.min(penalty.strength / total, MAX_STRENGTH));
    this.#schema = schema;
    this.features = features;
    this.terms = terms;
    this.hasIntercept = options.fitIntercept;
    this.isPenalized = penalty.strength > 0;
    this.shares = shares;
    this.means = means.map((mean, j) => (isText[j] ? 0 : mean));
    this.deviations = deviations.map((deviation, j) => (isText[j] ? 0 : deviation));
    this.totalWeight = total;
    this.slots = new Int32Array(terms.count);
    this.denseCount = 1 + isText.filter((text) => !text).length;
    this.scales = new Float64Array(terms.count + 1).fill(1);
    this.variances = this.scales.slice();
    this.units = this.scales.slice().fill(0, 0, 1);
    for (let term = 0, nextNumber = 1, nextCategory = this.denseCount; term < terms.count; term++) {
      const j = terms.columns[term];
      const slot = isText[j] ? nextCategory++ : nextNumber++;
      this.slots[term] = slot;
      if (isText[j]) continue;
      const spread = Math.max(deviations[j], Math.abs(means[j] - this.center(j)));
      const unit = (penalty.standardize && deviations[j]) || 1;
      // A column too small to outweigh its penalty is scaled by the penalty.
      const scale = Math.min(Math.max(spread, root * unit), Number.MAX_VALUE) || 1;
      this.scales[slot] = scale;
      this.variances[slot] = (spread / scale) * (spread / scale);
      this.units[slot] = unit / scale;
    }
    this.ridge = this.units.map((unit) => root * unit * (root * unit));
  }

  get slotCount(): number {
    return this.scales.length;
  }

  /** Copies the cells, so that the caller's later edits cannot reach them. */
  copyRows(): void {
    const { features } = this;
    const { names, rowCount } = features;
    // Turning rows into columns would add a tenth to the time of a fit on 200 columns.
    this.features =
      features instanceof DenseFeatures
        ? new DenseFeatures(names, rowCount, features.rows(0, rowCount))
        : features.copy();
  }

  /** What is subtracted from numeric column `j`. */
  center(j: number): number {
    return this.hasIntercept ? this.means[j] : 0;
  }

  /** `parameters` in the columns' own units, with every output multiplied by `outputScale`. */
  toEquation(parameters: Float64Array, statistics: Statistics, outputScale = 1): Equation {
    const { terms, slots, scales, slotCount, means } = this;
    const outputCount = parameters.length / slotCount;
    const coefficients = new Float64Array(parameters.length);
    for (let k = 0; k < outputCount; k++) {
      let baseline = parameters[k * slotCount] * outputScale;
      for (let term = 0; term < terms.count; term++) {
        const j = terms.columns[term];
        const coefficient = (parameters[k * slotCount + slots[term]] * outputScale) / scales[slots[term]];
        coefficients[term * outputCount + k] = coefficient;
        baseline += coefficient * (means[j] - this.center(j));
      }
      coefficients[terms.count * outputCount + k] = baseline;
    }
    if (coefficients.every(Number.isFinite))
      return new Equation(this.#schema, terms, means, coefficients, statistics);
    throw new CoppiceError(
      "NO_OPTIMUM",
      "A coefficient is too large for a number. Rescale the tiniest columns.",
    );
  }

  /** The parameters of an earlier equation with the same outputs. Terms are matched by name, and new ones get 0. */
  toParameters(earlier: Equation): Float64Array {
    const { terms, slots, scales, slotCount } = this;
    const { outputCount, coefficients } = earlier;
    const positions = new Map(earlier.terms.names.map((name, term) => [name, term]));
    const parameters = new Float64Array(outputCount * slotCount);
    for (let k = 0; k < outputCount; k++) {
      let intercept = coefficients[earlier.terms.count * outputCount + k];
      terms.names.forEach((name, term) => {
        const was = positions.get(name);
        if (was === undefined) return;
        const coefficient = coefficients[was * outputCount + k];
        parameters[k * slotCount + slots[term]] = coefficient * scales[slots[term]];
        intercept +=
          coefficient * (this.means[terms.columns[term]] - earlier.means[earlier.terms.columns[was]]);
      });
      if (this.hasIntercept) parameters[k * slotCount] = intercept;
    }
    return parameters;
  }
}
