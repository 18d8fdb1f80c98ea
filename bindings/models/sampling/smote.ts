import type { OptionRules } from "../../base/options.js";
import { wholeNumber } from "../../base/rules.js";
import type { NeighborSearch } from "./neighbor-search.js";
import { OVERSAMPLER_RULES, Oversampler, type OversamplerOptions } from "./oversampler.js";
import { drawPositions, type Parents } from "./synthetic-rows.js";

export interface SMOTEOptions extends OversamplerOptions {
  /** How many of a row's nearest neighbours to choose from for a new row. Default 5. */
  kNeighbors?: number;
}

export const SMOTE_RULES: OptionRules<SMOTEOptions> = {
  ...OVERSAMPLER_RULES,
  kNeighbors: [wholeNumber(1), 5],
};

/**
 * Evens out classes with new rows, each somewhere between a row and one of its nearest neighbours in the
 * same class. Text, booleans and missing values are never blended.
 *
 * @example const balanced = new SMOTE().fitResample(XTrain, yTrain);
 */
export class SMOTE extends Oversampler<SMOTEOptions> {
  /** @internal */
  static readonly kind = "SMOTE";

  constructor(options?: SMOTEOptions) {
    super(SMOTE_RULES, options);
  }

  /** @internal */
  protected chooseParents(search: NeighborSearch): Parents[] {
    return search.withinClasses("kNeighbors", this.options.kNeighbors).map((found, index) => ({
      ...found,
      parents: drawPositions(search.growths[index].added, found.rows.length, search.random),
    }));
  }
}
