/** `count` points and weights on [0, 1] that integrate any polynomial of degree below `2 * count` exactly. */
export function gaussLegendre(count: number): { points: Float64Array; weights: Float64Array } {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    // Newton's method on the Legendre polynomial doubles the digits of this estimate at each step.
    let x = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    let slope = 1;
    for (let step = 0; step < 6; step++) {
      let [value, lower] = [x, 1];
      for (let n = 2; n <= count; n++)
        [value, lower] = [((2 * n - 1) * x * value - (n - 1) * lower) / n, value];
      slope = (count * (x * value - lower)) / (x * x - 1);
      x -= value / slope;
    }
    points[i] = (1 - x) / 2;
    weights[i] = 1 / ((1 - x * x) * slope * slope);
  }
  return { points, weights };
}
