// What a file has shown of how it writes values, such as the order of a date's parts. A file that is read in parts
// keeps this from one part to the next, so that a text has one value wherever it stands.

import type { CoppiceError } from "../../bindings/base/errors.js";
import { show } from "../../bindings/base/text.js";
import type { Choice } from "../../bindings/data/notation.js";
import { ambiguous } from "./messages.js";

export class Ways {
  /** Set once a column is read in another way than in an earlier part. */
  conflict: CoppiceError | undefined;
  /** The ways that some column's own cells proved. */
  readonly #proven = new Set<string>();
  /** By column, the way in which it has been read. */
  readonly #used = new Map<string, { readonly choice: Choice; readonly way: string }>();

  prove(way: string): void {
    this.#proven.add(way);
  }

  /** The one of a column's possible ways that the rest of the file backs. */
  settle(column: string, possible: readonly { readonly way: string }[]): string | undefined {
    const backed = possible.map(({ way }) => way).filter((way) => this.#proven.has(way));
    return backed.length === 1
      ? backed[0]
      : possible.find(({ way }) => way === this.#used.get(column)?.way)?.way;
  }

  use(column: string, choice: Choice, way: string): void {
    const earlier = this.#used.get(column);
    this.#used.set(column, { choice, way });
    if (earlier?.choice !== choice || earlier.way === way) return;
    this.conflict ??= ambiguous(
      `Column ${show(column)} is not written in one way throughout the file.`,
      `${choice}: ${show(earlier.way)} or ${show(way)}`,
    );
  }
}
