import { sum } from "../base/arrays.js";
import { growthKernels } from "../runtime/growth.js";
import { copyOut, view } from "../runtime/memory.js";
import { withWorkspace } from "../runtime/workspace.js";
import type { Ensemble } from "./ensemble.js";
import { treeLoader } from "./nodes.js";

/**
 * Each column's share of the impurity that the splits remove; all 0 if they remove none. With `perTree`, every
 * tree first shares out its own `scale`, however much it gained.
 */
export function impurityImportances({ members, featureCount }: Ensemble, perTree: boolean): Float64Array {
  const totals = new Float64Array(featureCount);
  withWorkspace((space) => {
    const load = treeLoader(
      space,
      members.map(({ nodes }) => nodes),
    );
    const address = space.zeros(Float64Array, featureCount);
    for (const { nodes, scale } of members) {
      growthKernels().addGains(load(nodes), address);
      const gains = copyOut(Float64Array, address, featureCount);
      view(Float64Array, address, featureCount).fill(0);
      (perTree ? shares(gains) : gains).forEach((gain, j) => {
        totals[j] += scale * gain;
      });
    }
  });
  return shares(totals);
}

function shares(values: Float64Array): Float64Array {
  const total = sum(values);
  return total > 0 ? values.map((value) => value / total) : values;
}
