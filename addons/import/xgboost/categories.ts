// The texts of categories, which XGBoost saves from version 3.1 on.

import { type Texts, textsOf } from "../booster.js";
import { XGBOOST } from "../format.js";
import type { Part } from "./part.js";
import type { Version } from "./version.js";

/** By column: its categories, if the file has them. */
export function readCategories(model: Part, version: Version): (Texts | undefined)[] {
  if (!model.has("cats")) return [];
  return model
    .part("cats")
    .parts("enc", "the categories of column")
    .map((column) => {
      const values = column.numbers("values");
      const found = column.has("offsets")
        ? cutTexts(Uint8Array.from(values), column.numbers("offsets"), version)
        : textsOf(Array.from(values));
      return found.texts.length > 0 ? found : undefined;
    });
}

function cutTexts(bytes: Uint8Array, offsets: ArrayLike<number>, version: Version): Texts {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const texts = Array.from({ length: Math.max(offsets.length - 1, 0) }, (_, i) => {
    const [start, end] = [offsets[i], offsets[i + 1]];
    if (start >= 0 && start <= end && end <= bytes.length) return decoder.decode(bytes.subarray(start, end));
    throw XGBOOST.damaged("the offsets of its categories are out of order");
  });
  // Those versions counted a data frame's characters as bytes, which misplaces the cuts and drops the last letters.
  const isGarbled = version.isBefore(3, 4) && bytes.some((byte) => byte > 127);
  return isGarbled
    ? { texts, doubt: "categories beyond ASCII, which XGBoost garbled before version 3.4" }
    : { texts };
}
