import { CoppiceError } from "./base/errors.js";
import { checkFileKind } from "./base/file-kind.js";
import { show } from "./base/text.js";
import { Component } from "./models/base/component.js";
import { restore } from "./models/base/restore.js";
import * as binning from "./models/binning/index.js";
import * as ensembles from "./models/ensembles/index.js";
import * as imported from "./models/imported/index.js";
import * as linear from "./models/linear/index.js";
import * as preprocessing from "./models/preprocessing/index.js";
import * as sampling from "./models/sampling/index.js";
import * as trees from "./models/trees/index.js";
import { decodeModel, type ModelClass, type SavedModel } from "./persistence/decode.js";
import type { UncheckedSnapshot } from "./persistence/migrate.js";
import * as decisions from "./workflows/decisions/index.js";
import * as scorecard from "./workflows/scorecard/index.js";
import * as segments from "./workflows/segments/index.js";
import * as selection from "./workflows/selection/index.js";
import * as validation from "./workflows/validation/index.js";

/** The classes that a file may name: every public component, whose `kind` is the name it is exported under. */
export const CLASSES: Record<string, ModelClass> = Object.fromEntries(
  [
    binning,
    decisions,
    ensembles,
    imported,
    linear,
    preprocessing,
    sampling,
    scorecard,
    segments,
    selection,
    trees,
    validation,
  ]
    .flatMap((area: object) => Object.entries(area))
    .filter(([, value]) => value.prototype instanceof Component),
);

/**
 * Opens a saved model, after checking the whole file. Pass the class that you expect to have it checked and typed.
 *
 * @example const forest = loadModel(await readFile("forest.coppice"), RandomForestClassifier);
 */
export function loadModel(saved: SavedModel): Component;
export function loadModel<T extends Component>(
  saved: SavedModel,
  expected: abstract new (options: never) => T,
): T;
export function loadModel(
  saved: SavedModel,
  expected: abstract new (options: never) => object = Component as never,
): object {
  if (typeof expected !== "function" || !expected.prototype) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `loadModel: the second argument must be a class, but got ${show(expected)}.`,
    );
  }
  checkFileKind("loadModel", "coppice", saved);
  const model = decodeModel("loadModel", saved, rebuild, (decoded) => decoded);
  if (model instanceof expected) return model;
  const wanted = Object.keys(CLASSES).find((kind) => CLASSES[kind] === expected) ?? expected.name;
  const found = model instanceof Component ? `a ${model.kind}` : "no model";
  throw new CoppiceError("INVALID_MODEL", `This file holds ${found}, but a ${wanted} was expected.`);
}

function rebuild({ kind, options, state }: UncheckedSnapshot): object {
  if (typeof kind !== "string" || !Object.hasOwn(CLASSES, kind)) {
    throw new CoppiceError(
      "INVALID_MODEL",
      `This file holds a ${show(kind)}, which this version of Coppice does not have. Upgrade Coppice.`,
    );
  }
  const model = new CLASSES[kind](options as never);
  restore(model, state);
  return model;
}
