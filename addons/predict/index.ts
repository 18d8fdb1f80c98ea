/**
 * Predicts with a saved tree model, in a fraction of the code that fitting takes.
 *
 * @module coppice/predict
 */

export { setWasmModule } from "../../bindings/runtime/module.js";

// That comes first so that a bundle starts with the inlined core. Amid the code, it would cost more after gzip.

export { CoppiceError } from "../../bindings/base/errors.js";
export { loadPredictor, type Predictor } from "./load-predictor.js";
