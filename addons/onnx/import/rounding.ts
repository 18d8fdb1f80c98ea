// Undoes float32 in the leaves of a forest, where that can be done.

/** A float32 does not tell fractions with larger denominators apart. */
const MAX_DENOMINATOR = 2 ** 12;

/**
 * The class share that a forest's file holds as `weight`, its float32 part among `treeCount` trees. Five tenths in
 * float32 are more than a half, so only the true shares give the forest's own class on a tie. They are ratios of
 * row counts, and so are found among the convergents of a continued fraction.
 */
export function shareBehind(weight: number, treeCount: number): number {
  const estimate = weight * treeCount;
  let [top, bottom, lastTop, lastBottom] = [1, 0, 0, 1];
  for (let rest = estimate; bottom <= MAX_DENOMINATOR; rest = 1 / (rest % 1)) {
    const whole = Math.floor(rest);
    [top, bottom, lastTop, lastBottom] = [whole * top + lastTop, whole * bottom + lastBottom, top, bottom];
    if (Math.fround(top / bottom / treeCount) === weight) return top / bottom;
  }
  return estimate;
}
