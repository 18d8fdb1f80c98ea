// A node's *loss* is its weight times its impurity, and a split's *gain* is the loss that it removes.

export const enum Criterion {
  gini,
  entropy,
  squared_error,
  poisson,
  absolute_error,
}

/** `amount · ln(amount / reference)`, and 0 where rounding has left nothing of either. */
export function divergence(amount: f64, reference: f64): f64 {
  return amount > 0.0 && reference > 0.0 ? amount * Math.log(amount / reference) : 0.0;
}
