import { resolveOptions } from "../../../bindings/base/options.js";
import {
  arrayOf,
  aString,
  isPlainObject,
  numberWhere,
  orNull,
  wholeNumber,
} from "../../../bindings/base/rules.js";
import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import { LIMITS } from "../../../bindings/data/limits.js";
import type { Task } from "../../../bindings/data/task.js";
import { beforeRounding } from "../../../bindings/models/imported/thresholds.js";
import { assemble } from "../assemble.js";
import { type Booster, type BoosterTree, roundsToKeep } from "../booster.js";
import { textOf, XGBOOST } from "../format.js";
import { parseJson } from "../json.js";
import { distinctLabels, type Importer, type ImportOptions, type ModelFile, RULES } from "../options.js";
import { readCategories } from "./categories.js";
import { objectiveOf } from "./objectives.js";
import { Part } from "./part.js";
import { readTree } from "./trees.js";
import { isUbjson, parseUbjson } from "./ubjson.js";

export interface XgboostOptions {
  /**
   * The number that stood for a missing value in training, beside `NaN`: XGBoost's own `missing`, which its file does
   * not keep. Pass 0 for a model that was trained on a sparse matrix. Default `null`: none.
   */
  missing?: number | null;
}

type Options = ImportOptions & XgboostOptions;

const aFloat32 = numberWhere("a number that float32 can hold", (value) =>
  Number.isFinite(Math.fround(value)),
);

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
  const { links, toRaw } = objectiveOf(objective, Array.from(document.numbers("version")));
  const targetCount = parameters.parameter("num_target", wholeNumber(0), 1);
  if (targetCount > 1) {
    throw XGBOOST.unsupported(
      `it predicts ${targetCount} targets, labels or quantiles, and a model has one. Train a model for each`,
    );
  }
  const outputCount = Math.max(parameters.parameter("num_class", wholeNumber(0, LIMITS.classes)), 1);
  const columnCount = parameters.parameter("num_feature", wholeNumber(1));
  const attributes = learner.has("attributes") ? learner.part("attributes") : new Part({}, "attributes");
  const wrapper = readWrapper(attributes);
  const { model, scales } = findModel(learner.part("gradient_booster"));
  const [names, types] = ["feature_names", "feature_types"].map((key) =>
    learner.get(key, arrayOf(aString), []),
  );
  const texts = readCategories(model);
  const marker = missing ?? wrapper.missing;
  const missingRange = marker === undefined ? undefined : roundingTo(Math.fround(marker));
  return {
    format: XGBOOST,
    objective,
    links,
    task: wrapper.task,
    classes: wrapper.classes,
    columnCount,
    names: names.length > 0 ? names : undefined,
    columns: (all) => all.map((_, j) => ({ isCategorical: types[j] === "c", texts: texts[j], missingRange })),
    trees: readTrees(model, scales, outputCount, countTrees(model, attributes, outputCount, iterations)),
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

function readTrees(model: Part, scales: Part | undefined, outputCount: number, count: number): BoosterTree[] {
  const trees = model.parts("trees", "tree");
  const outputs = model.numbers("tree_info", trees.length);
  const weights = scales?.numbers("weight_drop", trees.length);
  return trees.slice(0, count).flatMap((tree, i) => {
    if (!wholeNumber(0, outputCount - 1).accepts(outputs[i]))
      throw XGBOOST.damaged(`tree ${i} adds to class ${outputs[i]}, which does not exist`);
    return readTree(tree, outputs[i], Math.fround(weights?.[i] ?? 1), outputCount);
  });
}

/** How many trees the rounds that are to be kept have. */
function countTrees(
  model: Part,
  attributes: Part,
  outputCount: number,
  iterations: Required<Options>["iterations"],
): number {
  const treeCount = model.numbers("tree_info").length;
  const best = attributes.has("best_iteration")
    ? attributes.parameter("best_iteration", wholeNumber(-1)) + 1
    : undefined;
  if (model.has("iteration_indptr")) {
    const ends = model.numbers("iteration_indptr");
    const count = ends[roundsToKeep(XGBOOST, iterations, Math.max(ends.length - 1, 0), best || undefined)];
    if (wholeNumber(1, treeCount).accepts(count) && ends[ends.length - 1] === treeCount) return count;
    throw XGBOOST.damaged("its rounds do not match its trees");
  }
  // Before version 1.6, only the best tree limit tells of parallel trees.
  const limit = best ? attributes.parameter("best_ntree_limit", wholeNumber(0), best) : 0;
  const parallel = model
    .part("gbtree_model_param")
    .parameter("num_parallel_tree", wholeNumber(1), best ? Math.ceil(limit / best) : 1);
  const perRound = outputCount * parallel;
  return perRound * roundsToKeep(XGBOOST, iterations, Math.ceil(treeCount / perRound), best || undefined);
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

/** What the wrappers for scikit-learn add: their kind and, before version 2, their labels and settings. */
function readWrapper(attributes: Part): { task?: Task; classes?: readonly Label[]; missing?: number } {
  const saved = parseJson(attributes.get("scikit_learn", aString, "{}"), XGBOOST);
  const { _estimator_type: kind, type, classes_: classes, missing } = isPlainObject(saved) ? saved : {};
  const name = String([kind, type].find(aString.accepts));
  return {
    task: /classifier/i.test(name) ? "classification" : /regressor/i.test(name) ? "regression" : undefined,
    classes: distinctLabels.accepts(classes) ? classes : undefined,
    missing: aFloat32.accepts(missing) ? missing : undefined,
  };
}

/** The numbers that round to the float32 `value`. */
function roundingTo(value: number): [low: number, high: number] {
  return [-beforeRounding(-value), beforeRounding(value)];
}
