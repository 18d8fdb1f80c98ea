import { sum } from "../../base/arrays.js";
import { takeValues } from "../../data/column.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import type { Kernels } from "../../runtime/extras.js";
import { copyIn, copyOut, view } from "../../runtime/memory.js";
import type { Workspace } from "../../runtime/workspace.js";
import type { Scaling } from "./scaling.js";
import { dot, plusScaled } from "./vectors.js";

/** With fewer numeric columns, the work per row outweighs what skipping zeros saves. */
const MIN_SPARSE_COLUMNS = 32;
/** Zeros further than this many deviations from their column's mean are stored, or the sums would lose digits. */
const MAX_OFFSET = 2;

/** Parameters with their penalised mean loss and its gradient. */
export interface Point {
  readonly parameters: Float64Array;
  readonly loss: number;
  readonly gradient: Float64Array;
}

/** What a fit minimises. Its second derivatives are those of the point that was evaluated last. */
export class Objective {
  /** The address of the rows in linear memory. */
  readonly design: number;
  readonly outputCount: number;
  /** The count of parameters. */
  readonly size: number;
  /** Added to the Hessian's diagonal, to keep a step out of directions that are flat only nearby. */
  damping = 0;
  /**
   * Per slot, what `damping` is multiplied by. A column that is mostly 0 gets more, since scaling makes its few
   * entries large, and a step in it could overshoot.
   */
  readonly dampingWeights: Float64Array;
  /** The mean count of entries in a row, where rows are stored without their zeros. */
  readonly entriesPerRow: number | null;
  /** Each term's share of the rows; 0 for a number. */
  readonly termShares: Float64Array;
  readonly #input: number;
  readonly #output: number;

  /** `targets` are class indices or, with a `classCount` of 1, numbers for least squares. */
  constructor(
    readonly space: Workspace,
    readonly kernels: Kernels,
    readonly scaling: Scaling,
    targets: Float64Array,
    classCount: number,
  ) {
    const { features, terms, slots, slotCount, denseCount, scales, means } = scaling;
    const { rowCount, names } = features;
    this.outputCount = classCount === 2 ? 1 : classCount;
    this.size = this.outputCount * slotCount;
    // A solver holds about ten vectors of parameters.
    checkLimit("coefficients", this.size, LIMITS.cells / 10, "Use fewer columns, categories or classes.");
    this.#input = space.reserve(8 * this.size);
    this.#output = space.reserve(8 * this.size);
    const textCount = names.length + 1 - denseCount;
    const [shares, cells] = [space.put(scaling.shares), space.put(targets)];
    const design = kernels.createDesign(
      rowCount,
      denseCount,
      textCount,
      slotCount,
      classCount,
      shares,
      cells,
    );
    view(Float64Array, cells, rowCount).fill(Number(scaling.hasIntercept));
    const bySlot = space.zeros(Float64Array, slotCount);
    kernels.setNumbers(design, 0, cells, 0, 0, 1);
    for (let j = 0, text = 0; j < names.length; j++) {
      const slot = slots[terms.firstTerms[j]];
      features.writeColumn(cells, j);
      if (terms.categoryCounts[j] >= 0)
        kernels.setCategories(design, text++, cells, slot, terms.categoryCounts[j], bySlot);
      else kernels.setNumbers(design, slot, cells, means[j], scaling.center(j), scales[slot]);
    }
    this.design = design;
    this.termShares = takeValues(view(Float64Array, bySlot, slotCount), slots);
    this.dampingWeights = new Float64Array(slotCount).fill(1);
    this.entriesPerRow = denseCount > MIN_SPARSE_COLUMNS ? this.#compress() : null;
  }

  /** Drops the zeros if that makes a pass faster. */
  #compress(): number | null {
    const { space, kernels, design, outputCount } = this;
    const { features, terms, slots, slotCount, denseCount, scales } = this.scaling;
    const offsets = new Float64Array(slotCount);
    for (let j = 0; j < features.names.length; j++) {
      if (terms.categoryCounts[j] >= 0) continue;
      const slot = slots[terms.firstTerms[j]];
      // To the bit, this is what `setNumbers` makes of 0.
      const offset = -0.5 * this.scaling.center(j) * (2 / scales[slot]);
      if (Math.abs(offset) <= MAX_OFFSET) offsets[slot] = offset;
    }
    const address = space.put(offsets);
    const counted = space.zeros(Float64Array, denseCount);
    kernels.countEntries(design, address, counted);
    const counts = copyOut(Float64Array, counted, denseCount);
    const entryCount = sum(counts) + features.rowCount * (features.names.length + 1 - denseCount);
    const entriesPerRow = entryCount / features.rowCount;
    // Finding an entry's term costs about as much as four outputs.
    if (entriesPerRow * (outputCount + 4) > 0.8 * denseCount * outputCount) return null;
    kernels.compressDesign(design, address, entryCount);
    this.dampingWeights.set(counts.map((count) => (count > 0 ? features.rowCount / count : 1)));
    return entriesPerRow;
  }

  /** Under a penalty, leaves rows that add almost nothing out of the Hessian. */
  dropNegligibleRows(): void {
    if (!this.scaling.isPenalized || this.entriesPerRow === null) return;
    const inverses = this.dampedRidge().map((each) => Math.min(1 / each, Number.MAX_VALUE));
    copyIn(this.#input, inverses.fill(0, 0, 1));
    this.kernels.findNegligibleRows(this.design, this.#input);
  }

  /** The parameters with these coefficients, in their own units, and the mean scores of `point`. */
  withCoefficients(point: Point, coefficients: Float64Array): Float64Array {
    const { units, slotCount, hasIntercept } = this.scaling;
    const parameters = coefficients.map((coefficient, at) =>
      at % slotCount === 0 ? 0 : coefficient / units[at % slotCount],
    );
    const { sums: means } = this.curvatureSums(-1);
    for (let start = 0; hasIntercept && start < parameters.length; start += slotCount) {
      parameters[start] =
        dot(means, point.parameters.subarray(start)) - dot(means, parameters.subarray(start));
    }
    return parameters;
  }

  evaluate(parameters: Float64Array): Point {
    this.#stage(parameters);
    const loss = this.kernels.addLossGradient(this.design, this.#input, this.#output);
    const gradient = copyOut(Float64Array, this.#output, this.size);
    return { parameters, loss: loss + this.#addRidge(parameters, gradient), gradient };
  }

  timesHessian(direction: Float64Array): Float64Array {
    this.#stage(direction);
    this.kernels.addHessianProduct(this.design, this.#input, this.#output);
    const product = copyOut(Float64Array, this.#output, this.size);
    this.#addRidge(direction, product);
    const { damping, dampingWeights: weights } = this;
    for (let start = 0; damping > 0 && start < product.length; start += weights.length) {
      for (let slot = 0, at = start; slot < weights.length; slot++, at++) {
        product[at] += damping * weights[slot] * direction[at];
      }
    }
    return product;
  }

  /** Per slot, what the penalty and the damping add to the Hessian's diagonal. */
  dampedRidge(): Float64Array {
    return plusScaled(this.scaling.ridge, this.damping, this.dampingWeights);
  }

  /**
   * The sum of one output's curvature over the rows, alone and times each slot's column. Output -1 sums the weights
   * instead.
   */
  curvatureSums(output: number): { total: number; sums: Float64Array } {
    const { slotCount } = this.scaling;
    view(Float64Array, this.#output, slotCount).fill(0);
    const total = this.kernels.addTermSums(this.design, output, this.#output);
    return { total, sums: copyOut(Float64Array, this.#output, slotCount) };
  }

  #stage(vector: Float64Array): void {
    copyIn(this.#input, vector);
    view(Float64Array, this.#output, this.size).fill(0);
  }

  /** Adds the penalty's gradient at `parameters`, and returns the penalty. */
  #addRidge(parameters: Float64Array, gradient: Float64Array): number {
    const { ridge } = this.scaling;
    let penalty = 0;
    for (let start = 0; start < parameters.length; start += ridge.length) {
      for (let slot = 1, at = start + 1; slot < ridge.length; slot++, at++) {
        const slope = ridge[slot] * parameters[at];
        gradient[at] += slope;
        penalty += slope * parameters[at];
      }
    }
    return penalty / 2;
  }
}
