export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

/** 0, 1, 2 and so on. */
export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** The middle value, or the lower of the two. It sorts `values`. */
export function median(values: Float64Array): number {
  return values.sort()[(values.length - 1) >> 1];
}

export function isAscending(values: Float64Array): boolean {
  for (let i = 1; i < values.length; i++) if (!(values[i - 1] <= values[i])) return false;
  return true;
}

/** How many of 0 to `count` - 1 pass a test that holds up to some point and not after it. */
export function countWhile(count: number, holds: (i: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Each value's rank, which is the middle of the ranks of all that equal it. A missing value stays missing. */
export function midRanks(values: Float64Array): Float64Array {
  const sorted = values.toSorted();
  const below = (value: number): number => countWhile(sorted.length, (i) => sorted[i] < value);
  const upTo = (value: number): number => countWhile(sorted.length, (i) => sorted[i] <= value);
  return values.map((value) => (Number.isNaN(value) ? value : (below(value) + upTo(value)) / 2));
}

/** One or more typed arrays of one type, end to end. */
export function concatenate<T extends ArrayLike<number> & Pick<Float64Array, "set">>(parts: readonly T[]): T {
  const whole = new (parts[0].constructor as new (length: number) => T)(
    parts.reduce((length, part) => length + part.length, 0),
  );
  let end = 0;
  for (const part of parts) {
    whole.set(part, end);
    end += part.length;
  }
  return whole;
}
