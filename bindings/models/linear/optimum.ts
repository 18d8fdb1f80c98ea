/** The most parameters that get standard errors, whose time grows with the cube of their count. */
export const MAX_PARAMETERS_WITH_ERRORS = 1024;

/** What a solver finds. */
export interface Optimum {
  readonly parameters: Float64Array;
  /** The loss there, and the upper triangle of its Hessian, where the solver had the whole of it anyway. */
  readonly curvature: { readonly loss: number; readonly hessian: Float64Array } | null;
}
