/** A seeded generator for test data, independent of the library's own. */
export function seeded(seed) {
  let state = (seed * 2654435761 + 1) >>> 0;
  const next = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return {
    next,
    below: (bound) => Math.floor(next() * bound),
    pick: (items) => items[Math.floor(next() * items.length)],
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
  };
}

/** `[make(0), make(1), …]`. */
export function times(count, make = (i) => i) {
  return Array.from({ length: count }, (_, i) => make(i));
}

/** One feature as rows. */
export function asRows(values) {
  return Array.from(values, (value) => [value]);
}
