// A term is what one coefficient multiplies: a numeric column, or one category of a text column.

import type { Label } from "../../data/labels.js";
import type { Schema } from "../../data/schema.js";

/** One coefficient, with what it multiplies. */
export interface Coefficient {
  /** The column's name or, for a category, `column=category`. */
  readonly name: string;
  /** The column's name. */
  readonly feature: string;
  /** The change in the prediction, or in a class's log odds, per unit of the column. */
  readonly coef: number;
  /** How far `coef` would vary from sample to sample. It and the next three are `null` where they would mislead. */
  readonly standardError: number | null;
  /** The ends of the 95% interval of `coef`. */
  readonly lower: number | null;
  readonly upper: number | null;
  /** The two-sided p-value of the test that the true coefficient is 0. */
  readonly pValue: number | null;
  /** `coef` times its column's standard deviation, which compares columns in different units. `null` for a category. */
  readonly perStandardDeviation: number | null;
  /** Classifiers only: the class that the coefficient is for. With two classes, that is the second. */
  readonly class?: Label;
  /** Classifiers only: `exp(coef)`, the factor by which one unit multiplies the odds. */
  readonly oddsRatio?: number;
}

/** A schema's terms, in the order of its columns. */
export class Terms {
  readonly names: readonly string[];
  /** Each term's column. */
  readonly columns: readonly number[];
  /** Each column's first term, then the count of terms. */
  readonly firstTerms: Int32Array;
  /** Each column's count of categories, its pool of rare ones included, or -1 if it is not text. */
  readonly categoryCounts: Int32Array;

  /** `missingTerms` has a 1 for each text column whose missing values are a further term. */
  constructor(
    { fields }: Schema,
    readonly missingTerms: Uint8Array,
  ) {
    const names: string[] = [];
    const columns: number[] = [];
    this.firstTerms = new Int32Array(fields.length + 1);
    this.categoryCounts = new Int32Array(fields.length);
    fields.forEach(({ name, type, categories, pooled }, j) => {
      if (type === "text") {
        for (const category of categories) names.push(`${name}=${category}`);
        if (pooled) names.push(`${name}=(other)`);
        if (missingTerms[j]) names.push(`${name}=(missing)`);
      } else names.push(name);
      while (columns.length < names.length) columns.push(j);
      this.firstTerms[j + 1] = names.length;
      this.categoryCounts[j] = type === "text" ? categories.length + Number(pooled) : -1;
    });
    this.names = Object.freeze(names);
    this.columns = columns;
  }

  get count(): number {
    return this.names.length;
  }
}
