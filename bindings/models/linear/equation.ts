// A fitted linear function of a table's columns: all that both linear models need to predict.

import { CoppiceError } from "../../base/errors.js";
import { rule } from "../../base/rules.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { Schema } from "../../data/schema.js";
import { Cells } from "../../generated/kernels.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { withExtras } from "../../runtime/extras.js";
import { view } from "../../runtime/memory.js";
import { type LinearOptions, missingValueError } from "./options.js";
import { Statistics, UNKNOWN } from "./statistics.js";
import { type Coefficient, Terms } from "./terms.js";

/** Rows are scored in batches of about this many cells, which stay in cache. */
export const BATCH_CELLS = 16_384;

/**
 * An output is a predicted number or a class's score. Numbers are measured from their column's mean, so that a column
 * such as a timestamp loses no digits to a huge intercept.
 */
export class Equation {
  readonly outputCount: number;

  /** `coefficients` is laid out [term][output], and ends with the scores of a row at the means. */
  constructor(
    readonly schema: Schema,
    readonly terms: Terms,
    readonly means: Float64Array,
    readonly coefficients: Float64Array,
    /** `null` in a model from format 1. */
    readonly statistics: Statistics | null,
  ) {
    this.outputCount = coefficients.length / (terms.count + 1);
  }

  static load(saved: SavedState, outputCount: number): Equation {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const columnCount = schema.fields.length;
    const aFlagList = rule<Uint8Array>(
      "a flag per column",
      (value) => value instanceof Uint8Array && value.length === columnCount,
    );
    // The file format's name for `missingTerms`.
    const terms = new Terms(schema, saved.get("gapTerms", aFlagList));
    const means = saved.get("means", finiteNumbers(columnCount));
    return new Equation(
      schema,
      terms,
      means,
      saved.get("coefficients", finiteNumbers((terms.count + 1) * outputCount)),
      saved.has("statistics") ? Statistics.load(saved.part("statistics"), terms, outputCount) : null,
    );
  }

  save(): object {
    const { schema, terms, means, coefficients, statistics } = this;
    const saved = { schema: schema.save(), gapTerms: terms.missingTerms, means, coefficients };
    return statistics ? { ...saved, statistics: statistics.save() } : saved;
  }

  /** The coefficients as users read them: [output][term]. */
  coef(): Float64Array {
    const { terms, outputCount, coefficients } = this;
    const coef = new Float64Array(terms.count * outputCount);
    for (let at = 0; at < coef.length; at++) {
      coef[at] = coefficients[(at % terms.count) * outputCount + Math.floor(at / terms.count)];
    }
    return coef;
  }

  /** The entries of `coef`, with their names and intervals. */
  describe(): Coefficient[] {
    const { schema, terms, statistics } = this;
    const all = this.coef();
    const uncertainties = statistics?.uncertainties(all);
    return Array.from(all, (coef, at) => {
      const j = terms.columns[at % terms.count];
      return {
        name: terms.names[at % terms.count],
        feature: schema.names[j],
        coef,
        ...(uncertainties?.[at] ?? UNKNOWN),
        perStandardDeviation:
          statistics && terms.categoryCounts[j] < 0 ? coef * statistics.deviations[j] : null,
      };
    });
  }

  /** The scores of a row whose numbers are 0 and which has no category. */
  intercepts(): Float64Array {
    const { terms, outputCount, coefficients, means } = this;
    const intercepts = coefficients.slice(-outputCount);
    for (let term = 0; term < terms.count; term++) {
      const mean = means[terms.columns[term]];
      for (let k = 0; k < outputCount; k++) intercepts[k] -= coefficients[term * outputCount + k] * mean;
    }
    return intercepts;
  }

  /** A copy whose outputs are higher by `shifts`. */
  shifted(shifts: ArrayLike<number>): Equation {
    const coefficients = this.coefficients.slice();
    const baseline = coefficients.subarray(-this.outputCount);
    for (let k = 0; k < baseline.length; k++) baseline[k] += shifts[k];
    return new Equation(this.schema, this.terms, this.means, coefficients, this.statistics);
  }

  /** Each row's outputs or, given a count of classes, its probabilities. */
  apply(X: unknown, missing: LinearOptions["missing"], classCount?: number): Float64Array {
    const { terms, outputCount } = this;
    const features = this.schema.read(X);
    const { rowCount, names } = features;
    const width = classCount ?? outputCount;
    checkLimit("predicted values", rowCount * width, LIMITS.cells, "Predict in batches.");
    const results = new Float64Array(rowCount * width);
    const batch = Math.min(rowCount, Math.ceil(BATCH_CELLS / Math.max(names.length, width)));
    withExtras((space, kernels) => {
      const [firstTerms, categoryCounts] = [space.put(terms.firstTerms), space.put(terms.categoryCounts)];
      const [means, coefficients] = [space.put(this.means), space.put(this.coefficients)];
      const cells = space.reserve(8 * batch * names.length);
      const scores = space.reserve(8 * batch * outputCount);
      const output = classCount ? space.reserve(8 * batch * width) : scores;
      for (let start = 0; start < rowCount; start += batch) {
        const count = Math.min(batch, rowCount - start);
        if (features.writeRows(cells, start, start + count) && missing === "error") {
          const at = view(Float64Array, cells, count * names.length).findIndex(Number.isNaN);
          throw missingValueError(names[at % names.length], start + Math.floor(at / names.length));
        }
        kernels.scoreRows(
          cells,
          count,
          names.length,
          firstTerms,
          categoryCounts,
          means,
          coefficients,
          outputCount,
          scores,
        );
        if (kernels.scanCells(scores, count * outputCount) !== Cells.Finite) {
          const at = view(Float64Array, scores, count * outputCount).findIndex(
            (score) => !Number.isFinite(score),
          );
          throw overflowError(start + Math.floor(at / outputCount));
        }
        if (classCount) kernels.softmaxRows(scores, count, classCount, output);
        results.set(view(Float64Array, output, count * width), start * width);
      }
    });
    return results;
  }
}

function overflowError(row: number): CoppiceError {
  return new CoppiceError(
    "INVALID_CELL",
    `Row ${row} has numbers so large that its score overflows. Check its cells.`,
  );
}
