import { keyOf } from "../shared/requests.js";

/** Keeps the latest result of one step, for as long as what it depends on stays the same. */
export class Latest<T> {
  #kept: { key: string; value: T } | undefined;

  async get(dependencies: unknown, compute: () => T | Promise<T>): Promise<T> {
    const key = keyOf(dependencies);
    if (this.#kept?.key !== key) {
      // The old result may be large, and is let go before the new one is made.
      this.#kept = undefined;
      this.#kept = { key, value: await compute() };
    }
    return this.#kept.value;
  }
}
