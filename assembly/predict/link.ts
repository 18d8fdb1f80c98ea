import { View } from "../memory/view";

/** How raw outputs become predictions. Those from `Share` on turn one output into two probabilities. */
export const enum Link {
  Identity,
  Exp,
  Softmax,
  /** The sigmoid of each output by itself. */
  Logistic,
  /** log(1 + exp(x)). */
  Softplus,
  /** x · |x|. */
  SignedSquare,
  Share,
  Sigmoid,
  /** The second class is certain if the output is positive, and otherwise the first. */
  Step,
}

/** Applies any link but `Identity` and `Share` to the raw outputs, in place. */
export function linkOutputs(link: Link, values: View<f64>, rowCount: i32, outputCount: i32): void {
  if (link == Link.Softmax) {
    for (let row = 0; row < rowCount; row++) softmax(values.from(row * outputCount), outputCount);
  } else {
    for (let i = 0; i < rowCount * outputCount; i++) values[i] = linked(link, values[i]);
  }
}


@inline
function linked(link: Link, value: f64): f64 {
  if (link == Link.Exp) return Math.exp(value);
  if (link == Link.Softplus) return max(value, 0.0) + Math.log1p(Math.exp(-abs(value)));
  if (link == Link.SignedSquare) return value * abs(value);
  return link == Link.Step ? f64(value > 0.0) : sigmoid(value);
}

/** Turns each row's share of the second class into the shares of both. `values` has room for them. */
export function pairShares(values: View<f64>, rowCount: i32): void {
  for (let row = rowCount - 1; row >= 0; row--) {
    const share = values[row];
    values[2 * row] = 1.0 - share;
    values[2 * row + 1] = share;
  }
}


@inline
export function sigmoid(value: f64): f64 {
  return 1.0 / (1.0 + Math.exp(-value));
}

export function softmax(values: View<f64>, count: i32): void {
  let highest = values[0];
  for (let k = 1; k < count; k++) if (values[k] > highest) highest = values[k];
  let total = 0.0;
  for (let k = 0; k < count; k++) total += values[k] = Math.exp(values[k] - highest);
  for (let k = 0; k < count; k++) values[k] /= total;
}
