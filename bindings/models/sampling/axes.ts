// The columns of a table as the axes on which distances between rows are measured.

import { Unit } from "../../generated/kernels.js";
import { type Kernels, withExtras } from "../../runtime/extras.js";
import { copyIn, view } from "../../runtime/memory.js";
import type { Workspace } from "../../runtime/workspace.js";

/** A column as a sampler sees it. `NaN` is missing. */
export interface Variable {
  readonly values: Float64Array;
  /** Categories are equal or not; nothing lies between two of them. */
  readonly isCategorical: boolean;
}

export interface Axis extends Variable {
  /** Means nothing for categories. */
  readonly unit: Unit;
}

/** The variables on one scale that is safe to square: their own, or with `standardize` that of their deviations. */
export function axesOf(variables: readonly Variable[], standardize: boolean): Axis[] {
  const units = variables.map(({ values, isCategorical }): Unit => {
    if (isCategorical) return { scale: Number.POSITIVE_INFINITY, mean: 0, deviation: 1 };
    return withExtras((space, kernels) => {
      const [cells, moments] = [space.put(values), space.zeros(Float64Array, 2)];
      const scale = kernels.workingScale(cells, values.length);
      if (standardize) kernels.measureScaled(cells, values.length, scale, moments);
      const [mean, deviation] = view(Float64Array, moments, 2);
      return { scale, mean, deviation: deviation || 1 };
    });
  });
  const scale = units.reduce((least, unit) => Math.min(least, unit.scale), Number.POSITIVE_INFINITY);
  return variables.map((variable, j) => ({
    ...variable,
    unit: standardize ? units[j] : { ...units[j], scale },
  }));
}

/**
 * The address of the rows as points. As in SMOTE-NC, different categories are as far apart as
 * the median deviation of the numbers.
 */
export function putPoints(axes: readonly Axis[], space: Workspace, kernels: Kernels): number {
  const points = kernels.createPoints(axes[0].values.length, axes.length);
  const staging = space.reserve(axes[0].values.byteLength);
  const staged = (values: Float64Array): number => {
    copyIn(staging, values);
    return staging;
  };
  const deviations = axes
    .map(({ values, isCategorical, unit }, axis) =>
      isCategorical ? 0 : kernels.setNumberAxis(points, axis, staged(values), space.putStruct(Unit, unit)),
    )
    .filter((deviation) => deviation > 0)
    .sort((a, b) => a - b);
  const count = deviations.length;
  const mismatch = count === 0 ? 1 : (deviations[(count - 1) >> 1] + deviations[count >> 1]) / 2;
  axes.forEach(({ values, isCategorical }, axis) => {
    if (isCategorical) kernels.setCategoryAxis(points, axis, staged(values), mismatch);
  });
  return points;
}
