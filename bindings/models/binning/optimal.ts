import { checkLimit } from "../../data/limits.js";
import { withExtras } from "../../runtime/extras.js";
import { copyOut } from "../../runtime/memory.js";
import type { Constraints, CutsByCount } from "./greedy.js";
import {
  type BinStatistics,
  measureBetween,
  type Observations,
  overallMeans,
  totalWeight,
} from "./observations.js";
import { channelsOf } from "./outcome.js";

/** 512 MiB of partial solutions. */
const MAX_TABLE_ENTRIES = 2 ** 26;

const FIRST_DIRECTION = { increasing: 1, peak: 1, decreasing: -1, valley: -1 } as const;

/** The choice among the ascending `candidates` that leaves the least error. */
export function optimalCuts(
  data: Observations,
  candidates: Float64Array,
  constraints: Constraints,
): CutsByCount {
  const slices = measureBetween(data, candidates);
  const sliceCount = candidates.length + 1;
  const binLimit = Math.min(constraints.binLimit, sliceCount);
  const { trend } = constraints;
  const mayTurn = trend === "peak" || trend === "valley";
  const entries = (binLimit * sliceCount * (sliceCount + 1)) / (mayTurn ? 1 : 2);
  const advice = `Lower nBins or maxCandidates${mayTurn ? "" : ', or use method: "greedy"'}.`;
  checkLimit("partial solutions", entries, MAX_TABLE_ENTRIES, advice);

  const solutions = withExtras((space, kernels) => {
    const table = kernels.createCutTable(
      space.put(slices.weights),
      space.put(centredSums(slices)),
      sliceCount,
      channelsOf(data),
      binLimit,
      constraints.minShare * totalWeight(data),
      trend === null ? 0 : FIRST_DIRECTION[trend],
      mayTurn,
    );
    for (let slice = 0; slice < sliceCount; slice++) kernels.extendCutTable(table, slice);
    const starts = space.reserve(binLimit * Int32Array.BYTES_PER_ELEMENT);
    const found = [{ cuts: new Float64Array(), score: 0 }];
    for (let binCount = 2; binCount <= binLimit; binCount++) {
      // Under a trend or a least share, more bins may be impossible, or worse than fewer.
      const score = kernels.traceCutTable(table, binCount, starts);
      const fewer = found[binCount - 2];
      const chosen = (): Float64Array<ArrayBuffer> =>
        Float64Array.from(
          copyOut(Int32Array, starts, binCount).subarray(1),
          (start) => candidates[start - 1],
        );
      found.push(score > fewer.score ? { cuts: chosen(), score } : fewer);
    }
    return found;
  });
  return (binCount) => solutions[Math.min(binCount, binLimit) - 1].cuts;
}

/** Centred, a single bin scores 0, and a large offset in the target costs no precision. */
function centredSums(slices: BinStatistics): Float64Array {
  const overall = overallMeans(slices);
  const channels = overall.length;
  return slices.means.map(
    (mean, at) => (mean - overall[at % channels]) * slices.weights[Math.floor(at / channels)],
  );
}
