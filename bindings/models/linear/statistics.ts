// What a fit knows beyond its equation: how its columns were spread, and how sure each coefficient is.

import { rule } from "../../base/rules.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { allKernels } from "../../runtime/extras.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import { copyIn } from "../../runtime/memory.js";
import type { Coefficient, Terms } from "./terms.js";

export interface StandardErrors {
  /** [output][term], with 0 where there is none. */
  readonly values: Float64Array;
  /** Of Student's t distribution. Infinite for the normal one. */
  readonly degreesOfFreedom: number;
}

type Uncertainty = Pick<Coefficient, "standardError" | "lower" | "upper" | "pValue">;

export const UNKNOWN: Uncertainty = { standardError: null, lower: null, upper: null, pValue: null };

/** The chance that an interval misses. */
const ALPHA = 0.05;

export class Statistics {
  #errors: StandardErrors | null | (() => StandardErrors | null);

  /** A function for `errors` is called when they are first needed, and then let go with all that it holds. */
  constructor(
    /** Each column's standard deviation; 0 for text. */
    readonly deviations: Float64Array,
    /** Each term's share of the rows; 0 for a number. */
    readonly shares: Float64Array,
    errors: StandardErrors | null | (() => StandardErrors | null),
  ) {
    this.#errors = errors;
  }

  static load(saved: SavedState, terms: Terms, outputCount: number): Statistics {
    const deviations = saved.get("deviations", finiteNumbers(terms.categoryCounts.length));
    const shares = saved.get("shares", finiteNumbers(terms.count));
    const aDegreeCount = rule<number>("at least 1", (value) => typeof value === "number" && value >= 1);
    const errors = saved.has("standardErrors")
      ? {
          values: saved.get("standardErrors", finiteNumbers(terms.count * outputCount)),
          degreesOfFreedom: saved.get("degreesOfFreedom", aDegreeCount),
        }
      : null;
    saved.require(
      [deviations, shares, errors?.values ?? shares].every((list) => list.every((each) => each >= 0)),
      "a deviation, share or standard error is negative",
    );
    return new Statistics(deviations, shares, errors);
  }

  save(): object {
    const { deviations, shares, errors } = this;
    return {
      deviations,
      shares,
      ...(errors && { standardErrors: errors.values, degreesOfFreedom: errors.degreesOfFreedom }),
    };
  }

  get errors(): StandardErrors | null {
    if (typeof this.#errors === "function") this.#errors = this.#errors();
    return this.#errors;
  }

  /** The Wald interval and test of each of `coef`, [output][term]. */
  uncertainties(coef: Float64Array): Uncertainty[] {
    if (!this.errors) return Array.from(coef, () => UNKNOWN);
    const { values, degreesOfFreedom } = this.errors;
    const criticalValue = allKernels().criticalValue(ALPHA, degreesOfFreedom);
    const pValues = kernelArray(Float64Array, coef.length, (into, _, { twoSidedTails }) => {
      copyIn(
        into,
        coef.map((each, at) => each / values[at]),
      );
      twoSidedTails(into, coef.length, degreesOfFreedom);
    });
    return Array.from(values, (standardError, at) => {
      if (standardError === 0) return UNKNOWN;
      const margin = criticalValue * standardError;
      return { standardError, lower: coef[at] - margin, upper: coef[at] + margin, pValue: pValues[at] };
    });
  }
}
