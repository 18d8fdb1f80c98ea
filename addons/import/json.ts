// JSON as Python and XGBoost write it, and the limits on any nested document.

import { checkLimit } from "../../bindings/data/limits.js";
import { type Format, SMALLER_MODEL } from "./format.js";

/** XGBoost's files go 8 deep. */
const MAX_DEPTH = 32;
/** An array, object or key takes a few bytes in the file, but tens of bytes on the heap. */
const MAX_CONTAINERS = 5_000_000;
const MAX_KEYS = 5_000_000;
const MAX_VALUES = 50_000_000;

/** Counts the parts of a document as they are read, and refuses one that passes a limit. */
export class Budget {
  #depth = 0;
  #containers = 0;
  #keys = 0;
  #values = 0;

  enter(): void {
    checkLimit("levels of nesting", ++this.#depth, MAX_DEPTH, "No model's file has so many.");
    checkLimit("arrays and objects", ++this.#containers, MAX_CONTAINERS, SMALLER_MODEL);
  }

  leave(): void {
    this.#depth--;
  }

  addKey(): void {
    checkLimit("keys", ++this.#keys, MAX_KEYS, SMALLER_MODEL);
  }

  addValue(): void {
    if (++this.#values > MAX_VALUES)
      checkLimit("values", this.#values, MAX_VALUES, "Save the model as UBJSON.");
  }
}

/** By first letter: a word that JSON lacks, and the JSON that replaces it. */
const STAND_INS: Readonly<Record<string, readonly [word: string, json: string]>> = {
  N: ["NaN", "null"],
  I: ["Infinity", "1e999"],
};

/** Takes the words `NaN`, which it reads as `null`, and `Infinity`. */
export function parseJson(text: string, format: Format): unknown {
  const budget = new Budget();
  const pieces: string[] = [];
  let copied = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === ",") budget.addValue();
    else if (character === ":") budget.addKey();
    else if (character === '"') at = endOfString(text, at);
    else if (character === "[" || character === "{") budget.enter();
    else if (character === "]" || character === "}") budget.leave();
    else if ((character === "N" || character === "I") && text.startsWith(STAND_INS[character][0], at)) {
      const [word, json] = STAND_INS[character];
      budget.addValue();
      pieces.push(text.slice(copied, at) + json);
      copied = at + word.length;
    }
  }
  try {
    return JSON.parse(pieces.join("") + text.slice(copied));
  } catch (cause) {
    throw format.damaged("its JSON is not well formed, and may be cut short", cause);
  }
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
  return at;
}
