import { CoppiceError } from "../base/errors.js";
import { grouped } from "../base/text.js";

const PAGE_BYTES = 65_536;

/** The first page holds the core's constants. The last is left out so that no end address wraps to 0. */
const HEAP_START = PAGE_BYTES;
const HEAP_END = 2 ** 32 - PAGE_BYTES;

export interface Region {
  start: number;
  end: number;
}

/** Hands out regions of linear memory, lowest address first, and grows the memory to cover them. */
export class Heap {
  /** `holes` are the free regions in address order; no two touch. */
  constructor(
    protected readonly memory: WebAssembly.Memory,
    protected readonly holes: Region[] = [{ start: HEAP_START, end: HEAP_END }],
  ) {}

  allocate(bytes: number): Region {
    const index = this.holes.findIndex((hole) => hole.end - hole.start >= bytes);
    if (index < 0) throw this.#exhausted(bytes);
    const hole = this.holes[index];
    const region = { start: hole.start, end: hole.start + bytes };
    const shortfall = region.end - this.memory.buffer.byteLength;
    try {
      if (shortfall > 0) this.memory.grow(Math.ceil(shortfall / PAGE_BYTES));
    } catch (cause) {
      throw this.#exhausted(bytes, cause);
    }
    hole.start = region.end;
    if (hole.start === hole.end) this.holes.splice(index, 1);
    return region;
  }

  free({ start, end }: Region): void {
    const holes = this.holes;
    const index = holes.findLastIndex((hole) => hole.end <= start) + 1;
    const joinsBefore = holes[index - 1]?.end === start;
    const joinsAfter = holes[index]?.start === end;
    const joined = {
      start: joinsBefore ? holes[index - 1].start : start,
      end: joinsAfter ? holes[index].end : end,
    };
    holes.splice(index - Number(joinsBefore), Number(joinsBefore) + Number(joinsAfter), joined);
  }

  #exhausted(bytes: number, cause?: unknown): CoppiceError {
    const used = this.holes.reduce((sum, hole) => sum - (hole.end - hole.start), HEAP_END);
    return outOfMemory(bytes, used, cause);
  }
}

export function isOutOfMemory(error: unknown): boolean {
  return error instanceof CoppiceError && error.code === "OUT_OF_MEMORY";
}

/** `cause` is the error with which the host refused to grow the memory, if it did. */
export function outOfMemory(bytes: number, used: number, cause?: unknown): CoppiceError {
  const megabytes = (count: number): string => `${grouped(Math.ceil(count / 2 ** 20))} MiB`;
  return new CoppiceError(
    "OUT_OF_MEMORY",
    `This call needs ${megabytes(bytes)} more WebAssembly memory, beside the ${megabytes(used)} in use, ` +
      (cause
        ? "and the host gives no more. Use fewer rows, columns or threads, or raise its limit on memory."
        : "and at most 4,096 MiB exist. Use fewer rows, columns or threads."),
    { cause },
  );
}
