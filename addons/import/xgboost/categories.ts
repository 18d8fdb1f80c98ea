// The texts of categories, which XGBoost saves from version 3.1 on.

import { XGBOOST } from "../format.js";
import type { Part } from "./part.js";

/** By column: its categories in the order of their codes, if the file has them. */
export function readCategories(model: Part): (readonly string[] | undefined)[] {
  if (!model.has("cats")) return [];
  return model
    .part("cats")
    .parts("enc", "the categories of column")
    .map((column) => {
      const values = column.numbers("values");
      const texts = column.has("offsets")
        ? cutTexts(Uint8Array.from(values), column.numbers("offsets"))
        : Array.from(values, String);
      return texts?.length ? texts : undefined;
    });
}

function cutTexts(bytes: Uint8Array, offsets: ArrayLike<number>): string[] | undefined {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return Array.from({ length: Math.max(offsets.length - 1, 0) }, (_, i) => {
    const [start, end] = [offsets[i], offsets[i + 1]];
    if (start >= 0 && start <= end && end <= bytes.length) return decoder.decode(bytes.subarray(start, end));
    throw XGBOOST.damaged("the offsets of its categories are out of order");
  });
}
