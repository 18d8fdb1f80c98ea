import { resolveOptions } from "../../../bindings/base/options.js";
import { arrayOf, aString, isPlainObject, orNull, wholeNumber } from "../../../bindings/base/rules.js";
import { show } from "../../../bindings/base/text.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { roundingTo } from "../../../bindings/models/imported/thresholds.js";
import { assemble } from "../assemble.js";
import { type Booster, type BoosterTree, roundsToKeep } from "../booster.js";
import { SMALLER_MODEL, textOf, XGBOOST } from "../format.js";
import { parseJson } from "../json.js";
import { type Importer, type ImportOptions, type ModelFile, RULES } from "../options.js";
import { type Attributes, aFloat32, readAttributes } from "./attributes.js";
import { readCategories } from "./categories.js";
import { objectiveOf } from "./objectives.js";
import { Part } from "./part.js";
import { readTree } from "./trees.js";
import { isUbjson, parseUbjson } from "./ubjson.js";
import { Version } from "./version.js";

export interface XgboostOptions {
  /**
   * The number that stood for a missing value in training, beside `NaN`: XGBoost's own `missing`, which its file does
   * not keep. Pass 0 for a model that was trained on a sparse matrix. Default `null`: none.
   */
  missing?: number | null;
}

type Options = ImportOptions & XgboostOptions;

/**
 * Opens the JSON or UBJSON that XGBoost's `save_model` writes, or that JSON once it is parsed.
 *
 * @example const model = fromXgboost(await readFile("churn.json"), { classes: ["stays", "leaves"] });
 */
export const fromXgboost = ((file: unknown, options?: unknown) => {
  const resolved = resolveOptions<Options>(
    "fromXgboost",
    { ...RULES, missing: [orNull(aFloat32), null] },
    options,
  );
  return assemble(readBooster(readDocument(file), resolved), resolved);
}) as Importer<ModelFile | object, XgboostOptions>;

function readDocument(file: unknown): Part {
  const document = isPlainObject(file) ? file : parse(XGBOOST.open(file));
  if (!isPlainObject(document) || !("learner" in document)) throw XGBOOST.foreign();
  return new Part(document, "the file");
}

function parse(content: string | Uint8Array): unknown {
  if (typeof content !== "string" && isUbjson(content)) return parseUbjson(content);
  const text = textOf(content);
  if (/^\{[iUIlL]/.test(text)) throw XGBOOST.damaged("it is UBJSON, which was read as text. Pass its bytes");
  return /^\s*\{/.test(text) ? parseJson(text, XGBOOST) : undefined;
}

function readBooster(document: Part, { iterations, missing }: Required<Options>): Booster {
  const learner = document.part("learner");
  if (learner.has("learner_train_param"))
    throw XGBOOST.unsupported("it holds the settings of save_config, and no trees. Call save_model instead");
  const parameters = learner.part("learner_model_param");
  const objective = learner.part("objective").get("name", aString);
  const version = new Version(document.numbers("version"));
  const { links, toRaw } = objectiveOf(objective, version);
  const targetCount = parameters.parameter("num_target", wholeNumber(0), 1);
  if (targetCount > 1) {
    throw XGBOOST.unsupported(
      `it predicts ${targetCount} targets, labels or quantiles, and a model has one. Train a model for each`,
    );
  }
  const outputCount = Math.max(parameters.parameter("num_class", wholeNumber(0, LIMITS.classes)), 1);
  const columnCount = parameters.parameter("num_feature", wholeNumber(1));
  const attributes = readAttributes(learner);
  const { model, scales } = findModel(learner.part("gradient_booster"));
  const [names, types] = ["feature_names", "feature_types"].map((key) =>
    learner.get(key, arrayOf(aString), []),
  );
  const texts = readCategories(model, version);
  const outputs = model.numbers("tree_info");
  const weights = scales?.numbers("weight_drop", outputs.length);
  const parts = model.parts("trees", "tree");
  if (parts.length !== outputs.length || !Array.from(outputs).every(wholeNumber(0, outputCount - 1).accepts))
    throw XGBOOST.damaged("its tree_info does not give each tree a class");
  const trees: BoosterTree[] = [];
  parts.slice(0, countTrees(model, attributes, outputCount, iterations)).forEach((tree, i) => {
    const info = { output: outputs[i], outputCount, scale: Math.fround(weights?.[i] ?? 1) };
    checkLimit("trees", trees.push(...readTree(tree, info, version)), LIMITS.trees, SMALLER_MODEL);
  });
  const marker = missing ?? attributes.missing;
  const missingRange = marker === undefined ? undefined : roundingTo(Math.fround(marker));
  return {
    format: XGBOOST,
    objective,
    links,
    task: attributes.task,
    classes: attributes.classes,
    columnCount,
    names: names.length > 0 ? names : undefined,
    columns: (all) =>
      all.map((_, j) => ({
        isCategorical: types[j] === "c",
        ...texts[j],
        missingRange,
        missingCode: marker,
      })),
    trees,
    baseline: readBaseScores(parameters, outputCount).map(toRaw),
    hasCovers: true,
  };
}

/** The part with the trees, and the one that has dart's weight for each of them, if any does. */
function findModel(booster: Part): { model: Part; scales?: Part } {
  const name = booster.get("name", aString);
  if (name !== "gbtree" && name !== "dart")
    throw XGBOOST.unsupported(`its booster is ${show(name)}, which has no trees`);
  const model = (booster.has("gbtree") ? booster.part("gbtree") : booster).part("model");
  return { model, scales: [booster, model].find((part) => part.has("weight_drop")) };
}

/** How many trees the rounds that are to be kept have. */
function countTrees(
  model: Part,
  { bestRounds, parallelTrees = 1 }: Attributes,
  outputCount: number,
  iterations: Required<Options>["iterations"],
): number {
  const treeCount = model.numbers("tree_info").length;
  if (model.has("iteration_indptr")) {
    const ends = model.numbers("iteration_indptr");
    const count = ends[roundsToKeep(XGBOOST, iterations, Math.max(ends.length - 1, 0), bestRounds)];
    if (wholeNumber(1, treeCount).accepts(count) && ends[ends.length - 1] === treeCount) return count;
    throw XGBOOST.damaged("its rounds do not match its trees");
  }
  const perRound =
    outputCount *
    model.part("gbtree_model_param").parameter("num_parallel_tree", wholeNumber(1), parallelTrees);
  return perRound * roundsToKeep(XGBOOST, iterations, Math.ceil(treeCount / perRound), bestRounds);
}

/** One number, or from version 3.1 on a list of them. */
function readBaseScores(parameters: Part, outputCount: number): number[] {
  const text = parameters.get("base_score", aString);
  const scores = text
    .replace(/^\[|\]$/g, "")
    .split(",", outputCount + 1)
    .map((each) => Math.fround(Number(each)));
  if (scores.length !== 1 && scores.length !== outputCount)
    throw XGBOOST.damaged(`its base score is ${show(text)}`);
  return Array.from({ length: outputCount }, (_, k) => scores[k] ?? scores[0]);
}
