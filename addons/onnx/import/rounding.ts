// Undoes float32 in the leaves of a forest, where that can be done.

/** A float32 does not tell fractions with larger denominators apart. */
const MAX_DENOMINATOR = 2 ** 12;

/**
 * The class share behind `weight`, which is that share divided by `treeCount` and rounded to float32. Five tenths in
 * float32 add up to more than a half, so only the true shares break a tie as the forest does. They are ratios of row
 * counts, and so are found among the convergents of a continued fraction.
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
