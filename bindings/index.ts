/**
 * Decision trees and forests, and the workflows around them.
 *
 * @module coppice
 */

export { setWasmModule } from "./runtime/module.js";

// That comes first so that a bundle starts with the inlined core. Amid the code, it would cost more after gzip.

export { CoppiceError, type ErrorCode } from "./base/errors.js";
export type { AsyncOptions, Progress, RemoteExecutor } from "./base/progress.js";
export * from "./data/index.js";
export type { Task } from "./data/task.js";
export type { Validation } from "./engine/problem.js";
export * from "./inspection/index.js";
export { loadModel } from "./load-model.js";
export * from "./metrics/index.js";
export type { Component } from "./models/base/component.js";
export type { Estimator } from "./models/base/estimator.js";
export type { FitOptions } from "./models/base/learner.js";
export type { Classifier, ClassifierMembers, Regressor, RegressorMembers } from "./models/base/mixins.js";
export * from "./models/binning/index.js";
export * from "./models/ensembles/index.js";
export * from "./models/imported/index.js";
export * from "./models/linear/index.js";
export * from "./models/preprocessing/index.js";
export * from "./models/sampling/index.js";
export * from "./models/trees/index.js";
export type { SavedModel } from "./persistence/decode.js";
export type { ModelJson } from "./persistence/snapshot.js";
export { type SaveOptions, saveModel } from "./save-model.js";
export * from "./workflows/decisions/index.js";
export * from "./workflows/scorecard/index.js";
export * from "./workflows/segments/index.js";
export * from "./workflows/selection/index.js";
export * from "./workflows/validation/index.js";
