import { CoppiceError } from "./base/errors.js";
import { type OptionRules, resolveOptions } from "./base/options.js";
import { aBoolean } from "./base/rules.js";
import { show } from "./base/text.js";
import type { SavedSchema } from "./data/schema.js";
import { compactTrees } from "./engine/compact.js";
import { treesOf } from "./engine/saved.js";
import { encodeModel, isSaveable } from "./persistence/save.js";
import type { ModelJson } from "./persistence/snapshot.js";

export interface SaveOptions {
  /**
   * Keeps only the parts of each tree that prediction needs. The file is several times smaller, and predictions are
   * identical. The loaded model has no `featureImportances`, and its trees cannot be read or drawn. Default `false`.
   */
  compact?: boolean;
}

const RULES: OptionRules<SaveOptions> = { compact: [aBoolean, false] };

/**
 * Saves a model with its options, column names, categories and labels.
 *
 * @example await writeFile("forest.coppice", saveModel(forest, { compact: true }));
 */
export function saveModel(model: { toJSON(): ModelJson }, options?: SaveOptions): Uint8Array<ArrayBuffer>;
/** Lets `models.map(saveModel)` compile. */
export function saveModel(model: { toJSON(): ModelJson }): Uint8Array<ArrayBuffer>;
export function saveModel(model: unknown, options?: unknown): Uint8Array<ArrayBuffer> {
  if (!isSaveable(model)) {
    throw new CoppiceError("INVALID_INPUT", `saveModel takes a Coppice model, but got ${show(model)}.`);
  }
  if (typeof options === "string") {
    throw new CoppiceError(
      "INVALID_INPUT",
      "saveModel writes no file. Use writeFile(path, saveModel(model)).",
    );
  }
  // `map` passes an index.
  const given = typeof options === "number" ? undefined : (options as SaveOptions);
  return encodeModel(model, resolveOptions("saveModel", RULES, given).compact ? withCompactTrees : undefined);
}

function withCompactTrees(state: object | null): object | null {
  const { schema, trees } = (state ?? {}) as { schema: SavedSchema; trees?: unknown };
  const nodes = treesOf(trees);
  return nodes ? { ...state, trees: compactTrees(nodes, schema.fields) } : state;
}
