// Forward steps for an estimator that is not linear, or for rows with groups or time. At each step, a few candidates
// are fitted, and scored on other rows.

import type { Work } from "../../runtime/job.js";
import type { Steps } from "./linear-steps.js";

/** Each step tries this many columns for the first time, and as many of those that gained most when last tried. */
const TRIALS = 3;
/** The steps end after this many in a row without a gain. */
const PATIENCE = 2;
/** A gain below this share of the score's size is taken for luck. */
const LEAST_GAIN = 0.002;

/** The kept columns, and then each that helps most beside those before it. `scoreOf` fits and scores some columns. */
export function* trialSteps(
  { kept, shortlist, limit }: Steps,
  scoreOf: (columns: readonly number[]) => Work<number>,
): Work<readonly number[]> {
  const untried = [...shortlist];
  // The ranker's best column may help only together with another, which no trial of it alone would show.
  const chosen = kept.length > 0 ? [...kept] : untried.splice(0, 1);
  const lastGains = new Map<number, number>();
  let score = yield* scoreOf(chosen);
  for (let failures = 0; failures < PATIENCE && chosen.length < limit; ) {
    const promising = [...lastGains].sort((a, b) => b[1] - a[1]).map(([j]) => j);
    const retried = promising.slice(0, Math.max(TRIALS, 2 * TRIALS - untried.length));
    let best = { column: -1, score: score + LEAST_GAIN * Math.abs(score) };
    for (const j of [...retried, ...untried.splice(0, 2 * TRIALS - retried.length)]) {
      const trial = yield* scoreOf([...chosen, j]);
      lastGains.set(j, trial - score);
      if (trial > best.score) best = { column: j, score: trial };
    }
    if (best.column < 0) {
      failures += untried.length > 0 ? 1 : PATIENCE;
      continue;
    }
    chosen.push(best.column);
    lastGains.delete(best.column);
    [score, failures] = [best.score, 0];
  }
  return chosen;
}
