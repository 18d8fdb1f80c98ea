/** Why a call failed. Codes are stable; messages may be reworded. */
export type ErrorCode =
  | "INVALID_OPTION"
  | "INVALID_INPUT"
  | "INVALID_CELL"
  | "INVALID_TARGET"
  | "INVALID_WEIGHT"
  | "SHAPE_MISMATCH"
  | "UNKNOWN_COLUMN"
  | "TOO_FEW_ROWS"
  | "NOT_FITTED"
  | "NO_OPTIMUM"
  | "INVALID_CSV"
  | "AMBIGUOUS_CSV"
  | "INVALID_MODEL"
  | "UNSUPPORTED"
  | "LIMIT_EXCEEDED"
  | "OUT_OF_MEMORY"
  | "ABORTED"
  | "WORKER_FAILED"
  | "QUEUE_UNAVAILABLE"
  | "WASM_UNAVAILABLE";

/** The only error that Coppice throws. Its message says what arrived and what would work. */
export class CoppiceError extends Error {
  override readonly name = "CoppiceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** Runs `read`, and says in any error that it is about the input called `name`. */
export function inInput<Result>(name: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof CoppiceError)) throw cause;
    throw new CoppiceError(cause.code, `In ${name}: ${cause.message}`, { cause });
  }
}
