function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}

/** A 32-bit seed for one purpose, so that components given the same `randomState` draw unrelated numbers. */
export function deriveSeed(randomState: number, purpose: string): number {
  let seed = mix(mix(Math.floor(randomState / 2 ** 32) + 1) ^ randomState);
  for (let i = 0; i < purpose.length; i++) seed = mix(seed + purpose.charCodeAt(i));
  return seed;
}

/** A repeatable stream for the bindings' shuffles. Kernels have their own generator. */
export class Random {
  #state: number;

  constructor(randomState: number, purpose: string) {
    this.#state = deriveSeed(randomState, purpose);
  }

  /** A number in [0, 1). */
  fraction(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return mix(this.#state) / 2 ** 32;
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  /** Shuffles `items` in place and returns them. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.below(i + 1);
      const item = items[i];
      items[i] = items[j];
      items[j] = item;
    }
    return items;
  }
}
